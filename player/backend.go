package player

import (
	"cmp"
	"time"

	"throng/internal/engine"
	"throng/internal/serial"
	"throng/player/internal/strategy"
	"throng/reasoner"
)

// A match starts on the prover, and changes back ends as compiling ends or proves wrong.

// beginCompiling compiles in the background. Rules that show no sign of ending get only the start clock.
func (m *match) beginCompiling(backend string) {
	if backend == prover {
		return
	}
	c, ctx := m.compiler, engine.WithPatience(m.life, m.setup.StartClock)
	m.fallback = cmp.Or(m.fallback, stillCompiling)
	m.compiling = serial.Call(new(serial.Queue), func() (*reasoner.Game, error) { return c.compile(ctx, backend) })
}

const (
	stillCompiling = "the rules are still compiling"
	differing      = "a better back end differs from the prover"
)

// switchOver moves the match to the compiled game, if compiling has ended.
func (m *match) switchOver() error {
	if m.compiling == nil || !m.compiling.Ready() {
		return nil
	}
	game, err := m.compiling.Wait(m.life)
	if m.compiling = nil; err != nil {
		if m.fallback = err.Error(); m.life.Err() == nil {
			withCause(m.options.Log, err).Warn("the rules were not compiled, so the prover plays")
			m.adopt(m.position) // with the thread and the memory that compiling had
		}
		return err
	}
	p := newPosition(game, m.options.Seed)
	if err := p.replay(m.life, m.history); err != nil {
		game.Close()
		if m.life.Err() == nil {
			m.giveUp(game, &difference{m.history[:p.step], err.Error()})
		}
		return nil
	}
	if m.fallback = differing; game.Backend() == cmp.Or(m.options.Backend, reasoner.Backends()[0]) {
		m.fallback = ""
	}
	m.adopt(p)
	return nil
}

// giveUp starts on the next back end after one that has proved wrong.
func (m *match) giveUp(game *reasoner.Game, d *difference) {
	m.fallback = differing
	m.beginCompiling(m.compiler.distrust(game.Backend(), d))
}

// takeIn advances by a joint move, if there is one. If the compiled game refuses it and the
// prover does not, the compiled game is given up.
func (m *match) takeIn(joint []reasoner.Term) error {
	if joint == nil {
		return nil
	}
	if err := m.setHidden(false); err != nil {
		return err
	}
	history, p := append(m.history, joint), m.position
	err := p.replay(m.life, history)
	if err == nil {
		m.history = history
		m.hide()
		m.thinker.Advance(engine.StateOf(p.state), numbersOf(engine.Of(p.game), joint))
		return nil
	}
	if p.game == m.compiler.reference || m.life.Err() != nil {
		return err
	}
	reference := newPosition(m.compiler.reference, m.options.Seed)
	if reference.replay(m.life, history) != nil {
		return err
	}
	m.giveUp(p.game, &difference{m.history, err.Error()})
	m.history = history
	m.adopt(reference)
	return nil
}

// adopt gives the match a position and a new thinker for it, which keeps a puzzle's best line.
func (m *match) adopt(p *position) {
	old := m.position
	next, err := m.thinkerAt(p)
	if err != nil && m.life.Err() == nil {
		withCause(m.options.Log, err).Error("the match could not be followed")
	}
	if m.thinker != nil {
		next.Offer(m.thinker.Snapshot(m.setup.Role, false).Line)
	}
	m.position, m.thinker, m.broken = p, next, err != nil
	m.show(m.shown.Load().legal)
	if old != nil && old != p && old.game != m.compiler.reference {
		m.closeGame(old.game)
	}
}

// thinkerAt returns an idle thinker beside an error.
func (m *match) thinkerAt(p *position) (strategy.Thinker, error) {
	o := m.options.forSearch(p.game, m.compiling != nil)
	o.Seed += uint64(m.setup.Role) << 32
	if !m.hidden {
		return m.newThinker(p, m.setup.Role, o), nil
	}
	allowed := o.observingTime(time.Now().Add(m.setup.PlayClock))
	believer, err := newBeliefThinker(m.life, m.kind, p, m.setup.Role, o, m.views, allowed)
	if err != nil {
		return idleThinker{}, err
	}
	return believer, nil
}
