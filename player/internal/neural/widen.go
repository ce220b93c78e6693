package neural

// MaxWidth is the most hidden units of a Net.
const MaxWidth = 4 * slab

// wideningSteps says from how many steps of self-play a wider net is worth its time.
var wideningSteps = []struct {
	steps int64
	width int
}{{100_000_000, MaxWidth}, {15_000_000, 2 * slab}}

// Expect widens the net, as far as memory allows, for this many more steps of self-play.
// The new hidden units have no say at first, so its values stay as they are.
func (t *Trainer) Expect(steps int64) {
	for _, w := range wideningSteps {
		if t.Steps()+steps >= w.steps && t.net.width < w.width && w.width <= t.maxWidth {
			t.widen(w.width)
		}
	}
}

func (t *Trainer) widen(width int) {
	wide := newNet(t.net.shape, width, t.random)
	clear(wide.all[wide.headRow(0, 0)*width:])
	for r := range wide.rows() {
		copy(wide.row(r), t.net.row(r))
	}
	*t.net = *wide
	t.revision++
	t.handOut()
}
