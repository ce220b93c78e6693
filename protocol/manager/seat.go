package manager

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"throng/internal/serial"
	"throng/protocol"
	"throng/reasoner"
)

const (
	// localMargin is taken off a local player's clock, so that its answer is back in time.
	localMargin = 20 * time.Millisecond
	// endTimeout is how long a player gets to acknowledge the end.
	endTimeout = 5 * time.Second
	// probeTimeout is how long a player gets to say that it reads fractions.
	probeTimeout = 10 * time.Second
)

// seat calls one player, and survives its being late or panicking.
type seat struct {
	Seat
	protocol.Setup
	grace  time.Duration
	remote bool
	log    logrus.FieldLogger

	calls serial.Queue
	asked bool
	match atomic.Pointer[protocol.Match]
}

func newSeat(config Config, role int) *seat {
	s := &seat{Seat: config.Seats[role], grace: config.Grace,
		Setup: protocol.Setup{ID: config.ID, Rules: config.Rules, Role: role, StartClock: config.StartClock, PlayClock: config.PlayClock}}
	s.log = config.Log.WithFields(logrus.Fields{"match": s.ID, "player": s.Name})
	var address protocol.Remote
	if address, s.remote = s.Player.(protocol.Remote); s.remote {
		// PLAY names no role, so a server with two seats needs two ids.
		if slices.ContainsFunc(config.Seats[:role], func(other Seat) bool { return other.Player == address }) {
			s.ID = fmt.Sprintf("%s.%d", s.ID, role+1)
		}
	}
	return s
}

func (s *seat) current() protocol.Match {
	if match := s.match.Load(); match != nil {
		return *match
	}
	return nil
}

// settleClocks rounds a remote player's clocks up to whole seconds unless it reads
// fractions. It is then held to the clocks that it is told.
func (s *seat) settleClocks(ctx context.Context) {
	start, play := wholeSeconds(s.StartClock), wholeSeconds(s.PlayClock)
	if !s.remote || start == s.StartClock && play == s.PlayClock {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if info, err := s.Player.(protocol.Remote).Info(ctx); err != nil || !info.Fractions {
		s.StartClock, s.PlayClock = start, play
		s.log.Warn("the player may not read fractions, so its clocks are rounded up to whole seconds")
	}
}

func wholeSeconds(clock time.Duration) time.Duration {
	return (clock + time.Second - 1).Truncate(time.Second)
}

func (s *seat) start(ctx context.Context) (fault string, took time.Duration) {
	s.asked = true
	_, fault, took = s.ask(ctx, s.StartClock, func(ctx context.Context) (reasoner.Term, error) {
		match, err := s.Player.Start(ctx, s.Setup)
		s.match.Store(&match)
		return "", err
	})
	return fault, took
}

func (s *seat) play(ctx context.Context, last, legal []reasoner.Term) (move reasoner.Term, fault string, took time.Duration) {
	move, fault, took = s.ask(ctx, s.PlayClock, func(ctx context.Context) (reasoner.Term, error) {
		match := s.current()
		if match == nil {
			return "", errors.New("the player failed to start")
		}
		return match.Play(ctx, slices.Clone(last))
	})
	if fault == "" && !slices.Contains(legal, move) {
		fault = fmt.Sprintf("IL %.200s", move)
		s.log.WithField("move", fault[len("IL "):]).Warn("illegal move")
	}
	return move, fault, took
}

// ask makes one call on the clock.
func (s *seat) ask(ctx context.Context, clock time.Duration, call func(context.Context) (reasoner.Term, error)) (move reasoner.Term, fault string, took time.Duration) {
	began := time.Now()
	waiting, stopWaiting := s.within(ctx, clock+s.grace)
	defer stopWaiting()
	given := clock - min(localMargin, clock/10)
	if s.remote {
		given = clock + s.grace // it keeps its own margin
	}
	thinking, stopThinking := s.within(ctx, given)
	defer stopThinking()

	move, err := serial.Call(&s.calls, func() (reasoner.Term, error) { return call(thinking) }).Wait(waiting)
	took = time.Since(began)
	switch {
	case err == nil:
		return move, "", took
	case ctx.Err() != nil:
		return "", "CE", took
	case errors.Is(err, context.DeadlineExceeded):
		s.log.WithField("clock", clock.Seconds()).Warn("no reply in time")
		return "", "TO", took
	}
	s.log.WithError(err).Warn("the player failed")
	return "", "CE", took
}

func (s *seat) within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if s.Untimed {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

// end stops or aborts the match. A player that is still busy is told when it is done.
func (s *seat) end(ctx context.Context, last []reasoner.Term, aborted bool) {
	if !s.asked {
		return
	}
	waiting, cancel := context.WithTimeout(ctx, min(s.PlayClock+time.Second, endTimeout))
	defer cancel()
	_, err := serial.Do(&s.calls, func() error {
		ctx, cancel := context.WithTimeout(ctx, endTimeout)
		defer cancel()
		switch match := s.current(); {
		case match == nil:
			return nil
		case aborted:
			return match.Abort(ctx)
		default:
			return match.Stop(ctx, slices.Clone(last))
		}
	}).Wait(waiting)
	if err != nil {
		s.log.WithError(err).Debug("the player did not acknowledge the end")
	}
}
