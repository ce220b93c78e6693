package mcts

import "throng/internal/engine"

const (
	// leastSpread keeps the search exploring where all results have been alike.
	leastSpread = 0.02
	// leafEffort is the instructions that a leaf's playouts may take, which is about
	// what the tree spends on it. So cheap games get several, up to mostPlayouts.
	leafEffort, mostPlayouts = 2400, 8
)

// sample values the lanes that descents have taken, and backs up the results.
func (w *worker) sample() error {
	if w.taken == 0 {
		return nil
	}
	if err := w.playOut(); err != nil {
		return err
	}
	w.measureSpread()

	results := w.results
	for _, d := range w.sampling {
		w.record(d, results[:d.lanes*w.roles])
		results = results[d.lanes*w.roles:]
	}
	w.meanFan += (float32(w.taken)/float32(len(w.sampling)) - w.meanFan) / 8
	w.sampling, w.taken = w.sampling[:0], 0
	return nil
}

func (w *worker) playOut() error {
	w.states, w.joints = w.states[:0], w.joints[:0]
	for _, d := range w.sampling {
		for i := range d.lanes {
			w.states = append(w.states, d.at.state())
			if d.at.mover == mixed {
				w.joints = w.appendRandomJoint(w.joints, d.at)
			} else {
				w.joints = d.at.appendJoint(w.joints, d.edges[i].move)
			}
		}
	}
	// Spare lanes cost nothing, so they repeat the others.
	copies := w.lanes / w.taken
	for range copies - 1 {
		w.states, w.joints = append(w.states, w.states[:w.taken]...), append(w.joints, w.joints[:w.taken*w.roles]...)
	}
	w.batch.Load(w.states)
	w.batch.Apply(w.joints)
	repeat := max(w.affordable/copies, 1)
	tally := w.batch.Playout(engine.Run{Repeat: repeat, Decisive: true})
	if err := w.batch.Err(); err != nil {
		return err
	}
	w.noteFaults(tally.Faults)
	w.playouts.Add(tally.Playouts)
	if tally.Effort > 0 {
		w.affordable = int(min(leafEffort*tally.Playouts/tally.Effort, mostPlayouts))
	}
	w.readResults(copies, copies*repeat)
	return nil
}

// readResults fills w.results with each taken lane's mean goals, from 0 to 1,
// and notes whether the game is zero-sum.
func (w *worker) readResults(copies, playouts int) {
	scale := 1 / float32(100*playouts)
	w.results = w.results[:0]
	for lane := range w.taken {
		total := 0
		for role := range w.roles {
			score := 0
			for c := range copies {
				score += w.batch.Score(lane+c*w.taken, role)
			}
			w.results = append(w.results, float32(score)*scale)
			total += score
		}
		if seen := int(w.total.Load()); total != playouts*seen && seen != uneven {
			// A mean that is not whole comes of at least two totals.
			w.noteTotal(int32(total / playouts))
			w.noteTotal(int32((total + playouts - 1) / playouts))
		}
	}
}

func (w *worker) measureSpread() {
	rate := min(float32(w.taken)/256, 0.25)
	for role := range w.roles {
		var sum, squares float32
		for i := role; i < len(w.results); i += w.roles {
			off := w.results[i] - w.centre[role]
			sum, squares = sum+off, squares+off*off
		}
		variance := w.spread[role] * w.spread[role]
		w.centre[role] += rate * sum / float32(w.taken)
		w.spread[role] = max(sqrt(variance+rate*(squares/float32(w.taken)-variance)), leastSpread)
	}
}

// record gives a descent's lanes' results to its edges, its node and its path.
func (w *worker) record(d *descent, results []float32) {
	n := d.at
	clear(w.sums)
	for lane := range d.lanes {
		for role := range w.sums {
			w.sums[role] += float64(results[lane*w.roles+role])
		}
	}
	w.lock(n)
	for i := range d.edges {
		d.edges[i].visits, d.edges[i].mean = 1, results[i*w.roles+int(n.mover)]
	}
	visits, g := w.credit(n, d.lanes), n.guess
	w.unlock(n)
	w.backUp(d, d.lanes, visits, g)
}
