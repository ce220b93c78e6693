package mcts

import (
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// compile takes an embedded game's name, a file, or the rules themselves.
func compile(t testing.TB, game, backend string) engine.Engine {
	t.Helper()
	if strings.Contains(game, "(role") {
		return enginetest.Compile(t, game, backend)
	}
	return enginetest.Load(t, game, backend)
}

// after returns the state that some moves lead to, in a game of turns.
func after(t testing.TB, e engine.Engine, moves ...term.Term) engine.State {
	t.Helper()
	batch := e.NewBatch(0)
	batch.Load([]engine.State{e.Initial()})
	for _, move := range moves {
		var joint []engine.Move
		found := false
		for role := range e.Roles() {
			legal := batch.Legal(0, role, nil)
			i := slices.IndexFunc(legal, func(m engine.Move) bool { return e.Term(role, m) == move })
			joint, found = append(joint, legal[max(i, 0)]), found || i >= 0
		}
		if !found || batch.Terminal(0) {
			t.Fatalf("%s is not legal", move)
		}
		batch.Apply(joint)
	}
	return batch.State(0, nil)
}

// search also checks that the tree is left in order.
func search(t testing.TB, tree *Tree, leaves int) {
	t.Helper()
	if err := tree.Search(t.Context(), leaves); err != nil {
		t.Fatal(err)
	}
	for n := range tree.nodes {
		if n.lock.Load() != 0 || !tree.isAfterChoice(n) && tree.node(tree.find(position{n.state(), tree.hashOf(n.state(), n.mover == ended)}, n.mover == ended)) != n {
			t.Fatalf("a node is locked or not in the table: %+v", n)
		}
		edges := tree.edges(n)
		var waiting []waitingMove
		if n.mover != mixed {
			waiting = n.waiting()
		} else if slices.ContainsFunc(n.cells(), func(c cell) bool { return c.pending != 0 }) {
			t.Fatalf("a cell is in disorder: %+v", n.cells())
		}
		for _, m := range waiting {
			if e, last := tree.edgeFor(n, m), edges[len(edges)-1]; e.guess > last.guess || last.child != 0 || slices.ContainsFunc(edges, func(other edge) bool { return other.move == e.move }) {
				t.Fatalf("%+v waits behind %+v", e, edges)
			}
		}
		for i, e := range edges {
			if e.pending != 0 || n.mover != mixed && (e.visits > 0) != (i < int(n.tried)) || e.floor > e.ceiling {
				t.Fatalf("edge %d of %d tried is in disorder: %+v", i, n.tried, e)
			}
		}
	}
}

func (t *Tree) isAfterChoice(n *node) bool {
	return n.draw == byChance && n.hash != t.hashOf(n.state(), false)
}

// nodes iterates over all that the root reaches.
func (t *Tree) nodes(yield func(*node) bool) {
	seen := map[ref]bool{0: true}
	for open := []ref{t.root}; len(open) > 0; {
		r := open[len(open)-1]
		if open = open[:len(open)-1]; seen[r] {
			continue
		}
		seen[r] = true
		n := t.node(r)
		if !yield(n) {
			return
		}
		for links := []ref{n.links}; len(links) > 0 && n.mover == mixed; links = links[1:] {
			if links[0] != 0 {
				l := t.link(links[0])
				open, links = append(open, l.child), append(links, l.below[:]...)
			}
		}
		if n.mover >= 0 {
			for _, e := range t.edges(n) {
				open = append(open, e.child)
			}
		}
	}
}
