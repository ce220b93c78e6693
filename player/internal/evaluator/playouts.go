package evaluator

import "throng/internal/engine"

// leafEffort is the instructions that a leaf's playouts may take, which is about
// what the tree spends on it. So cheap games get several, up to maxPlayouts.
const leafEffort, maxPlayouts = 2400, 8

// raggedShare is the mean length of playouts, as a share of the longest, below which a relay pays.
const raggedShare = 0.7

// Playouts values a leaf by the mean goals of random games from it.
type Playouts struct{}

func (Playouts) Traits() Traits { return Traits{Name: "playouts", Sampled: true} }

func (Playouts) NewFunc() func(*Leaves) {
	affordable := 0
	return func(l *Leaves) {
		repeat := max(affordable/l.Copies, 1)
		tally := l.Batch.Playout(engine.Run{Repeat: repeat, Decisive: true})
		if l.Batch.Err() != nil {
			return
		}
		if tally.Effort > 0 {
			affordable = int(min(leafEffort*tally.Playouts/tally.Effort, maxPlayouts))
			longest := tally.Capacity / int64(l.Batch.Lanes())
			l.Ragged = affordable <= 1 && repeat*l.Copies == 1 && float64(tally.Steps) < raggedShare*float64(longest*tally.Playouts)
		}
		l.Playouts, l.Faults = tally.Playouts, tally.Faults
		scale := 1 / float32(100*l.Copies*repeat)
		for leaf := range l.Count {
			for role := range tally.Goals {
				score := 0
				for c := range l.Copies {
					score += l.Batch.Score(leaf+c*l.Count, role)
				}
				l.Values = append(l.Values, float32(score)*scale)
			}
		}
	}
}
