package hidden

import (
	"context"
	"math"
	"slices"

	"throng/internal/engine"
)

// tree is a search over one role's information sets, as in POMCP (Silver and Veness, 2010).
// Each playout starts in a state drawn from the belief, and the other roles follow their
// policies. The role must play alike where it has seen the same, so what it learns has value.
type tree struct {
	role  int
	root  *node
	nodes map[uint64]*node // by the hash of the role's recall
	room  int64
	// goals sums each role's over the playouts.
	goals    []float64
	playouts int
}

type node struct {
	arms []arm
	tally
}

type arm struct {
	move engine.Move
	// policy is the probability that the role's policy gives it.
	policy float32
	tally
}

// A tally counts a playout as started at once, which spreads the lanes over the moves.
type tally struct {
	started, finished int32
	sum               float64
}

func (t *tally) finish(goal float32) { t.finished, t.sum = t.finished+1, t.sum+float64(goal) }

// mean counts a guess as one more playout.
func (t *tally) mean(guess float32) float32 { return (float32(t.sum) + guess) / float32(t.finished+1) }

const (
	// exploration is PUCT's constant, in units of the spread of the goals. The root explores
	// more, since a mixed strategy needs the value of every fair move.
	exploration, rootExploration = 2, 8
	// uniformPart is added to the policy, spread over all moves.
	uniformPart = 0.2
	// growAfter is how many playouts must take a move before the tree grows below it.
	growAfter           = 16
	nodeBytes, armBytes = 96, 32
)

func newNode(c *choice) *node {
	n := &node{arms: make([]arm, len(c.legal))}
	for i, move := range c.legal {
		n.arms[i] = arm{move: move, policy: c.probabilities[i]}
	}
	return n
}

// plant starts a worker's tree at the role's choice.
func (w *worker) plant(role int, c *choice) {
	w.tree = tree{role: role, root: newNode(c), nodes: map[uint64]*node{}, room: w.memory, goals: make([]float64, w.roles)}
}

// search adds a playout in each lane to the worker's tree.
func (w *worker) search(ctx context.Context, b *belief) error {
	type visit struct {
		lane int
		*node
		*arm
	}
	var visits []visit
	t, own := &w.tree, w.learners[w.tree.role]
	w.starts = b.sample(w.starts[:0], w.width, w.random)
	// last holds each lane's latest move in the tree, until it leaves.
	last, left := make([]*arm, w.width), make([]bool, w.width)
	others := make([][]*policy, w.width)
	for lane, p := range w.starts {
		if others[lane] = w.policies; w.random.Float32() < p.naive {
			others[lane] = w.naive
		}
	}
	err := w.play(ctx, func(lane, role int) engine.Move {
		if role != t.role {
			return w.imitate(others[lane][role], lane, role)
		}
		if !left[lane] {
			if n, reach := w.reach(lane, last[lane]); n != nil {
				// The move can be illegal only in a game that keeps a role's legal moves from it.
				if a := n.choose(own.mean, reach*own.spread); slices.Contains(w.choice.legal, a.move) {
					n.started, a.started = n.started+1, a.started+1
					visits, last[lane] = append(visits, visit{lane, n, a}), a
					return a.move
				}
			}
			left[lane] = true
		}
		c := w.weigh(w.policies[role], lane, role)
		return c.legal[c.draw(w.random)]
	})
	if err != nil {
		return err
	}
	for _, v := range visits {
		goal := w.goals[v.lane*w.roles+t.role]
		v.node.finish(goal)
		v.arm.finish(goal)
	}
	for i, goal := range w.goals {
		t.goals[i%w.roles] += float64(goal)
	}
	t.playouts += w.width
	return nil
}

// reach finds or makes the node that a lane has come to, and says how much to explore there.
func (w *worker) reach(lane int, after *arm) (*node, float32) {
	t := &w.tree
	hash := w.recalls[lane*w.roles+t.role].hash
	if hash == w.starts[lane].recalls[t.role].hash {
		return t.root, rootExploration
	}
	n := t.nodes[hash]
	if n == nil && t.room > 0 && (after == nil || after.finished >= growAfter) {
		n = newNode(w.weigh(w.policies[t.role], lane, t.role))
		t.nodes[hash], t.room = n, t.room-int64(nodeBytes+armBytes*len(n.arms))
	}
	return n, exploration
}

// choose is PUCT. An untried move is taken to be as good as the node.
func (n *node) choose(guess, exploration float32) (best *arm) {
	guess, exploration = n.mean(guess), exploration*sqrt(float32(n.started+1))
	bestScore, uniform := float32(-1), uniformPart/float32(len(n.arms))
	for i := range n.arms {
		a := &n.arms[i]
		if score := a.mean(guess) + exploration*(a.policy+uniform)/float32(a.started+1); score > bestScore {
			best, bestScore = a, score
		}
	}
	return best
}

// temperature is the gain, in units of the spread of the goals, that makes a move e times as likely.
const temperature = 0.1

// strategy moves the policy's probabilities towards the better moves, as one step of mirror descent would
// (Sokota and others, 2023). Always to play the best would be read and punished, unless the role is alone.
func (n *node) strategy(mean, spread float32, alone bool) []float64 {
	moves := float32(len(n.arms))
	// Few playouts move them less.
	scale := temperature + sqrt(moves/float32(n.finished+1))/2
	if alone {
		scale = 1e-6
	}
	weights := make([]float64, len(n.arms))
	for i, a := range n.arms {
		lowerBound := a.mean(mean)/spread - 1/sqrt(float32(a.finished+1))
		// The floor lets the search overrule a policy that is sure and wrong.
		weights[i] = math.Log(float64(a.policy+0.01/moves)) + float64(lowerBound/scale)
	}
	highest, total := slices.Max(weights), 0.0
	for i := range weights {
		weights[i] = math.Exp(weights[i] - highest)
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

// add counts the playouts of another worker's root as well.
func (n *node) add(other *node) {
	n.finished += other.finished
	for i, a := range other.arms {
		n.arms[i].finished += a.finished
		n.arms[i].sum += a.sum
	}
}
