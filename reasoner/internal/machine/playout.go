package machine

import (
	"context"
	"math"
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

// playouts is a batch's bookkeeping for one call of Playout, Sample or Relay.
type playouts struct {
	// inPhase[k] marks the lanes whose loaded state is in phase k.
	inPhase []mask
	turns   []lanes.Turn
	// waiting lanes have a playout to start, and unscored ones have started one.
	waiting, unscored mask
	ages              ages
	// ply and phase are those of the next step.
	ply, phase int
	// left counts the playouts that each lane has yet to finish.
	left countdown
	// earned counts, for each goal plane, the playouts of each lane that set it. Sample needs only earnedInAll.
	earned      []counter
	earnedInAll []int64
	scores      []int32
	// faulty has a mask for each bit of engine.Fault.
	faulty [8]mask
	tally  engine.Tally
	lines
}

func newPlayouts(count int, g *kernel.Game) playouts {
	p := playouts{
		inPhase: make([]mask, len(g.Phases)), turns: make([]lanes.Turn, len(g.Phases)), scores: make([]int32, count*len(g.Roles)),
		tally: engine.Tally{Goals: make([]int64, len(g.Roles))},
	}
	for _, role := range g.Roles {
		p.earned = append(p.earned, make([]counter, len(role.Worth))...)
	}
	p.earnedInAll = make([]int64, len(p.earned))
	return p
}

// request is what one call asks for.
type request struct {
	*policy
	starting mask
	// affordable is the steps that finished lanes may lose before they are scored. With relays set the call ends then.
	affordable int
	relays     bool
	repeat     int
	lines      bool
	// If until is set, lanes restart up to then, and only the tally is kept.
	until time.Time
}

func (b *batch) Playout(run engine.Run) engine.Tally {
	r := request{policy: b.policyFor(run.Decisive), repeat: max(run.Repeat, 1), lines: run.Lines}
	if run.Lines {
		r.repeat = 1
	}
	return b.playAll(&r)
}

func (b *batch) Sample(d time.Duration) engine.Tally {
	return b.playAll(&request{policy: b.uniform, until: time.Now().Add(d)})
}

func (b *batch) policyFor(decisive bool) *policy {
	if p := b.decisive.Load(); decisive && p != nil {
		return p
	}
	return b.uniform
}

// playAll starts afresh in every used lane.
func (b *batch) playAll(r *request) engine.Tally {
	if r.starting, r.affordable = b.used, math.MaxInt/2; r.repeat != 1 {
		r.affordable = b.lostSteps(r.policy, b.restart.Instructions)
	}
	b.stop()
	return b.play(r)
}

// lostSteps is how many steps of single lanes cost as much as scoring and some more instructions.
func (b *batch) lostSteps(p *policy, instructions int) int {
	return (b.score.Instructions + collectOverhead + instructions) * b.Lanes() / (p.stepCost + stepOverhead)
}

// stop drops any playouts that are under way.
func (b *batch) stop() {
	clear(b.plane(b.game.Running))
	b.unscored, b.ply = mask{}, 0
	b.ages.reset()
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

func (b *batch) play(r *request) engine.Tally {
	b.begin(r)
	ply, phase, restarting, affordable := b.ply, b.phase, r.repeat != 1, r.affordable
	s := lanes.Stride{Turn: &b.turns[phase], Started: b.unscored.count(), Credit: affordable}
	for waiting, nextCheck := r.starting.count(), 0; s.Started+waiting > 0; {
		if ply >= nextCheck {
			if nextCheck = ply + 1 + checkEvery/(r.stepCost+stepOverhead); b.ctx.Err() != nil {
				b.err, b.unscored = context.Cause(b.ctx), mask{}
				break
			}
			if !r.until.IsZero() && !time.Now().Before(r.until) {
				restarting, affordable, s.Credit = false, math.MaxInt/2, math.MaxInt/2
			}
		}
		if waiting > 0 && s.Turn.MayStop {
			joined := b.start(r, phase, ply)
			s.Started, waiting = s.Started+joined, waiting-joined
		}
		turns := min(nextCheck, b.ages.firstDue()) - ply
		if waiting > 0 || r.lines {
			turns = min(turns, 1)
		}
		if r.lines && r.steps[phase].MarksHaveFacts {
			b.remember()
		}
		if s.Turns = max(turns, 1); turns > 0 {
			s.Run(b.memory, b.game.Running)
		} else {
			b.stepAndCutOff(&s, ply)
		}
		taken := max(turns, 1) - s.Turns
		if r.lines && s.Busy > 0 {
			b.record(r.steps[phase].Choices)
		}
		ply, phase = ply+taken, int(uint32(phase+taken)%uint32(len(b.turns)))
		if s.Busy == 0 && s.Started > 0 || s.Spent() {
			finished, again := b.collect(r, restarting)
			s.Started, s.Credit, waiting = s.Started-finished, affordable, waiting+again
			if r.relays && waiting == 0 {
				break
			}
		}
	}
	b.tally.Steps, b.tally.Capacity = int64(s.Sum), int64((ply-b.ply)*b.Lanes())
	b.ply, b.phase = ply, phase
	for w, word := range b.plane(b.game.Unfinished) {
		b.noteFault(engine.NoLegalMove, w, word)
	}
	for role, layout := range b.game.Roles {
		for i, worth := range layout.Worth {
			plane := int(layout.Goal-b.game.Goals) + i
			b.tally.Goals[role] += b.earned[plane].addTo(b.scores[role*b.Lanes():], worth) + int64(worth)*b.earnedInAll[plane]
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

// begin resets the bookkeeping. Unless playouts are under way, it sets the phase to that of the first lane.
func (b *batch) begin(r *request) {
	b.reserve(r.planes())
	clear(b.plane(b.game.Unfinished))
	clear(b.scores)
	clear(b.tally.Goals)
	b.left.reset(max(r.repeat, 1))
	clear(b.earnedInAll)
	for i := range b.earned {
		b.earned[i].reset()
	}
	b.tally, b.faulty, b.known.goals = engine.Tally{Goals: b.tally.Goals}, [8]mask{}, false
	b.lines.reset()
	b.waiting = r.starting
	b.ages.admit(&r.starting)

	// The last phase takes whatever is left, which includes the meaningless states of misused lanes.
	rest := r.starting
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
		if b.inPhase[k] = in; in[0]&1 == 1 && !b.underWay() {
			b.phase = k
		}
		b.turns[k] = lanes.Turn{Program: r.programs[k].Program, Next: &b.turns[(k+1)%len(b.turns)], MayStop: in != mask{}}
		if r.steps[k].Guarded {
			// Lanes that start together skip the same blocks, which is worth some waiting.
			b.turns[k].Allowance = b.Lanes() / 4
		}
	}
}

// start begins a playout in the waiting lanes of this phase, and counts them.
func (b *batch) start(r *request, phase, ply int) (count int) {
	var joining mask
	starting := b.plane(b.game.Starting)
	for w, word := range b.inPhase[phase][:len(starting)] {
		word &= b.waiting[w]
		joining[w], starting[w], b.waiting[w], b.unscored[w] = word, word, b.waiting[w]&^word, b.unscored[w]|word
		count += bits.OnesCount64(word)
	}
	if count == 0 {
		return 0
	}
	if r.spoilt != nil && r.repeat == 1 && !r.relays {
		b.startOnce(r.policy, &joining, ply)
	} else {
		b.restart.Run(b.memory)
	}
	b.ages.add(ply, &joining)
	return count
}

// stepAndCutOff takes a step in which the playouts of the greatest length end.
func (b *batch) stepAndCutOff(s *lanes.Stride, ply int) {
	due := b.ages.takeDue(ply)
	halting, unfinished := b.plane(b.game.Halting), b.plane(b.game.Unfinished)
	for w, word := range unfinished {
		b.noteFault(engine.NoLegalMove, w, word)
		halting[w], unfinished[w] = due[w], 0
	}
	s.Run(b.memory, b.game.Running)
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

// collect scores the finished playouts. It counts them, and the lanes that are to play again.
func (b *batch) collect(r *request, restarting bool) (count, again int) {
	b.score.Run(b.memory)
	var all mask
	finished, perLane := all[:b.words], r.until.IsZero()
	faulty, faults := uint64(0), b.plane(b.game.AnyGoalFault)[:len(finished)]
	for w, running := range b.plane(b.game.Running)[:len(finished)] {
		finished[w], b.unscored[w] = b.unscored[w]&^running, running
		faulty, count = faulty|faults[w]&finished[w], count+bits.OnesCount64(finished[w])
	}
	b.tally.Playouts += int64(count)
	if faulty != 0 {
		for i, kind := range kernel.FaultKinds {
			for w, word := range b.plane(b.game.GoalFaults + lanes.Plane(i)) {
				b.noteFault(kind, w, word&finished[w])
			}
		}
	}
	goals := b.planeRun(b.game.Goals, len(b.earned))
	if perLane {
		for i := range b.earned {
			b.earned[i].add(goals[i*b.words:], finished)
		}
	} else {
		countEach(b.earnedInAll, goals, finished)
	}
	if !restarting {
		return count, 0
	}
	if again = count; perLane {
		for w, last := range b.left.mark(finished) {
			if last != 0 {
				all[w], again = all[w]&^last, again-bits.OnesCount64(last)
			}
		}
	}
	for w, word := range finished {
		b.waiting[w] |= word
	}
	return count, again
}
