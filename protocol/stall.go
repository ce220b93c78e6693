package protocol

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	stallInterval = 25 * time.Millisecond
	// A stall fades by one part in stallMemory at each interval, so to half in 17 s.
	stallMemory = 1000
)

// stallMeter measures how long a busy machine, or the garbage collector, keeps
// this process from running. That widens the margin before a reply is lost.
type stallMeter struct{ recent atomic.Int64 }

func (m *stallMeter) run(ctx context.Context) {
	for ctx.Err() == nil {
		due := time.Now().Add(stallInterval)
		time.Sleep(stallInterval)
		m.note(time.Since(due))
	}
}

func (m *stallMeter) note(stall time.Duration) {
	// Anything much longer is a machine that was suspended.
	stall = min(stall, time.Second)
	m.recent.Store(int64(max(stall, m.worst()-m.worst()/stallMemory)))
}

// worst is the longest recent stall.
func (m *stallMeter) worst() time.Duration { return time.Duration(m.recent.Load()) }
