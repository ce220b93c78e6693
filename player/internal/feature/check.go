package feature

import (
	"slices"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/player/internal/canonical"
	"throng/player/internal/sample"
)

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
	// A digest sums up in which steps a derived input is true. mapped has them for the last images that held.
	digests, mapped []uint64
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
		for lane := range steps {
			for role := range c.network.Roles {
				c.goals = append(c.goals, batch.Goal(lane, role))
			}
		}
		c.load(steps, func(s sample.Step) engine.State { return s.From })
		c.digests = c.digest(c.digests, len(c.legal)/len(c.network.Roles))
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

// digest adds the states in the batch, which are those of the steps from first on.
func (c *check) digest(digests []uint64, first int) []uint64 {
	if first == 0 {
		digests = make([]uint64, len(c.set.Names)-c.facts)
	}
	for inputs := range slices.Chunk(c.set.Read(c.batch, nil), max(len(c.set.Initial), 1)) {
		first++
		for input := range engine.State(inputs).Ones {
			if input >= c.facts {
				digests[input-c.facts] += canonical.Mix(uint64(first), 1)
			}
		}
	}
	return digests
}

// holds reports whether the images of the steps have the images of their legal moves, results
// and goals. It is given the new number of each role, and of each node that is a fact or a move.
func (c *check) holds(nodes, roles []int) bool {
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
	for first := 0; first < len(c.steps); first += c.batch.Lanes() {
		steps := c.steps[first:min(first+c.batch.Lanes(), len(c.steps))]
		c.load(steps, func(s sample.Step) engine.State { return mapState(s.From) })
		joints := make([]engine.Move, len(steps)*len(roles))
		for lane, s := range steps {
			for role, to := range roles {
				want, got = want[:0], c.batch.Legal(lane, to, got[:0])
				for _, move := range c.legal[(first+lane)*len(roles)+role] {
					want = append(want, mapMove(role, move))
				}
				if slices.Sort(want); !slices.Equal(got, want) {
					return false
				}
				joints[lane*len(roles)+to] = mapMove(role, s.Joint[role])
			}
		}
		c.mapped = c.digest(c.mapped, first)
		c.batch.Apply(joints)
		for lane, s := range steps {
			if c.batch.Terminal(lane) != s.Ends || !slices.Equal(c.batch.State(lane, nil), mapState(s.To)) {
				return false
			}
			for role, to := range roles {
				if s.Ends && c.batch.Goal(lane, to) != c.goals[(first+lane)*len(roles)+role] {
					return false
				}
			}
		}
	}
	return true
}

// matchDerived is called when a symmetry holds, with a guess of what each derived input becomes, counted from
// first. Where the samples say otherwise it takes another input that fits, and reports false if there is none.
func (c *check) matchDerived(image []int, first int) bool {
	var wrong []int
	free := map[uint64][]int{}
	for from, to := range image {
		if digest := c.mapped[to-first]; digest != c.digests[from] {
			wrong, free[digest] = append(wrong, from), append(free[digest], to)
		}
	}
	for _, from := range wrong {
		fitting := free[c.digests[from]]
		if len(fitting) == 0 {
			return false
		}
		image[from], free[c.digests[from]] = fitting[0], fitting[1:]
	}
	return true
}
