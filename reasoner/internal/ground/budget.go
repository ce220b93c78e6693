package ground

import (
	"context"
	"errors"
)

// maxRuleSize bounds a rule's conditions and variables, since planning its joins is cubic.
const maxRuleSize = 10_000

var (
	errLongRule = errors.New("a rule has too many conditions to be grounded")
	errOpenInit = errors.New("init rests on legal, next, goal or terminal, so the game cannot be grounded")
	errMemory   = errors.New("grounding needs more memory than it may use")
	errEndless  = errors.New("the rules can build ever larger terms, so the game cannot be grounded")
)

// budget stops grounding when time or memory runs out. The first failure sticks,
// and every loop then ends at its next tick.
type budget struct {
	ctx context.Context
	// left is in bytes. Borrowed bytes come back when a rule has been evaluated.
	left, borrowed int64
	// work counts small steps; the context is consulted when it passes nextCheck.
	work, nextCheck int
	err             error
}

func (b *budget) tick() bool {
	if b.work++; b.work > b.nextCheck {
		b.nextCheck = b.work + 1<<14
		if b.ctx.Err() != nil {
			b.fail(context.Cause(b.ctx))
		}
	}
	return b.err == nil
}

func (b *budget) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *budget) spend(bytes int) {
	if b.left -= int64(bytes); b.left < 0 {
		b.fail(errMemory)
	}
}

func (b *budget) borrow(bytes int) {
	b.borrowed += int64(bytes)
	b.spend(bytes)
}

func (b *budget) release() {
	b.left += b.borrowed
	b.borrowed = 0
}
