package player

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/mcts"
	"throng/internal/serial"
	"throng/reasoner"
)

const prover = "prover"

// compileGame is a variable so that tests can make compiling slow or wrong.
var compileGame = reasoner.Compile

// compile starts to compile in the background. The result is a game that has
// passed the self-check, or nil if the prover must go on.
func (m *match) compile(backend string) {
	if backend == prover {
		return
	}
	m.compiling = serial.Call(new(serial.Queue), func() (*reasoner.Game, error) {
		for first := true; backend != prover; first = false {
			game, err := m.compileChecked(backend)
			if d, differs := err.(*difference); differs {
				backend = m.distrust(game.Backend(), d)
				game.Close()
				continue
			}
			if err == nil || first {
				return game, err
			}
			backend = nextBackend(backend)
		}
		return nil, nil
	})
}

func (m *match) compileChecked(backend string) (*reasoner.Game, error) {
	began := time.Now()
	game, err := compileGame(m.life, m.setup.Rules, reasoner.Options{Backend: backend, Memory: mcts.DefaultMemory()})
	if err != nil {
		return nil, err
	}
	if game.Backend() == prover {
		game.Close()
		m.log.Info("the rules cannot be compiled, so the prover plays")
		return nil, nil
	}
	// The prover may take minutes over what the compiled game plays in microseconds.
	ctx, cancel := context.WithTimeout(m.life, min(max(m.setup.StartClock/8, 50*time.Millisecond), 5*time.Second))
	defer cancel()
	if d := selfCheck(ctx, game, m.reference, m.options.Seed); d != nil {
		return game, d
	}
	m.log.WithFields(logrus.Fields{"backend": game.Backend(), "seconds": time.Since(began).Seconds()}).Debug("compiled")
	return game, nil
}

// distrust logs a back end's fault and returns the back end to use instead.
func (m *match) distrust(backend string, d *difference) string {
	next := nextBackend(backend)
	m.log.WithFields(logrus.Fields{"backend": backend, "next": next, "moves": fmt.Sprint(d.moves)}).WithError(d).
		Error("the compiled game differs from the prover")
	return next
}

func nextBackend(backend string) string {
	backends := reasoner.Backends()
	return backends[min(slices.Index(backends, backend)+1, len(backends)-1)]
}

// switchOver moves the match to the compiled game, if compiling has ended.
func (m *match) switchOver() error {
	if m.compiling == nil || !m.compiling.Ready() {
		return nil
	}
	game, err := m.compiling.Wait(m.life)
	m.compiling = nil
	if err != nil && m.life.Err() == nil {
		withCause(m.log, err).Error("compiling failed, so the prover plays")
	}
	if game == nil {
		if m.options.Threads > 1 {
			m.adopt(m.position) // with the thread that compiling had
		}
		return err
	}
	p := newPosition(game, m.options.Seed)
	if err := p.replay(m.life, m.history); err != nil {
		game.Close()
		if m.life.Err() == nil {
			m.compile(m.distrust(p.engine.Backend(), &difference{m.history[:p.step], err.Error()}))
		}
		return nil
	}
	m.adopt(p)
	return nil
}

// takeIn advances by a joint move. If the compiled game refuses it and the
// prover does not, the compiled game is given up.
func (m *match) takeIn(joint []reasoner.Term) error {
	history := append(m.history, joint)
	moves, err := m.position.advance(m.life, joint)
	if err == nil {
		m.history = history
		m.thinker.advance(moves)
		return nil
	}
	if m.position.game == m.reference || m.life.Err() != nil {
		return err
	}
	p := newPosition(m.reference, m.options.Seed)
	if p.replay(m.life, history) != nil {
		return err
	}
	m.compile(m.distrust(m.position.engine.Backend(), &difference{m.history, err.Error()}))
	m.history = history
	m.adopt(p)
	return nil
}

// adopt gives the match a position and a new thinker for it.
func (m *match) adopt(p *position) {
	o := m.options
	o.Log = m.log
	o.Seed += uint64(m.setup.Role) << 32
	if m.compiling != nil {
		o.Threads = max(o.Threads-1, 1)
	}
	old, next := m.position, m.newThinker(p, m.setup.Role, o)
	if m.thinker != nil {
		next.inherit(m.thinker)
	}
	m.position, m.thinker, m.spoilt = p, next, false
	m.show(m.shown.Load().legal)
	if old != nil && old != p && old.game != m.reference {
		m.closeGame(old.game)
	}
}
