package protocol

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"throng/internal/serial"
)

func TestAPlayerThatWakesJustAfterTheServerIsHeard(t *testing.T) {
	for delay, heard := range map[time.Duration]bool{time.Millisecond: true, 10 * time.Millisecond: false} {
		synctest.Test(t, func(t *testing.T) {
			over, cancel := context.WithCancel(t.Context())
			cancel()
			turn := &turn{chosen: serial.Call(new(serial.Queue), func() (sentMove, error) {
				time.Sleep(delay)
				return sentMove{move: "noop"}, nil
			})}
			if sent, err := turn.awaitPlayer(t.Context(), over); (err == nil && sent.move == "noop") != heard {
				t.Errorf("after %v: got %q and %v", delay, sent.move, err)
			}
			<-turn.chosen.Done()
		})
	}
}
