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
	"throng/internal/insight"
	"throng/internal/mcts"
	"throng/internal/serial"
	"throng/internal/strategy"
	"throng/protocol"
	"throng/reasoner"
)

// match is one role's side of a match. Whatever asks the rules may be slow or
// panic, so it runs on the work queue; the callers only watch the clock and
// read what that work has shown.
type match struct {
	setup      protocol.Setup
	options    Options
	log        logrus.FieldLogger
	newThinker newThinker
	life       context.Context
	end        context.CancelFunc
	work       serial.Queue

	// These belong to the caller.
	random        *rand.Rand
	stopPondering context.CancelFunc

	// These belong to the work queue.
	reference *reasoner.Game // on the prover
	history   [][]reasoner.Term
	position  *position
	thinker   thinker
	compiling *serial.Result[*reasoner.Game] // nil once taken up
	spoilt    bool                           // the thinker has panicked
	logged    engine.Fault

	shown atomic.Pointer[shown]
	// closing keeps Insight out of a game that is being closed.
	closing sync.RWMutex
}

// shown is all that an answer needs.
type shown struct {
	step    int
	legal   []reasoner.Term
	thinker thinker
}

func newMatch(setup protocol.Setup, o Options, newThinker newThinker) (*match, error) {
	if setup.Rules == nil || setup.Role < 0 || setup.Role >= len(setup.Rules.Roles()) {
		return nil, fmt.Errorf("the game has no role number %d", setup.Role)
	}
	if o.Backend != "" && !slices.Contains(reasoner.Backends(), o.Backend) {
		return nil, fmt.Errorf("the back end %q cannot run here; these can: %v", o.Backend, reasoner.Backends())
	}
	m := &match{
		setup: setup, options: o, newThinker: newThinker, stopPondering: func() {},
		log:    o.Log.WithField("match", setup.ID),
		random: rand.New(rand.NewPCG(o.Seed, uint64(setup.Role))),
	}
	for _, breach := range setup.Rules.Breaches() {
		m.log.Warn("the rules are broken: " + setup.Rules.Name() + ":" + breach.String())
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
		m.reference, err = reasoner.Compile(m.life, m.setup.Rules, reasoner.Options{Backend: prover, Memory: mcts.DefaultMemory()})
		if err != nil {
			return err
		}
		m.compile(m.options.Backend)
		m.adopt(newPosition(m.reference, m.options.Seed))
		if m.compiling != nil {
			// Most games compile long before the prover has found anything out.
			patience, cancel := strategy.Share(c.thinking, 0.5)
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
	m.stopPondering()
	joint := slices.Clone(last)
	c := m.newClock(ctx, m.setup.PlayClock)
	defer c.stop()
	ready := serial.Do(&m.work, func() error { return m.prepare(joint) })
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

// prepare takes in the last joint move and shows the legal moves. It outlasts
// the turn if it must, or the next turn would have to start it again.
func (m *match) prepare(joint []reasoner.Term) error {
	if m.position == nil {
		return errors.New("the match is over or did not start")
	}
	if m.spoilt {
		m.thinker = nil
		m.adopt(m.position)
	}
	_ = m.switchOver() // it has logged why
	if joint != nil {
		if err := m.takeIn(joint); err != nil {
			return err
		}
	}
	legal, err := m.position.legal(m.life, m.setup.Role)
	m.show(legal)
	if err == nil && len(legal) == 0 {
		err = fmt.Errorf("there is no legal move after %d steps", m.position.step)
	}
	return err
}

func (m *match) show(legal []reasoner.Term) {
	m.shown.Store(&shown{m.position.step, legal, m.thinker})
}

// choose draws a move by what the thinker has shown, or else uniformly.
func (m *match) choose() reasoner.Term {
	s, draw := m.shown.Load(), m.random.Float64()
	move := s.legal[int(draw*float64(len(s.legal)))]
	verdict := s.thinker.snapshot(false)
	for _, c := range verdict.Moves {
		if draw -= c.Probability; draw < 0 && slices.Contains(s.legal, c.Move) {
			m.log.WithFields(logrus.Fields{
				"step": s.step, "move": m.setup.Rules.Format(c.Move), "value": c.Value, "proven": c.Proven,
				"leaves": verdict.Leaves, "backend": verdict.Backend,
			}).Debug("chose a move")
			return c.Move
		}
	}
	return move
}

// think runs the thinker, and goes on with the compiled game as soon as there is one.
func (m *match) think(ctx context.Context, pondering bool) {
	if m.options.Nodes > 0 && m.compiling != nil {
		_, _ = m.compiling.Wait(ctx) // switchOver takes the result
	}
	for ctx.Err() == nil && !m.spoilt {
		_ = m.switchOver() // it has logged why
		spell, cancel := context.WithCancel(ctx)
		if compiling := m.compiling; compiling != nil {
			go func() {
				_, _ = compiling.Wait(spell)
				cancel()
			}()
		}
		faults, err := serial.Call(new(serial.Queue), func() (engine.Fault, error) {
			return m.thinker.think(spell, pondering)
		}).Wait(context.Background())
		cancel()
		m.logFaults(faults)
		if err != nil {
			withCause(m.log, err).Error("thinking was cut short")
			m.spoilt = errors.As(err, new(serial.Panic))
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
		s.thinker = idleThinker{s.thinker.snapshot(false)}
		m.shown.Store(&s)
		if m.compiling != nil {
			if game, _ := m.compiling.Wait(context.Background()); game != nil {
				game.Close()
			}
		}
		if m.position != nil && m.position.game != m.reference {
			m.closeGame(m.position.game)
		}
		if m.reference != nil {
			m.closeGame(m.reference)
		}
		m.reference, m.position, m.thinker, m.compiling = nil, nil, nil, nil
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

// Insight implements insight.Source.
func (m *match) Insight() insight.Snapshot {
	m.closing.RLock()
	defer m.closing.RUnlock()
	s := m.shown.Load()
	snapshot := s.thinker.snapshot(true)
	snapshot.Role, snapshot.Step = m.setup.Role, s.step
	return snapshot
}
