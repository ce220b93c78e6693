package machine

import (
	"context"
	"math/bits"
	"time"

	"throng/internal/engine"
	"throng/reasoner/internal/kernel"
	"throng/reasoner/internal/lanes"
)

// All lanes take the same phase's step together. A lane joins when the phase of
// its own state comes round, and once its game is over it stands still. Scoring
// and restarting cost as much for one lane as for all, so they wait until the
// steps that the finished lanes have lost would have paid for them.

// playouts is a batch's bookkeeping for one call of Playout or Sample.
type playouts struct {
	// inPhase[k] marks the lanes whose loaded state is in phase k.
	inPhase []mask
	// waiting lanes have a playout to start, and unscored ones have started one.
	waiting, unscored mask
	ages              ages
	// left counts the playouts that each lane has yet to finish.
	left countdown
	// earned counts, for each role and each of its goal planes, the playouts that set it.
	earned [][]counter
	scores []int32
	// faulty has a mask for each bit of engine.Fault.
	faulty [8]mask
	tally  engine.Tally
	lines
}

func newPlayouts(lanes int, g *kernel.Game) playouts {
	p := playouts{
		inPhase: make([]mask, len(g.Phases)), scores: make([]int32, lanes*len(g.Roles)),
		tally: engine.Tally{Goals: make([]int64, len(g.Roles))},
	}
	for _, role := range g.Roles {
		p.earned = append(p.earned, make([]counter, len(role.Worth)))
	}
	return p
}

// request is what one call asks for.
type request struct {
	*policy
	repeat int
	lines  bool
	// If until is set, lanes restart up to then, and only the tally is kept.
	until time.Time
}

func (b *batch) Playout(run engine.Run) engine.Tally {
	r := request{policy: b.uniform, repeat: max(run.Repeat, 1), lines: run.Lines}
	if p := b.decisive.Load(); run.Decisive && p != nil {
		r.policy = p
	}
	if run.Lines {
		r.repeat = 1
	}
	return b.play(r)
}

func (b *batch) Sample(d time.Duration) engine.Tally {
	return b.play(request{policy: b.uniform, until: time.Now().Add(d)})
}

func (b *batch) Score(lane, role int) int { return int(b.scores[role*b.Lanes()+lane]) }

func (b *batch) Faults(lane int) (faults engine.Fault) {
	for i := range b.faulty {
		if hasBit(b.faulty[i][:], lane) {
			faults |= 1 << i
		}
	}
	return faults
}

// checkEvery is the number of instructions between looks at the clock and the context.
const checkEvery = 1 << 18

func (b *batch) play(r request) engine.Tally {
	phase := b.begin(r)
	running, restarting := b.plane(b.game.Running), r.repeat != 1
	// lost counts the steps that finished lanes have stood still for.
	lost, affordable := 0, (b.score.Instructions+b.restart.Instructions+collectOverhead)*b.Lanes()/(r.stepCost+stepOverhead)
	started, waiting, untilCheck, patience := 0, b.loaded, 0, 0
	for ply := 0; started+waiting > 0; ply++ {
		if untilCheck -= r.stepCost + stepOverhead; untilCheck < 0 {
			if untilCheck = checkEvery; b.ctx.Err() != nil {
				b.err = context.Cause(b.ctx)
				break
			}
			restarting = restarting && (r.until.IsZero() || time.Now().Before(r.until))
		}
		if waiting > 0 {
			joined := b.start(phase, ply)
			started, waiting = started+joined, waiting-joined
		}
		if b.ages.mayBeDue(ply) {
			b.stepAndCutOff(r.programs[phase], ply)
		} else {
			r.programs[phase].Run(b.memory)
		}
		moved := countOnes(running)
		b.tally.Steps += int64(moved)
		b.tally.Capacity += int64(b.Lanes())
		if r.lines && moved > 0 {
			b.record(r.choices[phase])
		}
		if phase++; phase == len(b.inPhase) {
			phase = 0
		}
		lost += started - moved
		if r.guarded[phase] {
			// Lanes that start together skip the same blocks, which is worth some waiting.
			patience += b.Lanes() / 4
		}
		if moved == 0 && started > 0 || restarting && lost > affordable+patience && b.inPhase[phase] != (mask{}) {
			waiting += b.collect(&r, restarting)
			started, lost, patience = countOnes(running), 0, 0
		}
	}
	for w, word := range b.plane(b.game.Unfinished) {
		b.noteFault(engine.NoLegalMove, w, word)
	}
	for role, planes := range b.earned {
		for i, earned := range planes {
			b.tally.Goals[role] += earned.addTo(b.scores[role*b.Lanes():], b.game.Roles[role].Worth[i])
		}
	}
	b.tally.Effort = b.tally.Capacity / int64(b.Lanes()) * int64(r.stepCost+stepOverhead)
	if b.backend == lanes.Portable {
		b.tally.Effort *= interpreterOverhead
	}
	return b.tally
}

// What the Go code round a step and in collect costs, in instructions of a kernel.
const stepOverhead, collectOverhead = 100, 400

// interpreterOverhead is what the portable back end spends on one of those.
const interpreterOverhead = 24

// begin resets the bookkeeping and returns the phase to start in.
func (b *batch) begin(r request) (phase int) {
	b.reserve(r.planes())
	clear(b.plane(b.game.Running))
	clear(b.plane(b.game.Unfinished))
	clear(b.scores)
	clear(b.tally.Goals)
	b.left.reset(max(r.repeat, 1))
	for _, planes := range b.earned {
		for i := range planes {
			planes[i].reset()
		}
	}
	b.tally, b.faulty, b.known.goals = engine.Tally{Goals: b.tally.Goals}, [8]mask{}, false
	b.ages.reset(b.used)
	b.lines.reset()
	b.waiting, b.unscored = b.used, mask{}

	// The last phase takes whatever is left, which includes the meaningless states of misused lanes.
	rest := b.used
	for k := range b.inPhase {
		in := rest
		if k < len(b.inPhase)-1 {
			for _, fact := range b.game.Clock {
				for w, word := range b.plane(b.game.State + lanes.Plane(fact)) {
					if !b.game.Phases[k].Can(b.game.Net.Facts[fact].Now) {
						word = ^word
					}
					in[w] &= word
				}
			}
		}
		for w := range rest {
			rest[w] &^= in[w]
		}
		if b.inPhase[k] = in; in[0]&1 == 1 {
			phase = k
		}
	}
	return phase
}

// start begins a playout in the waiting lanes of this phase, and counts them.
func (b *batch) start(phase, ply int) (count int) {
	joining, inPhase := b.plane(b.game.Starting), &b.inPhase[phase]
	for w := range joining {
		joining[w] = b.waiting[w] & inPhase[w]
		b.waiting[w] &^= joining[w]
		b.unscored[w] |= joining[w]
	}
	if count = countOnes(joining); count > 0 {
		b.ages.add(ply, joining)
		b.restart.Run(b.memory)
	}
	return count
}

// stepAndCutOff takes a step in which the playouts of the greatest length end.
func (b *batch) stepAndCutOff(step program, ply int) {
	due := b.ages.takeDue(ply)
	halting, unfinished := b.plane(b.game.Halting), b.plane(b.game.Unfinished)
	for w, word := range unfinished {
		b.noteFault(engine.NoLegalMove, w, word)
		halting[w], unfinished[w] = due[w], 0
	}
	step.Run(b.memory)
	for w, word := range unfinished {
		b.noteFault(engine.CutOff, w, word&due[w])
		halting[w], unfinished[w] = 0, word&^due[w]
	}
}

func (b *batch) noteFault(kind engine.Fault, word int, lanes uint64) {
	if lanes != 0 {
		b.faulty[bits.TrailingZeros8(uint8(kind))][word] |= lanes
		b.tally.Faults |= kind
	}
}

// collect scores the finished playouts, and counts the lanes that are to play again.
func (b *batch) collect(r *request, restarting bool) (again int) {
	b.score.Run(b.memory)
	var all mask
	finished, perLane := all[:b.words], r.until.IsZero()
	for w, running := range b.plane(b.game.Running)[:len(finished)] {
		finished[w], b.unscored[w] = b.unscored[w]&^running, running
	}
	again = countOnes(finished)
	b.tally.Playouts += int64(again)
	if countCommon(b.plane(b.game.AnyGoalFault), finished) > 0 {
		for i, kind := range kernel.FaultKinds {
			for w, word := range b.plane(b.game.GoalFaults + lanes.Plane(i)) {
				b.noteFault(kind, w, word&finished[w])
			}
		}
	}
	for role := range b.game.Roles {
		layout := &b.game.Roles[role]
		for i, worth := range layout.Worth {
			earned := b.plane(layout.Goal + lanes.Plane(i))
			if perLane {
				b.earned[role][i].add(earned, finished)
			} else {
				b.tally.Goals[role] += int64(worth * countCommon(earned, finished))
			}
		}
	}
	if !restarting {
		return 0
	}
	if perLane {
		for w, last := range b.left.mark(finished) {
			if last != 0 {
				all[w], again = all[w]&^last, again-bits.OnesCount64(last)
			}
		}
	}
	for w, word := range finished {
		b.waiting[w] |= word
	}
	return again
}
