package feature

import (
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/sample"
)

// These are shares of the samples in which a symmetry may fail. Rules often favour one role in a rare case, and a net gains from the rest.
const exactly, nearly = 0, 1.0 / 8

// A check tries guessed symmetries on the sampled steps, by playing their images.
type check struct {
	network *circuit.Network
	steps   []sample.Step
	batch   engine.Batch
	set     *Set
	// facts is how many inputs come before the derived ones.
	facts int
	// seen has the nodes of those that are true in some step.
	seen []int

	// These are of the steps as they were played: the legal moves of each role in each, and the goals of those that end.
	legal [][]engine.Move
	goals []int
	ends  int
	// derived says in which steps each derived input is true, and mapped in which of the last images that held.
	derived, mapped []column
}

func newCheck(d *designer, batch engine.Batch, set *Set) *check {
	c := &check{network: d.network, steps: d.steps, batch: batch, set: set, facts: len(d.facts)}
	for _, fact := range d.facts {
		if d.of(fact.wire).count() > 0 {
			c.seen = append(c.seen, fact.wire.Node())
		}
	}
	for steps := range slices.Chunk(c.steps, batch.Lanes()) {
		c.load(steps, func(s sample.Step) engine.State { return s.To })
		c.ends += len(batch.Ended(nil))
		for lane := range steps {
			for role := range c.network.Roles {
				c.goals = append(c.goals, batch.Goal(lane, role))
			}
		}
		c.load(steps, func(s sample.Step) engine.State { return s.From })
		c.derived = c.readDerived(c.derived, len(c.legal)/len(c.network.Roles))
		for lane := range steps {
			for role := range c.network.Roles {
				c.legal = append(c.legal, batch.Legal(lane, role, nil))
			}
		}
	}
	return c
}

func (c *check) load(steps []sample.Step, stateOf func(sample.Step) engine.State) {
	var states []engine.State
	for _, s := range steps {
		states = append(states, stateOf(s))
	}
	c.batch.Load(states)
}

// readDerived adds the states in the batch, which are those of the steps from first on.
func (c *check) readDerived(derived []column, first int) []column {
	if first == 0 {
		derived = make([]column, len(c.set.Names)-c.facts)
	}
	for inputs := range slices.Chunk(c.set.Read(c.batch, nil), max(len(c.set.Initial), 1)) {
		for input := range engine.State(inputs).Ones {
			if input >= c.facts {
				derived[input-c.facts][first/64] |= 1 << (first % 64)
			}
		}
		first++
	}
	return derived
}

// holds reports whether the images of the steps have the images of their legal moves, results
// and goals. It is given the new number of each role, and of each node that is a fact or a move.
func (c *check) holds(nodes, roles []int, tolerance float64) bool {
	mapState := func(state engine.State) engine.State {
		image := make(engine.State, len(state))
		for fact := range state.Ones {
			to := nodes[c.network.Facts[fact].Now.Node()] - c.network.Facts[0].Now.Node()
			image[to/64] |= 1 << (to % 64)
		}
		return image
	}
	mapMove := func(role int, move engine.Move) engine.Move {
		return engine.Move(nodes[c.network.Roles[role].Moves[move].Does.Node()] - c.network.Roles[roles[role]].Moves[0].Does.Node())
	}
	var want, got []engine.Move
	spareSteps, spareEnds := int(tolerance*float64(len(c.steps))), int(tolerance*float64(c.ends))
	for first := 0; first < len(c.steps); first += c.batch.Lanes() {
		steps := c.steps[first:min(first+c.batch.Lanes(), len(c.steps))]
		c.load(steps, func(s sample.Step) engine.State { return mapState(s.From) })
		joints, wrong := make([]engine.Move, len(steps)*len(roles)), make([]bool, len(steps))
		for lane, s := range steps {
			for role, to := range roles {
				want, got = want[:0], c.batch.Legal(lane, to, got[:0])
				for _, move := range c.legal[(first+lane)*len(roles)+role] {
					want = append(want, mapMove(role, move))
				}
				if slices.Sort(want); slices.Equal(got, want) {
					joints[lane*len(roles)+to] = mapMove(role, s.Joint[role])
				} else {
					wrong[lane] = true
				}
			}
		}
		c.mapped = c.readDerived(c.mapped, first)
		c.batch.Apply(joints)
		for lane, s := range steps {
			for role, to := range roles {
				wrong[lane] = wrong[lane] || s.Ends && c.batch.Goal(lane, to) != c.goals[(first+lane)*len(roles)+role]
			}
			if !wrong[lane] && c.batch.Terminal(lane) == s.Ends && slices.Equal(c.batch.State(lane, nil), mapState(s.To)) {
				continue
			}
			if spareSteps--; s.Ends {
				spareEnds--
			}
			if min(spareSteps, spareEnds) < 0 {
				return false
			}
		}
	}
	return true
}

// matchDerived is called when a symmetry holds, with a guess of what each derived input becomes, counted from first.
// Where the samples say otherwise it takes the input that fits best. It reports whether they then nearly all fit.
func (c *check) matchDerived(image []int, first int) bool {
	misses := func(from, to int) int { return c.derived[from].xor(c.mapped[to-first]).count() }
	var wrong, free []int
	spare := 0.0
	for from, to := range image {
		if spare += nearly * float64(c.derived[from].count()); misses(from, to) > 0 {
			wrong, free = append(wrong, from), append(free, to)
		}
	}
	for _, from := range wrong {
		best := max(slices.Index(free, image[from]), 0)
		for i, to := range free {
			if misses(from, to) < misses(from, free[best]) {
				best = i
			}
		}
		if spare -= float64(misses(from, free[best])); spare < 0 {
			return false
		}
		image[from] = free[best]
		free = slices.Delete(free, best, best+1)
	}
	return true
}
