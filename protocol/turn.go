package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/serial"
	"throng/reasoner"
)

// turn is the work that answers one PLAY.
type turn struct {
	number int
	limits limits
	// checked gives our percepts once the prover has taken in the last step.
	checked *serial.Result[[]reasoner.Term]
	legal   *serial.Result[choices]
	chosen  *serial.Result[sentMove]
}

// sentMove is a reply to PLAY.
type sentMove struct {
	move   reasoner.Term
	report Report
	// substitution says why the move is the server's and not the player's, if it is.
	substitution string
	// inTime is whether it left without waiting for a move that is known to be legal.
	inTime bool
}

// play answers a PLAY: with the player's move if that is legal and in time, and
// otherwise with any legal move.
func (s *session) play(notation notation, m message) (string, error) {
	t, err := s.takeIn(m)
	if err != nil {
		return "", refusedError{err}
	}
	if s.takesTurns() && s.mustWait(t) {
		return "", nil
	}
	sent, fault, err := t.choose(s.life)
	if err != nil {
		if s.life.Err() != nil {
			return "", errMatchOver
		}
		return "", err
	}
	took := time.Since(m.arrived)
	if fault != nil {
		sent.substitution = fmt.Sprintf("%.200s", fault)
	}
	s.mu.Lock()
	if s.turn == t.number {
		s.sent = sent
	}
	s.mu.Unlock()

	s.server.metrics.noteMove(fault == nil, took, s.PlayClock)
	log := s.log.WithFields(sent.report.fields()).
		WithFields(logrus.Fields{"step": t.number, "move": s.Rules.Format(sent.move), "seconds": float64(took.Milliseconds()) / 1000})
	if fault != nil && s.life.Err() == nil {
		withCause(log, fault).Warn("answered for the player")
	} else {
		log.Info("moved")
	}
	return notation.move(s.Rules, sent.move), nil
}

func (r Report) fields() logrus.Fields {
	fields := logrus.Fields{}
	if r.Backend != "" {
		fields["backend"], fields["nodes"] = r.Backend, r.Nodes
	}
	if r.Evaluated {
		fields["value"], fields["proven"] = math.Round(r.Value*10)/10, r.Proven
	}
	return fields
}

// takeIn passes the last step to the prover and, unless the prover refuses it, to the player.
func (s *session) takeIn(m message) (*turn, error) {
	select {
	case s.intake <- struct{}{}:
		defer func() { <-s.intake }()
	case <-s.life.Done():
		return nil, errMatchOver
	}
	reading, cancel := context.WithDeadline(s.life, m.arrived.Add(s.PlayClock+longestGrace))
	defer cancel()
	sent := s.lastSent()
	n, err := s.readNews(reading, m, sent.move)
	if err != nil {
		return nil, err
	}
	t := &turn{checked: serial.Call(&s.proving, func() ([]reasoner.Term, error) {
		percepts, err := s.advance(n, sent)
		if err == nil && n.form() != unsettled {
			s.report()
		}
		return percepts, err
	})}

	// Where the prover is slow, a compiled player should not lose its turn waiting for it.
	patience, cancel := context.WithDeadline(s.life, m.arrived.Add(s.PlayClock/4))
	defer cancel()
	_, _ = t.checked.Wait(patience) // no verdict yet is no refusal
	if err := t.checked.Err(); err != nil {
		return nil, err
	}
	s.form = cmp.Or(s.form, n.form())
	t.legal = serial.Call(&s.proving, s.legalMoves)
	serial.Do(&s.proving, s.foresee)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.hurry()
	s.turn, s.sent = s.turn+1, sentMove{}
	t.number, t.limits = s.turn, s.margin.limits(m.arrived, s.PlayClock, s.server.stalls.worst())
	ctx, hurry := context.WithDeadline(s.life, t.limits.player)
	s.hurry = hurry
	t.chosen = serial.Call(&s.thinking, func() (sentMove, error) {
		defer hurry()
		return s.askPlayer(ctx, n, t)
	})
	return t, nil
}

func (s *session) askPlayer(ctx context.Context, n news, t *turn) (chosen sentMove, err error) {
	match := s.currentMatch()
	if match == nil {
		return chosen, errors.New("the player failed to start")
	}
	if s.playsHidden(n) {
		var percepts []reasoner.Term
		if n.joint != nil {
			percepts, _ = t.checked.Wait(context.Background()) // the turn reports its error
		}
		chosen.move, err = AsHidden(match, s.Setup).PlayHidden(ctx, s.viewOf(n, percepts))
	} else {
		chosen.move, err = match.Play(ctx, slices.Clone(n.joint))
	}
	chosen.report = reportOf(match)
	return chosen, err
}

func (s *session) playsHidden(n news) bool { return n.view != nil || s.Rules.Hidden() }

// viewOf makes the player a view of its own. percepts are those that the prover found for a joint move.
func (s *session) viewOf(n news, percepts []reasoner.Term) *View {
	switch {
	case n.view != nil:
		return &View{Move: n.view.Move, Unconfirmed: n.view.Unconfirmed, Percepts: slices.Clone(n.view.Percepts)}
	case n.joint != nil:
		return &View{Move: n.joint[s.Role], Percepts: slices.Clone(percepts), Joint: slices.Clone(n.joint)}
	}
	return nil
}

func reportOf(match Match) Report {
	if reporter, ok := match.(Reporter); ok {
		return reporter.Report()
	}
	return Report{}
}

// awaitPlayer allows for a stall that outlasts both its deadline and the player's, after which either may wake first.
func (t *turn) awaitPlayer(life, inTime context.Context) (sentMove, error) {
	const moment = 3 * time.Millisecond
	_, _ = t.chosen.Wait(inTime) // it is asked again
	brief, cancel := context.WithTimeout(life, moment)
	defer cancel()
	return t.chosen.Wait(brief)
}

// choose waits for the player and the prover as long as the clock allows. fault
// says why the move is not the player's.
func (t *turn) choose(life context.Context) (chosen sentMove, fault, err error) {
	inTime, cancel := context.WithDeadline(life, t.limits.reply)
	defer cancel()
	chosen, fault = t.awaitPlayer(life, inTime)
	legal, err := t.legal.Wait(inTime)
	waited := fault != nil && !legal.sure
	if waited {
		// With no move but a guess, the margin is worth risking.
		lastChance, cancel := context.WithDeadline(life, t.limits.refusal)
		defer cancel()
		select {
		case <-t.chosen.Done():
		case <-t.legal.Done():
		case <-lastChance.Done():
		}
		if chosen, fault = t.chosen.Wait(inTime); fault != nil {
			legal, err = t.legal.Wait(lastChance)
		}
		if fault != nil && !legal.sure {
			chosen, fault = t.chosen.Wait(lastChance)
		}
	}

	switch {
	case t.checked.Err() != nil:
		return sentMove{}, nil, t.checked.Err()
	case errors.Is(err, errGameOver):
		return sentMove{}, nil, err
	case fault == nil && (err != nil || !legal.sure || slices.Contains(legal.moves, chosen.move)):
		return sentMove{move: chosen.move, report: chosen.report, inTime: !waited}, nil, nil
	case errors.Is(err, context.DeadlineExceeded):
		return sentMove{}, nil, errors.New("no legal move was found within the clock")
	case err != nil:
		return sentMove{}, nil, fmt.Errorf("no legal move was found: %w", err)
	case fault == nil:
		fault = fmt.Errorf("%.80q is not legal", chosen.move)
	case errors.Is(fault, context.DeadlineExceeded):
		fault = errors.New("the player was late")
	}
	return sentMove{move: legal.moves[rand.IntN(len(legal.moves))], inTime: !waited}, fault, nil
}
