package web

import (
	"fmt"
	"slices"
	"strings"

	"throng/cmd/throng/internal/board"
	"throng/cmd/throng/internal/spell"
	"throng/reasoner"
)

// position is what the rules say of one state. Legal is empty for each role if Goals is set.
type position struct {
	facts []reasoner.Term
	legal [][]reasoner.Term
	goals []int
	// percepts holds what the last move told each role, and unscored the roles that end with no goal.
	percepts [][]reasoner.Term
	unscored []int
}

// frame is a position as the page draws it, with the joint move that led to it.
type frame struct {
	Facts    []reasoner.Term `json:"facts"`
	Data     []string        `json:"data"`
	Rest     []string        `json:"rest"`
	Pieces   []board.Piece   `json:"pieces"`
	Legal    [][]move        `json:"legal"`
	Movers   []int           `json:"movers"`
	Goals    []int           `json:"goals"`
	Last     []move          `json:"last"`
	Moved    []int           `json:"moved"`
	Percepts [][]string      `json:"percepts"`
	Unscored []int           `json:"unscored"`
}

type move struct {
	Term reasoner.Term `json:"term"`
	Text string        `json:"text"`
	Path []int         `json:"path"`
	Keys []string      `json:"keys"`
}

// film turns positions into frames.
type film struct {
	layout *board.Layout   // nil for a game without a board
	rules  *reasoner.Rules // nil for a record that has none
	frames []frame
}

// What one frame may hold.
const (
	maxFrameTerms = 100_000
	maxFrameBytes = 4 << 20
)

// drawable refuses a position that is too large to send to a page.
func (p position) drawable() error {
	count, size := 0, 0
	for _, terms := range append([][]reasoner.Term{p.facts}, p.legal...) {
		count += len(terms)
		for _, t := range terms {
			size += len(t)
		}
	}
	if count > maxFrameTerms || size > maxFrameBytes {
		return fmt.Errorf("this position is too large to show: its %d facts and moves take %d bytes, and the limits are %d and %d", count, size, maxFrameTerms, maxFrameBytes)
	}
	return nil
}

func (f *film) add(last []reasoner.Term, p position) error {
	if err := p.drawable(); err != nil {
		return err
	}
	next := frame{Facts: list(p.facts), Data: spell.All(f.rules, p.facts), Goals: list(p.goals), Movers: movers(p.legal),
		Pieces: []board.Piece{}, Legal: [][]move{}, Last: []move{}, Moved: []int{}, Percepts: [][]string{}, Unscored: list(p.unscored)}
	next.Rest = next.Data
	if f.layout != nil {
		pieces, rest := f.layout.Read(p.facts)
		next.Pieces, next.Rest = list(pieces), spell.All(f.rules, rest)
	}
	for role, legal := range p.legal {
		moves := make([]move, len(legal))
		for i, t := range legal {
			moves[i] = f.move(role, t, next.Pieces)
		}
		next.Legal = append(next.Legal, moves)
	}
	for _, percepts := range p.percepts {
		next.Percepts = append(next.Percepts, spell.All(f.rules, percepts))
	}
	if last != nil {
		before := f.frames[len(f.frames)-1]
		for role, t := range last {
			next.Last = append(next.Last, f.move(role, t, before.Pieces))
		}
		next.Moved = before.Movers
	}
	f.frames = append(f.frames, next)
	return nil
}

func (f *film) move(role int, t reasoner.Term, pieces []board.Piece) move {
	var gesture board.Gesture
	if f.layout != nil {
		gesture = f.layout.Gesture(role, t, pieces)
	}
	return move{t, spell.One(f.rules, t), list(gesture.Path), list(gesture.Keys)}
}

// movers lists the roles that have something to do. A role whose only move is
// a bare name is just waiting, unless all are.
func movers(legal [][]reasoner.Term) []int {
	var active, able []int
	for role, moves := range legal {
		if len(moves) > 0 {
			able = append(able, role)
		}
		if len(moves) > 1 || slices.ContainsFunc(moves, func(t reasoner.Term) bool { return strings.HasPrefix(string(t), "(") }) {
			active = append(active, role)
		}
	}
	if active == nil {
		return list(able)
	}
	return active
}

// only treats a joint move as each role's one legal move.
func only(joint []reasoner.Term) [][]reasoner.Term { return slices.Collect(slices.Chunk(joint, 1)) }

// describe writes a joint move without the waiting roles' parts.
func describe(rules *reasoner.Rules, joint []reasoner.Term) string {
	var parts []string
	for _, role := range movers(only(joint)) {
		parts = append(parts, rules.Format(joint[role]))
	}
	return strings.Join(parts, " + ")
}
