package neural

import "throng/player/internal/evaluator"

// Traits makes a Net an evaluator.Evaluator.
func (n *Net) Traits() evaluator.Traits {
	return evaluator.Traits{Name: "net", Opposed: n.opposed(), Read: n.inputs.Read}
}

// NewFunc returns a function that is good until the net learns more.
func (n *Net) NewFunc() func(*evaluator.Leaves) {
	var a accumulator
	return func(l *evaluator.Leaves) {
		a.reset(n)
		l.Values = append(l.Values, make([]float32, n.roles*l.Count)...)
		for _, g := range l.Groups {
			if g.Mover < 0 {
				g.Mover = n.several()
			}
			children := l.States(g)
			a.pivotOn(children)
			a.evaluate(l.Values[g.First*n.roles:], children, g.Mover)
		}
	}
}
