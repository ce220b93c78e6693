package games_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"throng/reasoner"
)

// play follows a game to its end, with moves from choose, and returns its last facts and its goals.
func play(t *testing.T, game *reasoner.Game, choose func(step int, legal []reasoner.Term) reasoner.Term) ([]reasoner.Term, []int) {
	t.Helper()
	for step, state := 0, game.Initial(); ; step++ {
		var joint []reasoner.Term
		for role := range game.Roles() {
			legal, err := game.Legal(t.Context(), state, role)
			if err != nil {
				t.Fatal(err)
			}
			if len(legal) > 0 {
				joint = append(joint, choose(step, legal))
			}
		}
		var err error
		if joint == nil {
			goals, err := game.Goals(t.Context(), state)
			if err != nil {
				t.Fatal(err)
			}
			return game.Facts(state), goals
		}
		if state, err = game.Next(t.Context(), state, joint); err != nil {
			t.Fatal(err)
		}
	}
}

type point struct{ x, y int }

// board maps the places of (cell X Y CONTENT) facts to their contents.
type board map[point]string

func readBoard(facts []reasoner.Term) board {
	b := board{}
	for _, fact := range facts {
		if args := fact.Args(); fact.Name() == "cell" {
			x, _ := strconv.Atoi(string(args[0]))
			y, _ := strconv.Atoi(string(args[1]))
			b[point{x, y}] = string(args[2])
		}
	}
	return b
}

func (b board) count(role string, where func(point) bool) (n int) {
	for p, owner := range b {
		if owner == role && where(p) {
			n++
		}
	}
	return n
}

func (b board) hasLine(role string, length int) bool {
	return b.count(role, func(p point) bool {
		return slices.ContainsFunc([]point{{1, 0}, {0, 1}, {1, 1}, {1, -1}}, func(d point) bool {
			for i := range length {
				if b[point{p.x + i*d.x, p.y + i*d.y}] != role {
					return false
				}
			}
			return true
		})
	}) > 0
}

// spans reports whether a role's hexagons lead from 1 to 9 along an axis.
func (b board) spans(role string, axis func(point) int) bool {
	seen := map[point]bool{}
	var reach func(point) bool
	reach = func(p point) bool {
		if seen[p] || b[p] != role {
			return false
		}
		seen[p] = true
		return axis(p) == 9 || slices.ContainsFunc([]point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}},
			func(d point) bool { return reach(point{p.x + d.x, p.y + d.y}) })
	}
	return b.count(role, func(p point) bool { return axis(p) == 1 && reach(p) }) > 0
}

// score gives 100 and 0 if any role has won, and otherwise the draw to all.
func score(draw int, won ...bool) (goals []int) {
	for _, winner := range won {
		switch {
		case winner:
			goals = append(goals, 100)
		case slices.Contains(won, true):
			goals = append(goals, 0)
		default:
			goals = append(goals, draw)
		}
	}
	return goals
}

// Perft stops short of most endings, so these are scored again in Go.
func TestRandomGamesAreScoredByTheBook(t *testing.T) {
	anywhere := func(point) bool { return true }
	for name, want := range map[string]func(board) []int{
		"connectfour": func(b board) []int { return score(50, b.hasLine("red", 4), b.hasLine("yellow", 4)) },
		"trio": func(b board) []int {
			return score(33, b.hasLine("red", 3), b.hasLine("green", 3), b.hasLine("blue", 3))
		},
		"reversi": func(b board) []int {
			lead := b.count("black", anywhere) - b.count("white", anywhere)
			return score(50, lead > 0, lead < 0)
		},
		"hex": func(b board) []int {
			return score(-1, b.spans("red", func(p point) int { return p.x }), b.spans("blue", func(p point) int { return p.y }))
		},
		"breakthrough": func(b board) []int {
			return score(-1, b.count("white", func(p point) bool { return p.y == 8 }) > 0, b.count("black", func(p point) bool { return p.y == 1 }) > 0)
		},
		"lightcycles": func(b board) []int {
			mobile := func(p point) bool {
				return slices.ContainsFunc([]point{{p.x + 1, p.y}, {p.x - 1, p.y}, {p.x, p.y + 1}, {p.x, p.y - 1}}, func(q point) bool {
					return min(q.x, q.y) >= 1 && max(q.x, q.y) <= 7 && b[q] == ""
				})
			}
			crash := b.count("red", anywhere)+b.count("blue", anywhere) == 1
			return score(50, !crash && b.count("red", mobile) > 0, !crash && b.count("blue", mobile) > 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game, random := compile(t, name, ""), rand.New(rand.NewPCG(1, 2))
			for range 20 {
				facts, goals := play(t, game, func(_ int, legal []reasoner.Term) reasoner.Term { return legal[random.IntN(len(legal))] })
				if want := want(readBoard(facts)); !slices.Equal(goals, want) {
					t.Fatalf("goals %v, want %v, in %v", goals, want, facts)
				}
			}
		})
	}
}

func TestTheEightPuzzleFallsIn31Moves(t *testing.T) {
	places := strings.Fields("22 12 11 21 31 32 33 23 13 12 22 21 31 32 33 23 13 12 22 21 31 32 33 23 13 12 11 21 31 32 33")
	_, goals := play(t, compile(t, "eightpuzzle", ""), func(step int, _ []reasoner.Term) reasoner.Term {
		return reasoner.Term("(slide " + places[step][:1] + " " + places[step][1:] + ")")
	})
	if len(places) != 31 || goals[0] != 100 {
		t.Errorf("%d moves score %d", len(places), goals[0])
	}
}
