// Package evaluator is the seam between the tree search and whatever values its leaves.
package evaluator

import "throng/internal/engine"

// An Evaluator values positions for a tree.
type Evaluator interface {
	Traits() Traits
	// NewFunc returns the function that one thread of the search calls for each batch of leaves.
	NewFunc() func(*Leaves)
}

// Traits tell the tree how to use an evaluator.
type Traits struct {
	// Name says in an analysis what the values rest on.
	Name string
	// Sampled values are noisy, so the tree averages them, and asks for a few moves of a
	// position at a time. Otherwise it asks for all at once, and keeps their minimax too.
	Sampled bool
	// Opposed says that there are two teams, of one player or more, whose values add up to 1.
	Opposed bool
	// Read, if set, takes what the evaluator needs of the leaves in place of their states. The evaluator is not sampled, unless it is part of a Blend.
	Read engine.Reader
}

// Leaves is a batch of positions to value. Each is one joint move from a node of the tree.
type Leaves struct {
	// Groups divides the leaves by their parents.
	Groups []Group
	Count  int
	// For a sampled evaluator, Batch holds leaf i in lane i, and again in every
	// Count-th lane after that, Copies times in all.
	Batch  engine.Batch
	Copies int

	// The evaluator appends each leaf's value for each role to Values, from 0 to 1.
	Values []float32
	// It notes here any playouts that it made, and the faults in the rules that they met.
	Playouts int64
	Faults   engine.Fault
	// It sets Ragged if the values are the goals of one decisive playout in each lane, and
	// the lanes mostly waited for the longest. The tree may then play its own, in a relay.
	Ragged bool

	states []uint64
	ends   []int // of the states, where they vary in length
}

// A Group is a run of leaves with one parent.
type Group struct {
	// Mover is chance if that had a choice, beside at most one player. Otherwise it is
	// the role that chose among the leaves, or is negative if several did.
	Mover        int
	First, Count int
}

// Reset empties the batch.
func (l *Leaves) Reset(batch engine.Batch) {
	*l = Leaves{Batch: batch, Groups: l.Groups[:0], Values: l.Values[:0], states: l.states[:0], ends: l.ends[:0]}
}

// Add appends a group.
func (l *Leaves) Add(mover, count int) {
	l.Groups = append(l.Groups, Group{mover, l.Count, count})
	l.Count += count
}

// ReadStates takes the states of the next leaves from the batch, or what read gives in their place.
func (l *Leaves) ReadStates(read engine.Reader) {
	if read == nil {
		read = engine.Batch.States
	}
	l.states = read(l.Batch, l.states)
	if l.Batch.Lanes() == 1 {
		l.ends = append(l.ends, len(l.states))
	}
}

// State returns a leaf's state.
func (l *Leaves) State(leaf int) engine.State { return l.States(Group{First: leaf, Count: 1}) }

// States returns those of a group, one after another.
func (l *Leaves) States(g Group) []uint64 {
	if len(l.states) == 0 {
		l.ReadStates(nil)
	}
	return l.states[l.start(g.First):l.start(g.First+g.Count)]
}

func (l *Leaves) start(leaf int) int {
	if leaf > 0 && len(l.ends) > 0 {
		return l.ends[leaf-1]
	}
	return leaf * (len(l.states) / (l.Count * max(l.Copies, 1)))
}
