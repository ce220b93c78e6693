package player

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/strategy"
	"throng/protocol"
	"throng/reasoner"
)

// match is one role's side of a match. Whatever asks the rules may be slow or
// panic, so it runs on the work queue; the callers only watch the clock and
// read what that work has shown.
type match struct {
	setup   protocol.Setup
	options Options
	kind
	life context.Context
	end  context.CancelFunc
	work serial.Queue

	// These belong to the caller.
	random        *rand.Rand
	stopPondering context.CancelFunc
	report        protocol.Report // of the last move

	// These belong to the work queue.
	compiler compiler
	fallback string
	// A hidden match has views in place of a history, and its position stays the first.
	hidden    bool
	views     []protocol.View
	history   [][]reasoner.Term
	position  *position
	thinker   strategy.Thinker
	compiling *serial.Result[*reasoner.Game] // nil once taken up
	broken    bool                           // the thinker must be replaced
	logged    engine.Fault

	shown atomic.Pointer[shown]
	// closing keeps Analysis out of a game that is being closed.
	closing sync.RWMutex
}

// shown is all that an answer needs.
type shown struct {
	step  int
	legal []reasoner.Term
	// fallback says why the back end is not the one wanted.
	backend, fallback string
	thinker           strategy.Thinker
}

func newMatch(setup protocol.Setup, o Options, k kind) (*match, error) {
	if setup.Rules == nil || setup.Role < 0 || setup.Role >= len(setup.Rules.Roles()) {
		return nil, fmt.Errorf("the game has no role number %d", setup.Role)
	}
	o.Log = o.Log.WithField("match", setup.ID)
	m := &match{
		setup: setup, options: o, kind: k, hidden: setup.Rules.Hidden(), stopPondering: func() {},
		random: rand.New(rand.NewPCG(o.Seed, uint64(setup.Role))),
	}
	for _, breach := range setup.Rules.Breaches() {
		m.options.Log.Warn("the rules are broken: " + setup.Rules.Name() + ":" + breach.String())
	}
	m.life, m.end = context.WithCancel(context.Background())
	m.shown.Store(&shown{thinker: idleThinker{}})
	return m, nil
}

// start compiles and thinks until the start clock ends.
func (m *match) start(ctx context.Context) error {
	c := m.newClock(ctx, m.setup.StartClock)
	defer c.stop()
	started := serial.Do(&m.work, func() (err error) {
		// The prover may take minutes over what the compiled game plays in microseconds.
		checkTime := min(max(m.setup.StartClock/8, 50*time.Millisecond), maxCheckTime)
		if m.compiler, err = newCompiler(m.life, m.setup.Rules, m.options, checkTime); err != nil {
			return err
		}
		m.beginCompiling(m.options.Backend)
		m.adopt(newPosition(m.compiler.reference, m.options.Seed))
		if m.compiling != nil {
			// Most games compile long before the prover has found anything out.
			patience, cancel := serial.Share(c.thinking, 0.5)
			defer cancel()
			_, _ = m.compiling.Wait(patience) // switchOver takes the result
		}
		if err := m.switchOver(); err != nil && m.options.Backend != "" {
			return err
		}
		m.think(c.thinking, false)
		return nil
	})
	m.ponder(m.setup.StartClock)
	_, _ = started.Wait(c.waiting) // to be still at work is no fault
	return started.Err()
}

func (m *match) Play(ctx context.Context, last []reasoner.Term) (reasoner.Term, error) {
	joint := slices.Clone(last)
	return m.play(ctx, func(context.Context) error { return m.takeIn(joint) })
}

// play answers one turn, once takeIn has brought the match up to date.
func (m *match) play(ctx context.Context, takeIn func(thinking context.Context) error) (reasoner.Term, error) {
	m.stopPondering()
	m.report = protocol.Report{}
	c := m.newClock(ctx, m.setup.PlayClock)
	defer c.stop()
	ready := serial.Do(&m.work, func() error { return m.prepare(c.thinking, takeIn) })
	thought := serial.Do(&m.work, func() error {
		if ready.Err() == nil && len(m.shown.Load().legal) > 1 {
			m.think(c.thinking, false)
		}
		return nil
	})
	_, _ = thought.Wait(c.waiting) // the answer does not need the thinking to end
	_, err := ready.Wait(ctx)
	var move reasoner.Term
	if err == nil {
		move = m.choose()
	}
	m.ponder(0)
	return move, err
}

// prepare takes in the last step and shows the legal moves. It outlasts
// the turn if it must, or the next turn would have to start it again.
func (m *match) prepare(thinking context.Context, takeIn func(context.Context) error) error {
	if m.position == nil {
		return errors.New("the match is over or did not start")
	}
	if m.broken {
		m.thinker = nil
		m.adopt(m.position)
	}
	if !m.hidden { // a new belief takes long to make, so that waits until an answer is ready
		_ = m.switchOver() // it has logged why
	}
	if err := takeIn(thinking); err != nil {
		return err
	}
	legal, err := m.legal()
	m.show(legal)
	if err == nil && len(legal) == 0 {
		err = fmt.Errorf("there is no legal move after %d steps", m.step())
	}
	return err
}

func (m *match) step() int { return len(m.history) + len(m.views) }

func (m *match) legal() ([]reasoner.Term, error) {
	if !m.hidden {
		return m.position.game.Legal(m.life, m.position.state, m.setup.Role)
	}
	if believer, ok := m.thinker.(*beliefThinker); ok {
		return believer.legal(), nil
	}
	return nil, errNoBelief
}

func (m *match) show(legal []reasoner.Term) {
	m.shown.Store(&shown{m.step(), legal, m.position.game.Backend(), m.fallback, m.thinker})
}

// hide shows no thinking while the thinker moves on, lest it be taken for that of the last position.
func (m *match) hide() {
	s := *m.shown.Load()
	s.thinker = idleThinker{}
	m.shown.Store(&s)
}

// choose draws a move by what the thinker has shown, or else uniformly.
func (m *match) choose() reasoner.Term {
	s, draw := m.shown.Load(), m.random.Float64()
	if verdict := s.thinker.Snapshot(m.setup.Role, false); len(verdict.Moves) > 0 {
		if c := verdict.Draw(draw); slices.Contains(s.legal, c.Move) {
			m.report = protocol.Report{Value: c.Value, Evaluated: c.Searched, Proven: c.Proven, Nodes: verdict.Leaves}
			m.options.Log.WithFields(logrus.Fields{
				"step": s.step, "move": m.setup.Rules.Format(c.Move), "value": c.Value, "proven": c.Proven,
				"leaves": verdict.Leaves, "backend": verdict.Backend,
			}).Debug("chose a move")
			return c.Move
		}
	}
	return s.legal[int(draw*float64(len(s.legal)))]
}

// think runs the thinker, and goes on with the compiled game as soon as there is one.
func (m *match) think(ctx context.Context, pondering bool) {
	if m.options.Nodes > 0 && m.compiling != nil {
		_, _ = m.compiling.Wait(ctx) // switchOver takes the result
	}
	for ctx.Err() == nil && !m.broken {
		_ = m.switchOver() // it has logged why
		untilCompiled, cancel := context.WithCancel(ctx)
		if compiling := m.compiling; compiling != nil {
			go func() {
				_, _ = compiling.Wait(untilCompiled)
				cancel()
			}()
		}
		var faults engine.Fault
		err := serial.Catch(func() (err error) {
			faults, err = m.thinker.Think(untilCompiled, pondering)
			return err
		})
		cancel()
		m.logFaults(faults)
		if err != nil {
			withCause(m.options.Log, err).Error("thinking was cut short")
			m.broken = errors.As(err, new(serial.Panic))
		}
		if m.compiling == nil || !m.compiling.Ready() {
			return
		}
	}
}

// ponder thinks until the next call, or until the manager seems to have gone.
func (m *match) ponder(atLeast time.Duration) {
	if !m.options.Ponder {
		return
	}
	ctx, cancel := context.WithCancel(m.life)
	m.stopPondering = cancel
	serial.Do(&m.work, func() error {
		ctx, cancel := context.WithTimeout(ctx, max(2*m.setup.PlayClock+silence, atLeast))
		defer cancel()
		if m.position != nil {
			m.think(ctx, true)
		}
		return nil
	})
}

func (m *match) Stop(ctx context.Context, _ []reasoner.Term) error { return m.Abort(ctx) }

// Abort frees everything. If the context ends first, that goes on in the background.
func (m *match) Abort(ctx context.Context) error {
	m.end()
	closed := serial.Do(&m.work, func() error {
		s := *m.shown.Load()
		s.thinker = freeze(s.thinker, len(m.setup.Rules.Roles()))
		m.shown.Store(&s)
		if m.compiling != nil {
			if game, _ := m.compiling.Wait(context.Background()); game != nil {
				game.Close()
			}
		}
		if m.position != nil && m.position.game != m.compiler.reference {
			m.closeGame(m.position.game)
		}
		if m.compiler.reference != nil {
			m.closeGame(m.compiler.reference)
		}
		m.compiler, m.position, m.thinker, m.compiling = compiler{}, nil, nil, nil
		return nil
	})
	_, _ = closed.Wait(ctx)
	return closed.Err()
}

func (m *match) closeGame(game *reasoner.Game) {
	m.closing.Lock()
	defer m.closing.Unlock()
	game.Close()
}

// Analysis implements Observable.
func (m *match) Analysis() Analysis {
	m.closing.RLock()
	defer m.closing.RUnlock()
	for {
		s := m.shown.Load()
		analysis := newAnalysis(s.thinker, len(m.setup.Rules.Roles()))
		if analysis.Step = s.step; s == m.shown.Load() { // or the thinker may have moved on
			return analysis
		}
	}
}

// Report implements protocol.Reporter.
func (m *match) Report() protocol.Report {
	report, s := m.report, m.shown.Load()
	if !m.idle {
		report.Backend, report.Fallback = s.backend, s.fallback
	}
	return report
}
