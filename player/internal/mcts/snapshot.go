package mcts

import (
	"cmp"
	"slices"
	"time"

	"throng/internal/engine"
	"throng/player/internal/insight"
)

// maxLine bounds the best line, which may go round a cycle.
const maxLine = 40

// A view is a copy of the top of the tree. The search replaces it often, so
// that a move is ready whatever the workers are doing.
type view struct {
	summary insight.Snapshot // without Moves and Line
	mover   int
	choices [][]choice // by role, best first
	line    []hop
}

type choice struct {
	move engine.Move
	insight.Candidate
}

// A hop is a joint move, and how many steps it makes with the forced ones after it.
type hop struct {
	from  engine.State
	joint []engine.Move
	steps int
}

// Snapshot returns what the search lately thought of a role's moves, or if role
// is negative of the first role with a choice. It never waits for the search.
func (t *Tree) Snapshot(role int) insight.Snapshot {
	s := t.Verdict(role)
	v := t.view.Load()
	if v == nil {
		return s
	}
	for _, h := range v.line {
		s.Line = append(s.Line, insight.Line(t.engine, t.unskip(h))...)
	}
	return s
}

// Verdict is Snapshot without the line, and so without any use of the rules.
func (t *Tree) Verdict(role int) insight.Snapshot {
	v := t.view.Load()
	if v == nil {
		return insight.Snapshot{Role: max(role, 0), Backend: t.engine.Backend()}
	}
	if role < 0 {
		role = v.mover
	}
	s := v.summary
	s.Role, s.Values = role, slices.Clone(s.Values)
	for _, c := range v.choices[role] {
		c.Move = t.engine.Term(role, c.move)
		s.Moves = append(s.Moves, c.Candidate)
	}
	return s
}

// unskip returns a hop's joint move and the forced ones that the tree left out.
func (t *Tree) unskip(h hop) [][]engine.Move {
	joints := [][]engine.Move{h.joint}
	if h.steps <= 1 {
		return joints
	}
	batch := t.engine.NewBatch(0)
	batch.Load([]engine.State{h.from})
	for len(joints) < h.steps {
		batch.Apply(joints[len(joints)-1])
		var joint []engine.Move
		for role := range t.roles {
			joint = batch.Legal(0, role, joint)
		}
		if batch.Err() != nil || len(joint) != t.roles {
			break
		}
		joints = append(joints, joint)
	}
	return joints
}

// show replaces the view.
func (t *Tree) show() {
	root := t.node(t.root)
	v := &view{choices: make([][]choice, t.roles), summary: insight.Snapshot{
		Backend: t.engine.Backend(), Method: t.traits.Name, Proven: root.solved() && (len(t.players) <= 2 || root.exact()), Mixed: root.mover == mixed || root.draw == byChance,
		Leaves: t.leaves.Load(), Playouts: t.playouts.Load(), Seconds: (t.spent + time.Since(t.began)).Seconds(),
	}}
	t.lock(root)
	for role := range t.roles {
		v.summary.Values = append(v.summary.Values, percent(root.value(role)))
	}
	t.unlock(root)

	for n := root; n != nil && n.mover != ended && len(v.line) < maxLine; {
		var h hop
		var choices [][]choice
		h, choices, n = t.best(n)
		if len(v.line) == 0 {
			v.choices = choices
			v.mover = max(slices.IndexFunc(choices, func(c []choice) bool { return len(c) > 1 }), 0)
		}
		v.line = append(v.line, h)
	}
	t.view.Store(v)
}

func percent(value float32) float64 { return float64(int(float32(value*1e6)+0.5)) / 1e4 }

// best ranks every role's moves at a node, and follows the first of each.
func (t *Tree) best(n *node) (h hop, choices [][]choice, next *node) {
	var child ref
	if n.mover == mixed {
		choices, child, h.steps = t.rankMixed(n)
	} else {
		choices, child, h.steps = t.rankEdges(n)
	}
	if n.draw == beforeChance && child != 0 {
		var outcomes [][]choice
		outcomes, child, h.steps = t.rankEdges(t.node(child))
		choices[t.chance] = outcomes[t.chance]
	}
	for _, c := range choices {
		h.joint = append(h.joint, c[0].move)
	}
	if h.steps > 1 {
		h.from = slices.Clone(n.state())
	}
	if child != 0 {
		next = t.node(child)
	}
	return h, choices, next
}

// rankEdges puts the policy's best open move first, unless a proof promises more.
func (t *Tree) rankEdges(n *node) (choices [][]choice, child ref, steps int) {
	mover := int(n.mover)
	choices = make([][]choice, t.roles)
	t.lock(n)
	edges := slices.Clone(t.edges(n))
	// Below the root only the best is wanted, and no move that waits is.
	for i := 0; n == t.node(t.root) && i < len(n.waiting()); i++ {
		edges = append(edges, t.edgeFor(n, n.waiting()[i]))
	}
	for role := range choices {
		if role != t.chooser(n) {
			choices[role] = []choice{n.choice(role, engine.Move(n.seats()[role].only), n.visits, n.value(role))}
			choices[role][0].Probability = 1
		}
	}
	floor, _ := n.seats()[mover].getBounds()
	unknown := n.value(mover)
	t.unlock(n)
	if n.draw == byChance {
		for _, e := range edges {
			choices[t.chance] = append(choices[t.chance], choice{e.move, insight.Candidate{Visits: int64(e.visits), Probability: 1 / float64(len(edges))}})
		}
		return choices, edges[0].child, int(edges[0].steps)
	}

	open := func(e *edge) bool { return e.ceiling > floor && !e.solved() }
	merit := t.workers[0].policy.rank(mover, edges)
	byMerit := func(a, b *edge) int { return cmp.Compare(merit(b), merit(a)) }
	var leader *edge
	for i := range edges {
		e := &edges[i]
		if e.visits == 0 {
			e.mean = unknown
		}
		if open(e) && (leader == nil || byMerit(e, leader) < 0) {
			leader = new(*e) // sorting will move the edge
		}
	}
	const safe, hopeful, beaten = 0, 1, 2
	class := func(e *edge) int {
		switch {
		case e.floor == floor && (leader == nil || unit(floor) > leader.mean), e.solved() && (leader == nil || e.mean > leader.mean):
			return safe
		case open(e):
			return hopeful
		}
		return beaten
	}
	slices.SortStableFunc(edges, func(a, b edge) int {
		if class(&a) != class(&b) || class(&a) == hopeful {
			return cmp.Or(class(&a)-class(&b), byMerit(&a, &b))
		}
		return cmp.Or(cmp.Compare(b.mean, a.mean), cmp.Compare(b.floor, a.floor), t.compareProofs(&a, &b, mover), byMerit(&a, &b))
	})

	for _, e := range edges {
		c := insight.Candidate{Searched: e.visits > 0, Visits: int64(e.visits), Value: percent(e.mean), Floor: int(e.floor), Ceiling: int(e.ceiling)}
		if e.exact() || e.solved() && len(t.players) <= 2 {
			c.Proven, c.Distance = true, int(e.distance)
		}
		choices[mover] = append(choices[mover], choice{e.move, c})
	}
	choices[mover][0].Probability = 1
	return choices, edges[0].child, int(edges[0].steps)
}

// rankMixed orders each role's moves by the probability to play them with.
func (t *Tree) rankMixed(n *node) (choices [][]choice, child ref, steps int) {
	t.lock(n)
	defer t.unlock(n)
	var joint uint64
	for role, edges := range n.edgesByRole {
		weights := t.weigh(n, role, edges)
		best := slices.Index(weights, slices.Max(weights))
		joint = joint*uint64(len(edges)) + uint64(best)

		var ranked []choice
		var total float64
		for i, e := range edges {
			c := n.choice(role, e.move, e.visits, e.mean)
			c.Searched = c.Searched && role != t.chance
			if c.Probability = weights[i]; weights[best] == 0 {
				c.Probability = 1
			}
			if len(edges) > 1 && (!n.solved() || weights[i] == 0) {
				c.Floor, c.Ceiling, c.Proven, c.Distance = int(e.floor), int(e.ceiling), e.exact(), 0
			}
			if c.Proven {
				c.Value = float64(c.Floor)
			}
			total += c.Probability
			ranked = append(ranked, c)
		}
		for i := range ranked {
			ranked[i].Probability /= total
		}
		slices.SortStableFunc(ranked, func(a, b choice) int { return cmp.Compare(b.Probability, a.Probability) })
		choices = append(choices, ranked)
	}
	if r := *t.linkField(n, joint); r != 0 {
		child, steps = t.link(r).child, int(t.link(r).steps)
	}
	return choices, child, steps
}

// weigh returns a role's strategy at a locked mixed node, in any unit.
func (t *Tree) weigh(n *node, role int, edges []edge) []float64 {
	weights := make([]float64, len(edges))
	for i, e := range edges {
		switch {
		case role == t.chance:
		case n.solved(), n.hasCells() && !t.mixes(n):
			weights[i] = float64(e.guess)
		case t.mixes(n):
			return t.regrets.average(n, role, edges)
		default:
			weights[i] = float64(e.visits)
		}
	}
	return weights
}

// choice describes a move of which no more is proven than of its node.
func (n *node) choice(role int, move engine.Move, visits uint32, value float32) choice {
	floor, ceiling := n.seats()[role].getBounds()
	return choice{move, insight.Candidate{
		Searched: visits > 0 || n.solved(), Visits: int64(visits), Value: percent(value),
		Floor: int(floor), Ceiling: int(ceiling), Proven: floor == ceiling, Distance: max(int(n.proof.Load())-1, 0),
	}}
}
