package engine

import (
	"context"
	"time"
)

type patienceKey struct{}

// WithPatience lets compiling give up, once this much time has passed, on rules that
// show no sign of ending. Without it, compiling goes on until its time or memory is used up.
func WithPatience(ctx context.Context, patience time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, time.Now().Add(patience))
}

// OutOfPatience reports whether the time given to WithPatience has passed.
func OutOfPatience(ctx context.Context) bool {
	end, limited := ctx.Value(patienceKey{}).(time.Time)
	return limited && !time.Now().Before(end)
}
