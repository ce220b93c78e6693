package strategy

import (
	"slices"
	"sync/atomic"

	"throng/player/internal/neural"
)

// Knowledge keeps what has been learnt of one game from one match to the next.
type Knowledge interface {
	// Load returns the zero value if nothing is known.
	Load() Learnt
	// Save does not wait for the disk. It is given only nets that were trained from the initial state.
	Save(Learnt)
}

// Learnt is a net and its record.
type Learnt struct {
	neural.Weights
	// Strong says that it has beaten playouts, and so needs no trial.
	Strong bool
}

// recollection is what a thinker has to do with Knowledge.
type recollection struct {
	// learnt is what was stored, with the verdict of any later trial.
	learnt           Learnt
	asked, leftStart bool
	recognised       atomic.Bool
}

// recall asks once for what is stored, if this thinker may use a net.
func (t *gameThinker) recall() bool {
	if t.Knowledge != nil && t.trialAttempts > 0 && !t.asked {
		t.asked, t.learnt = true, t.Knowledge.Load()
		t.recognised.Store(t.learnt.Steps > 0)
	}
	return t.recognised.Load()
}

// remember offers a trainer's net for storing, unless it has been trained on only a part of the game.
func (t *gameThinker) remember(trainer *neural.Trainer) {
	if t.leftStart = t.leftStart || !slices.Equal(t.state, t.engine.Initial()); t.leftStart || t.Knowledge == nil {
		return
	}
	if steps, _ := trainer.Progress(); steps > 0 {
		t.Knowledge.Save(Learnt{trainer.Weights(), t.learnt.Strong})
	}
}
