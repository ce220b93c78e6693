package feature

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// lookahead answers by playing moves, in a game of two roles in turn.
type lookahead struct {
	engine.Engine
	batch engine.Batch
}

func (l lookahead) children(state engine.State, role int) (states []engine.State) {
	l.batch.Load([]engine.State{state})
	joint := []engine.Move{l.batch.Legal(0, 0, nil)[0], l.batch.Legal(0, 1, nil)[0]}
	for _, joint[role] = range l.batch.Legal(0, role, nil) {
		l.batch.Load([]engine.State{state})
		l.batch.Apply(joint)
		states = append(states, l.batch.State(0, nil))
	}
	return states
}

func (l lookahead) wins(state engine.State, role int) bool {
	return slices.ContainsFunc(l.children(state, role), func(child engine.State) bool {
		l.batch.Load([]engine.State{child})
		return l.batch.Terminal(0) && l.batch.Goal(0, role) == 100
	})
}

// withTurnOf gives a state the turn and the mode of another.
func (l lookahead) withTurnOf(t *testing.T, state, other engine.State) engine.State {
	isStone := func(fact term.Term) bool { return len(fact.Args()) > 2 }
	stones := slices.DeleteFunc(l.Facts(state), func(fact term.Term) bool { return !isStone(fact) })
	mixed, err := l.State(append(stones, slices.DeleteFunc(l.Facts(other), isStone)...))
	if err != nil {
		t.Fatal(err)
	}
	return mixed
}

func TestAnOutlookAgreesWithPlayingTwoMoves(t *testing.T) {
	for game, modes := range map[string]int{"connectfour": 1, "nineboard": 9} {
		e := enginetest.Load(t, game, "")
		set, l, seen := of(t, e, Options{Memory: 1 << 30}), lookahead{e, e.NewBatch(0)}, map[string]int{}
		if got := named(set.Names, "(?lost"); len(got) != 2*modes {
			t.Fatalf("%s has %v", game, got)
		}
		for _, s := range someSteps(t, e) {
			role, facts := 0, e.Facts(s.From)
			if len(l.children(s.From, 1)) > 1 {
				role = 1
			}
			children := l.children(s.From, role)
			// A free choice of board is one of the rare cases that are left out.
			if len(children) < 2 || slices.ContainsFunc(children, func(child engine.State) bool { return len(l.children(child, 1-role)) > 9 }) || len(children) > 9 {
				continue
			}
			can, safe, attacks := l.wins(s.From, role), 0, false
			for _, child := range children {
				if !can && !l.wins(child, 1-role) {
					safe, attacks = safe+1, attacks || l.wins(l.withTurnOf(t, child, s.From), role)
				}
			}
			for kind, want := range map[string]bool{"(?can": can, "(?lost": !can && safe == 0, "(?forced": !can && safe < 2, "(?attacks": attacks} {
				got := slices.ContainsFunc(named(trueAt(e, set, s.From), kind), func(input term.Term) bool {
					args := input.Args()
					return args[0] == e.Roles()[role] && (modes == 1 || slices.Contains(facts, args[2]))
				})
				if seen[fmt.Sprint(kind, want)]++; got != want {
					t.Fatalf("%s in %v: %s is %v", game, facts, strings.TrimPrefix(kind, "("), got)
				}
			}
		}
		if len(seen) < 8 && modes == 1 || len(seen) < 6 {
			t.Errorf("%s: only %v were compared", game, seen)
		}
	}
}
