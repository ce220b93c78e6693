// Package budget stops the stages of compiling when time or memory runs out.
//
// Memory is counted by those who take it, since the heap's own figures would
// include every other game and search in the process.
package budget

import (
	"context"
	"errors"
	"fmt"

	"throng/internal/engine"
)

// ErrMemory says that work needs more than its limit.
var ErrMemory = errors.New("it needs more memory than it may use")

// ErrSteps says that work has taken more steps than it was allowed.
var ErrSteps = errors.New("it shows no sign of ending")

// Limits bounds some work.
type Limits struct {
	Context context.Context
	// Memory is in bytes.
	Memory int64
}

// Impatient returns the limits for an attempt that has another way to fall back on.
func (l Limits) Impatient() Limits { return Limits{engine.WithPatience(l.Context, 0), l.Memory} }

// Meter counts work and bytes against limits. Its first failure sticks: every loop
// then ends at its next call to Work, and what was being built is garbage.
type Meter struct {
	ctx             context.Context
	left            int64
	work, nextCheck int
	// maxWork is 0 for no limit.
	maxWork int
	err     error
}

// checkEvery steps take a few milliseconds at most.
const checkEvery = 1 << 14

// Meter returns one that allows one of so many equal parts of the memory.
func (l Limits) Meter(parts int64) *Meter { return &Meter{ctx: l.Context, left: l.Memory / parts} }

// Work counts small steps, and reports whether to go on.
func (m *Meter) Work(steps int) bool {
	if m.work += steps; m.work >= m.nextCheck {
		m.check()
	}
	return m.err == nil
}

// Tick is Work for one step of upkeep, which Steps leaves out.
func (m *Meter) Tick() bool {
	m.nextCheck--
	return m.Work(0)
}

func (m *Meter) check() {
	if m.nextCheck = m.work + checkEvery; m.ctx.Err() != nil {
		m.Fail(context.Cause(m.ctx))
	} else if m.maxWork > 0 && m.work > m.maxWork && engine.OutOfPatience(m.ctx) {
		m.Fail(ErrSteps)
	}
}

// LimitSteps bounds the work in all, once the context is out of patience, or with 0 lifts the bound.
func (m *Meter) LimitSteps(steps int) { m.maxWork = steps }

// Steps returns the work so far.
func (m *Meter) Steps() int { return m.work }

// Take counts bytes, or gives them back if they are negative.
func (m *Meter) Take(bytes int) {
	if m.left -= int64(bytes); m.left < 0 {
		m.Fail(ErrMemory)
	}
}

// Fail stops the work, unless the error is nil or another came first.
func (m *Meter) Fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

// Locate adds to a failure, if there is one, where it happened.
func (m *Meter) Locate(place string) {
	if m.err != nil {
		m.err = fmt.Errorf("%w, %s", m.err, place)
	}
}

// Err says why the work was stopped, if it was.
func (m *Meter) Err() error { return m.err }

// Compare makes a long sort stop with the meter: all items then compare equal.
func Compare[T any](m *Meter, compare func(a, b T) int) func(a, b T) int {
	return func(a, b T) int {
		if !m.Work(1) {
			return 0
		}
		return compare(a, b)
	}
}
