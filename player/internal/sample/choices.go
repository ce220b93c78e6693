package sample

import (
	"context"

	"throng/internal/engine"
)

// MostlyAtOnce reports whether, in the first steps of a random game, most of the players' choices are made beside another's.
func MostlyAtOnce(e engine.Engine) bool {
	const steps = 24
	batch, balance := e.NewBatch(0), 0
	for _, game := range Games(context.Background(), e, 1, steps) {
		for _, s := range game {
			batch.Load([]engine.State{s.From})
			choosers := 0
			for _, role := range engine.Players(e) {
				if len(batch.Legal(0, role, nil)) > 1 {
					choosers++
				}
			}
			if choosers > 1 {
				balance += choosers
			} else {
				balance -= choosers
			}
		}
	}
	return balance > 0
}
