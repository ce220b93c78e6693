// Package machine is the engine that runs a game's kernels on a lane back end.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

// Engine implements all of engine.Engine that a network can answer.
type Engine struct {
	game    *kernel.Game
	backend *lanes.Backend
	memory  int64
	report  engine.Report

	programs
	ended, inspect, apply, score, restart program
	// legality says how to read what inspect writes for each role, and played how to write what apply reads.
	legality   []kernel.Legality
	played     kernel.Played
	applyReach []reach
	uniform    *policy
	decisive   atomic.Pointer[policy]
}

// New compiles a network for a usable back end.
func New(limits budget.Limits, net *circuit.Network, backend *lanes.Backend) (*Engine, error) {
	g, err := kernel.NewGame(limits, net)
	if err != nil {
		return nil, err
	}
	backend = backend.Around(g.Work, g.End)
	e := &Engine{game: g, backend: backend, memory: limits.Memory, uniform: newPolicy(len(g.Phases))}
	jobs := append(e.stepJobs(e.uniform, false),
		job{"inspect", &e.inspect, func(limits budget.Limits) (k *lanes.Kernel, end lanes.Plane, err error) {
			k, e.legality, end, err = g.Inspect(limits)
			return k, end, err
		}},
		job{"apply", &e.apply, func(limits budget.Limits) (k *lanes.Kernel, end lanes.Plane, err error) {
			if k, e.played, end, err = g.Apply(limits); err == nil {
				e.applyReach = e.reachOf(k, g.State)
			}
			return k, end, err
		}},
		e.plainJob("score", &e.score, g.Score),
		e.plainJob("restart", &e.restart, g.Restart),
	)
	if !g.InspectEnds {
		jobs = append(jobs, e.plainJob("ended", &e.ended, g.Ended))
	}
	if e.programs, err = e.compile(limits.Context, jobs); err != nil {
		return nil, err
	}
	e.measure(e.uniform)
	slices.Concat(e.uniform.programs, programs{e.score, e.restart}).place(backend)
	e.report = engine.Report{Gates: propnet.Size(net), Phases: len(g.Phases), Instructions: e.uniform.stepCost}
	for _, p := range e.programs {
		e.report.CodeBytes += p.CodeBytes
	}
	return e, nil
}

func (e *Engine) Close() {
	e.programs.Close()
	if p := e.decisive.Swap(nil); p != nil {
		p.Close()
	}
}

func (e *Engine) emptyState() engine.State {
	return make(engine.State, wordsFor(len(e.game.Net.Facts)))
}

// Instructions counts those of all the kernels.
func (e *Engine) Instructions() (count int) {
	for _, program := range e.programs {
		count += program.Instructions
	}
	return count
}

func (e *Engine) Backend() string           { return e.backend.Name }
func (e *Engine) Network() *circuit.Network { return e.game.Net }
func (e *Engine) Report() engine.Report     { return e.report }

func (e *Engine) Roles() []term.Term {
	var names []term.Term
	for _, role := range e.game.Net.Roles {
		names = append(names, role.Name)
	}
	return names
}

func (e *Engine) Initial() engine.State {
	state := e.emptyState()
	for i, fact := range e.game.Net.Facts {
		if fact.Initial {
			setBit(state, i)
		}
	}
	return state
}

func (e *Engine) Facts(state engine.State) []term.Term {
	facts := slices.Clone(e.game.Net.Always)
	for i := range state.Ones {
		facts = append(facts, e.game.Net.Facts[i].Term)
	}
	slices.Sort(facts)
	return facts
}

// State refuses what contradicts the analysis that the kernels rely on.
func (e *Engine) State(facts []term.Term) (engine.State, error) {
	net, state := e.game.Net, e.emptyState()
	missing := map[term.Term]bool{}
	for _, fact := range net.Always {
		missing[fact] = true
	}
	for _, fact := range facts {
		i, found := slices.BinarySearchFunc(net.Facts, fact, func(f circuit.Fact, t term.Term) int { return cmp.Compare(f.Term, t) })
		if found {
			setBit(state, i)
		} else if _, always := missing[fact]; always {
			missing[fact] = false
		} else {
			return nil, fmt.Errorf("%s is true in no state of this game", fact)
		}
	}
	for _, fact := range net.Always {
		if missing[fact] {
			return nil, fmt.Errorf("%s is missing, but is true in every state of this game", fact)
		}
	}
	for i := range state.Ones {
		for _, rival := range e.game.Rivals[net.Facts[i].Now.Node()] {
			if other := rival.Node() - 1; hasBit(state, other) {
				return nil, fmt.Errorf("%s and %s are true together in no state of this game", net.Facts[i].Term, net.Facts[other].Term)
			}
		}
	}
	for _, phase := range e.game.Phases {
		if e.fits(state, phase) {
			return state, nil
		}
	}
	return nil, errors.New("these facts are true together in no state of this game")
}

func (e *Engine) fits(state engine.State, phase *propnet.Phase) bool {
	for i, fact := range e.game.Net.Facts {
		if hasBit(state, i) && !phase.Can(fact.Now) || !hasBit(state, i) && !phase.Can(fact.Now.Not()) {
			return false
		}
	}
	return true
}

func (e *Engine) Term(role int, move engine.Move) term.Term {
	return e.game.Net.Roles[role].Moves[move].Term
}

func (e *Engine) Move(role int, move term.Term) (engine.Move, bool) {
	i, found := slices.BinarySearchFunc(e.game.Net.Roles[role].Moves, move, func(m circuit.Move, t term.Term) int { return cmp.Compare(m.Term, t) })
	return engine.Move(i), found
}

func (e *Engine) PerceptTerm(role int, percept engine.Percept) term.Term {
	return e.game.Net.Roles[role].Percepts[percept].Term
}

func (e *Engine) Percept(role int, percept term.Term) (engine.Percept, bool) {
	i, found := slices.BinarySearchFunc(e.game.Net.Roles[role].Percepts, percept, func(p circuit.Percept, t term.Term) int { return cmp.Compare(p.Term, t) })
	return engine.Percept(i), found
}
