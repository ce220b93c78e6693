package mcts

import (
	"math"
	"math/bits"

	"throng/internal/engine"
)

// Where playouts are dear and differ in length, most lanes of a sample wait for its longest. In a relay
// a round ends sooner, and its unfinished playouts run on beside those of the next. A descent is backed
// up when the last of its own has ended, so long games count as much as short ones.

// minRelayRounds is the size of a tree, in rounds, that has room for several rounds' descents at once.
const minRelayRounds = 32

type relay struct {
	// batch is nil until the relay begins.
	batch engine.Relay
	// runners says whom each lane plays for. free has a bit for each that has no playout, and busy counts the rest.
	runners []runner
	free    []uint64
	busy    int
	idle    []*leg

	// Scratch space.
	states          []engine.State
	joints          []engine.Move
	starting, ended []int
}

// A leg is a descent whose leaves are being played out.
type leg struct {
	*descent
	places []int
	// scores has the sum of each leaf's playouts for each role. There are copies of those, and left in all have yet to end.
	scores       []int
	copies, left int
}

type runner struct {
	*leg
	leaf int
}

// room is how many lanes a round's descents may take.
func (w *worker) room() int { return w.lanes - w.relay.busy }

// considerRelay is called after a sample.
func (w *worker) considerRelay() {
	if batch, able := w.batch.(engine.Relay); able && w.pending.Ragged && w.leaves.Load() >= int64(minRelayRounds*w.lanes) {
		w.relay.begin(batch, w.roles)
	}
}

func (r *relay) begin(batch engine.Relay, roles int) {
	if lanes := batch.Lanes(); r.runners == nil {
		r.runners, r.free = make([]runner, lanes), make([]uint64, lanes/64)
		r.states, r.joints = make([]engine.State, lanes), make([]engine.Move, lanes*roles)
	}
	for i := range r.free {
		r.free[i] = math.MaxUint64
	}
	r.batch = batch
}

// take returns the first free lane, which is not before this one.
func (r *relay) take(from int) int {
	word := from / 64
	for r.free[word] == 0 {
		word++
	}
	lane := 64*word + bits.TrailingZeros64(r.free[word])
	r.free[word] &= r.free[word] - 1
	return lane
}

// runRelay starts the playouts that descents have asked for, and backs up those whose playouts have all ended.
func (w *worker) runRelay() error {
	r := &w.relay
	if r.starting = r.starting[:0]; w.taken > 0 {
		w.listLeaves()
		w.handOver()
		w.endSampling()
	}
	var tally engine.Tally
	r.ended, tally = r.batch.Relay(true, r.starting, r.ended[:0])
	if err := r.batch.Err(); err != nil {
		return err
	}
	w.noteFaults(tally.Faults)
	w.playouts.Add(tally.Playouts)

	w.pending.Reset(w.batch)
	w.places = w.places[:0]
	for _, lane := range r.ended {
		l := r.runners[lane]
		r.runners[lane], r.busy = runner{}, r.busy-1
		r.free[lane/64] |= 1 << (lane % 64)
		for role := range w.roles {
			l.scores[l.leaf*w.roles+role] += r.batch.Score(lane, role)
		}
		if l.left--; l.left == 0 {
			w.bringBack(l.leg)
		}
	}
	if len(w.sampling) > 0 {
		w.recordAll()
		w.sampling = w.sampling[:0]
	}
	return nil
}

// handOver loads the listed leaves into the free lanes.
func (w *worker) handOver() {
	r, roles, end := &w.relay, w.roles, 0
	for i := range r.joints {
		r.joints[i] = engine.NoMove
	}
	for i, d := range w.sampling {
		l, start := r.newLeg(d, w.pending.Copies, roles), end
		if d.at.mover == mixed {
			l.places = append(l.places, w.places[d.first:][:d.lanes*roles]...)
		}
		for c := range l.copies {
			joints := w.joints[(c*w.taken+w.pending.Groups[i].First)*roles:]
			for leaf := range d.lanes {
				lane := r.take(end)
				r.runners[lane], r.starting, end = runner{l, leaf}, append(r.starting, lane), lane+1
				for role := range roles {
					r.joints[lane*roles+role] = joints[leaf*roles+role]
				}
			}
		}
		// The busy lanes in between get the state too, since a run of one is the cheapest to load.
		for lane, state := start, d.at.state(); lane < end; lane++ {
			r.states[lane] = state
		}
	}
	r.busy += len(r.starting)
	r.batch.Load(r.states[:end])
	r.batch.Apply(r.joints)
}

func (r *relay) newLeg(d *descent, copies, roles int) (l *leg) {
	if last := len(r.idle) - 1; last >= 0 {
		l, r.idle = r.idle[last], r.idle[:last]
	} else {
		l = new(leg)
	}
	*l = leg{d, l.places[:0], append(l.scores[:0], make([]int, d.lanes*roles)...), copies, copies * d.lanes}
	return l
}

// bringBack lists a finished leg as if it had just been sampled.
func (w *worker) bringBack(l *leg) {
	if l.at.mover == mixed {
		l.first, w.places = len(w.places), append(w.places, l.places...)
	}
	w.pending.Add(w.lastMover(l.at), l.lanes)
	scale := 1 / float32(100*l.copies)
	for _, score := range l.scores {
		w.pending.Values = append(w.pending.Values, float32(score)*scale)
	}
	w.sampling, w.relay.idle = append(w.sampling, l.descent), append(w.relay.idle, l)
}

// endRelay finishes the playouts under way, unless the search has failed or is out of time.
func (w *worker) endRelay(err error) error {
	r := &w.relay
	if err == nil && r.busy > 0 {
		w.seen = 0
		err = w.runRelay()
		w.leaves.Add(int64(w.seen))
	}
	for lane, l := range r.runners {
		if r.runners[lane] = (runner{}); l.leg != nil {
			if l.left--; l.left == 0 {
				w.abandon(l.descent)
			}
		}
	}
	clear(r.states)
	r.batch, r.busy = nil, 0
	return err
}
