package evaluator

// Blend values a leaf by the mean of an estimate and of playouts. Where players are not opposed, an estimate
// from self-play rests on habits that the others need not share, and a deep search of it only follows them further.
type Blend struct{ Estimate Evaluator }

func (Blend) Traits() Traits { return Traits{Name: "blend", Sampled: true} }

func (b Blend) NewFunc() func(*Leaves) {
	read, estimate, playOut := b.Estimate.Traits().Read, b.Estimate.NewFunc(), Playouts{}.NewFunc()
	var estimates []float32
	return func(l *Leaves) {
		l.ReadStates(read)
		estimate(l)
		estimates, l.Values = l.Values, estimates[:0]
		playOut(l)
		for i, value := range l.Values {
			l.Values[i] = (value + estimates[i]) / 2
		}
		l.Ragged = false
	}
}
