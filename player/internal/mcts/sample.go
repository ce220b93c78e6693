package mcts

import "math"

// minSpread keeps the search exploring where all results have been alike.
const minSpread = 0.02

// sample values the lanes that descents have taken, and backs up the results.
func (w *worker) sample() error {
	if w.relay.batch != nil {
		return w.runRelay()
	} else if w.taken == 0 {
		return nil
	}
	w.listLeaves()
	w.batch.Load(w.states)
	if w.batch.Apply(w.joints); w.batch.Err() != nil {
		return w.batch.Err()
	}
	if err := w.evaluate(); err != nil {
		return err
	}
	w.recordAll()
	w.endSampling()
	w.considerRelay()
	return nil
}

// recordAll backs up w.pending, which has a group for each sampling descent.
func (w *worker) recordAll() {
	w.noteTotals()
	w.measureSpread()
	for i, d := range w.sampling {
		w.record(d, w.pending.Groups[i].First)
	}
}

func (w *worker) endSampling() {
	w.meanFan += float32((float32(w.taken)/float32(len(w.sampling)) - w.meanFan) / 8)
	w.sampling, w.taken = w.sampling[:0], 0
}

// listLeaves puts in w.states and w.joints what leads to the leaves.
func (w *worker) listLeaves() {
	w.pending.Reset(w.batch)
	w.states, w.joints, w.places = w.states[:0], w.joints[:0], w.places[:0]
	for _, d := range w.sampling {
		w.pending.Add(w.lastMover(d.at), d.lanes)
		if d.at.mover == mixed {
			d.first = len(w.places)
			w.listJoints(d.at, d.lanes)
		}
		for i := range d.lanes {
			if w.states = append(w.states, d.at.state()); d.at.mover != mixed {
				w.joints = w.appendJoint(w.joints, d.at, d.edges[i].move)
			}
		}
	}
	// Spare lanes cost nothing, so they repeat the others.
	w.pending.Copies = w.room() / w.taken
	for range w.pending.Copies - 1 {
		w.states, w.joints = append(w.states, w.states[:w.taken]...), append(w.joints, w.joints[:w.taken*w.roles]...)
	}
}

// noteTotals notes whether the teams' goals have a constant sum. A sum that is not whole comes of at least two.
func (w *worker) noteTotals() {
	const rounding = 100 * rounding
	first, second := w.teams.Captains()
	for values := w.pending.Values; len(values) > 0 && w.total.Load() != uneven; values = values[w.roles:] {
		sum := float64(values[first]) + float64(values[second])
		if total := float64(100 * sum); math.Abs(total-float64(w.total.Load())) > rounding {
			w.noteTotal(int32(total + rounding))
			w.noteTotal(int32(math.Ceil(total - rounding)))
		}
	}
}

func (w *worker) measureSpread() {
	leaves := float32(w.pending.Count)
	rate := min(leaves/256, 0.25)
	for role := range w.roles {
		var sum, squares float32
		for i := role; i < len(w.pending.Values); i += w.roles {
			off := w.pending.Values[i] - w.centre[role]
			sum, squares = sum+off, squares+float32(off*off)
		}
		variance := float32(w.spread[role] * w.spread[role])
		w.centre[role] += rate * sum / leaves
		w.spread[role] = max(sqrt(variance+float32(rate*(squares/leaves-variance))), minSpread)
	}
}

// record gives the values of a descent's leaves, from first on, to its edges, its node and its path.
func (w *worker) record(d *descent, first int) {
	n, results := d.at, w.pending.Values[first*w.roles:]
	w.lock(n)
	var sure *edge
	if w.tiesMatter() && n.mover != mixed {
		sure = w.bestSolved(n) // a win need not solve such a node, but it is what the mover will play
	}
	clear(w.sums)
	for lane := range d.lanes {
		values := results[lane*w.roles:][:w.roles]
		replaced := sure != nil && values[n.mover] <= sure.mean && w.atHand(sure)
		for role, value := range values {
			if replaced {
				value = w.node(sure.child).value(role)
			}
			w.sums[role] += float64(value)
		}
	}
	for i := range d.edges {
		d.edges[i].visits, d.edges[i].mean = 1, results[i*w.roles+int(n.mover)]
	}
	visits, g := w.credit(n, d.path, d.lanes), n.guess
	if n.mover == mixed && !n.solved() {
		w.valueMoves(n, w.places[d.first:][:d.lanes*w.roles], results)
	}
	w.unlock(n)
	w.backUp(d, d.lanes, visits, g)
}
