package manager_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"throng/internal/testkit/playertest"
	"throng/internal/testkit/testenv"
	"throng/protocol"
	"throng/protocol/manager"
)

func TestOnlyAPlayerThatIsGoneIsAbsent(t *testing.T) {
	type answer func(context.Context) (string, error)
	var (
		moves   answer = func(context.Context) (string, error) { return "(pick heads)", nil }
		illegal answer = func(context.Context) (string, error) { return "(pick edge)", nil }
		hangs   answer = func(ctx context.Context) (string, error) { <-ctx.Done(); return "", ctx.Err() }
		drops   answer = func(context.Context) (string, error) { return "", errors.New("EOF") }
		refuses answer = func(context.Context) (string, error) { return "", protocol.ErrUnreachable }
	)
	// A player behaves until its second PLAY. From then on it treats PLAY and INFO like this.
	for name, c := range map[string]struct {
		firstInfo, play, info answer
		absent                bool
	}{
		"illegal":               {moves, illegal, moves, false},
		"late":                  {moves, hangs, moves, false},
		"fails":                 {moves, drops, moves, false},
		"late and ignores INFO": {drops, hangs, drops, false},
		"killed":                {moves, drops, refuses, true},
		"frozen":                {moves, hangs, hangs, true},
		"restarted":             {moves, refuses, moves, true},
		"misses the roll":       {refuses, moves, moves, true},
	} {
		for _, absence := range []manager.Absence{manager.PlayOn, manager.NoResult, manager.Forfeit} {
			synctest.Test(t, func(t *testing.T) {
				plays := 0
				match := config(new(playertest.Player), protocol.Relay(func(ctx context.Context, message string) (string, error) {
					info := strings.Contains(message, "INFO")
					if strings.HasPrefix(message, "( PLAY") {
						plays++
					}
					switch {
					case info && plays == 0:
						return c.firstInfo(ctx)
					case info:
						return c.info(ctx)
					case plays < 2:
						return moves(ctx)
					}
					return c.play(ctx)
				}))
				match.Absence = absence
				h, err := manager.Play(t.Context(), match)
				ok := err == nil && h.Absent == nil && len(h.Steps) == 4
				if c.absent && absence == manager.NoResult {
					ok = errors.Is(err, protocol.ErrUnreachable) && h.Aborted && h.Goals == nil && slices.Equal(h.Absent, []int{1})
				} else if c.absent && absence == manager.Forfeit {
					ok = err == nil && slices.Equal(h.Goals, []int{100, 0}) && slices.Equal(h.Absent, []int{1})
				}
				if !ok {
					t.Errorf("%s, with policy %d: got %+v, %v", name, absence, h, err)
				}
				time.Sleep(time.Minute)
			})
		}
	}
}

func TestNobodyWinsIfAllAreAbsent(t *testing.T) {
	closed := "http://" + testenv.FreeAddress(t)
	match := config(protocol.Remote(closed), protocol.Remote(closed))
	match.Absence = manager.Forfeit
	if h, err := manager.Play(t.Context(), match); !errors.Is(err, protocol.ErrUnreachable) || h.Goals != nil {
		t.Errorf("got %+v, %v", h, err)
	}
}
