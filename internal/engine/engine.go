// Package engine is the seam between the reasoner and all that asks it
// questions. Search, solving, checking and benchmarks talk to a Batch of games
// and never to a back end.
package engine

import (
	"context"
	"io"
	"slices"
	"time"

	"throng/internal/circuit"
	"throng/internal/term"
)

// MaxTermLength bounds the text of a fact, a move or a percept, in bytes. Rules can
// double it at every step, while an engine stores it in a few bytes more.
const MaxTermLength = 256 << 10

// State is a position in one engine's own encoding. Two states of an engine
// hold the same facts exactly when their words are equal.
type State []uint64

// Move numbers one role's moves from 0, densely, within one engine.
type Move int32

// Percept numbers what one role can see, as Move does its moves.
type Percept int32

// Engine runs one game. It is safe for concurrent use; its batches are not.
type Engine interface {
	// Backend is "prover" or the name of a lane back end.
	Backend() string
	Roles() []term.Term
	// Chance is the role that moves uniformly at random, or -1.
	Chance() int
	// Hidden reports whether the roles learn their percepts in place of the joint move.
	Hidden() bool
	Initial() State

	// Facts lists what is true in a state, sorted.
	Facts(State) []term.Term
	// State is the inverse of Facts. It may refuse facts that play cannot reach.
	State(facts []term.Term) (State, error)
	// Term returns the move that a number stands for.
	Term(role int, move Move) term.Term
	// Move is the inverse of Term. If it reports false, the move is never legal.
	Move(role int, move term.Term) (Move, bool)
	// PerceptTerm returns the percept that a number stands for.
	PerceptTerm(role int, percept Percept) term.Term
	// Percept is the inverse of PerceptTerm. If it reports false, the role never sees this.
	Percept(role int, percept term.Term) (Percept, bool)
	Numbers

	// Network returns the circuit, or nil on the prover. With a network, every
	// state has the same length, bit i%64 of word i/64 is the network's fact i,
	// and moves and percepts have the network's numbers. Without one, states
	// vary in length and new numbers may appear at any time.
	Network() *circuit.Network
	// PrepareDecisive makes Run.Decisive take effect, and may take as long as compiling did.
	// It reports false where playouts would slow too much, or turns follow no fixed order.
	PrepareDecisive(context.Context) bool

	NewBatch(seed uint64) Batch
	Report() Report
	// Close frees generated code. No batch may be used afterwards.
	Close()
}

// PerceptTerms returns the percepts that a role's numbers stand for, sorted.
func PerceptTerms(e Engine, role int, percepts []Percept) []term.Term {
	terms := make([]term.Term, len(percepts))
	for i, percept := range percepts {
		terms[i] = e.PerceptTerm(role, percept)
	}
	slices.Sort(terms)
	return terms
}

// Compiled is an Engine with a network. It can show the stages on either side of that.
type Compiled interface {
	// NewReader compiles wires that depend only on the state. They belong to nodes, which
	// begins with the network's own and may go on with further gates.
	NewReader(ctx context.Context, nodes [][]circuit.Wire, wires []circuit.Wire) (Reader, error)
	WriteGround(context.Context, io.Writer) error
	WriteCode(io.Writer) error
}

// A Reader appends the values of its wires in each used lane of a batch, laid out like the facts in Batch.States.
type Reader func(batch Batch, into []uint64) []uint64

// Report describes what compiling produced. Sizes are 0 where they do not apply.
type Report struct {
	Stages []Stage
	// Gates counts the two-input gates of the optimised network.
	Gates int
	// Phases counts the circuits that playouts run in turn.
	Phases int
	// Instructions is the mean count for one step of a playout, choice of moves included.
	Instructions int
	// CodeBytes is the size of the generated code.
	CodeBytes int
}

// Stage is one step from rules to running code.
type Stage struct {
	Name string
	Size int
	Unit string
	Time time.Duration
}
