package mcts

import (
	"cmp"
	"math"
	"slices"
)

// At a root where several roles choose at once, each draws its move by regret matching
// (Lanctot, Lisý and Winands, 2013), and the strategy to play is its average over the
// search. With two opposed roles that tends to the equilibrium.

// minExploration is the share of draws that stay uniform for ever.
const minExploration = 0.1

// regrets is what the search has learnt of the root's strategies. The root's lock guards it.
type regrets struct {
	byRole [][]regret
	leaves float32
}

type regret struct {
	regret float32
	weight float64 // in the average strategy
}

// newRegrets is empty unless several roles have a choice.
func newRegrets(root *node) *regrets {
	r := new(regrets)
	if root.mover == mixed {
		for _, edges := range root.edgesByRole {
			r.byRole = append(r.byRole, make([]regret, len(edges)))
		}
	}
	return r
}

// mixes reports whether a mixed node's moves are drawn by regret.
func (t *Tree) mixes(n *node) bool { return n == t.node(t.root) }

// A strategy gives each move its positive regret times scale, plus even.
type strategy struct{ scale, even float32 }

func matchRegrets(moves []regret) strategy {
	var total float32
	for i := range moves {
		total += max(moves[i].regret, 0)
	}
	if total < 1e-12 {
		return strategy{even: 1 / float32(len(moves))}
	}
	return strategy{scale: 1 / total}
}

func (s strategy) of(r regret) float32 { return float32(max(r.regret, 0)*s.scale) + s.even }

func (w *worker) drawByRegret(role, moves int) (p pick) {
	own, count := w.regrets.byRole[role], float32(moves)
	s := matchRegrets(own)
	explore := min(max(sqrt(count*float32(w.policy.weight())/(w.regrets.leaves+1)), minExploration), 1)
	for left := w.random.Float32(); ; p.place++ {
		p.wanted = s.of(own[p.place])
		p.drawn = float32((1-explore)*p.wanted) + explore/count
		if left -= p.drawn; left < 0 || p.place == moves-1 {
			return p
		}
	}
}

// updateRegrets is told that the picks were worth w.values.
func (w *worker) updateRegrets(root *node, picks []pick, leaves int) {
	// Samples count in proportion to their number, since early values are poor.
	w.regrets.leaves += float32(leaves)
	fade := 1 - float32(leaves)/w.regrets.leaves
	for role, edges := range root.edgesByRole {
		if role == w.chance {
			continue // without regrets it stays uniform
		}
		// Weigh the sample as if the others had not been exploring.
		weight := 1 / picks[role].drawn
		for other, p := range picks {
			if other != role {
				weight *= p.wanted / p.drawn
			}
		}
		// Each move is estimated by its mean, and the one drawn is corrected so that
		// the estimate has no bias.
		own, picked := w.regrets.byRole[role], picks[role].place
		correction, current := float32(weight*(w.values[role]-edges[picked].mean)), matchRegrets(own)
		expected := float32(current.of(own[picked]) * correction)
		for i := range edges {
			expected += float32(current.of(own[i]) * edges[i].mean)
		}
		for i := range own {
			r := &own[i]
			r.weight += float64(current.of(*r) * w.regrets.leaves)
			gain := edges[i].mean - expected
			if i == picked {
				gain += correction
			}
			r.regret = float32(r.regret*fade) + gain
		}
	}
}

// follow adds the equilibrium of a root that has cells to the average strategies.
func (r *regrets) follow(root *node, leaves int) {
	r.leaves += float32(leaves)
	for role, edges := range root.edgesByRole {
		for i := range edges {
			r.byRole[role][i].weight += float64(edges[i].guess.share() * r.leaves)
		}
	}
}

// average returns a role's average strategy, less the moves that are only left over from the search.
func (r *regrets) average(root *node, role int, edges []edge) (weights []float64) {
	const leavesPerMove, least, most, maxLoss = 160, 0.03, 0.5, 0.02
	// A move needs this share of the likeliest one's weight. What exploring leaves shrinks as the search goes on.
	noise := min(max(math.Sqrt(leavesPerMove*float64(len(edges))/float64(r.leaves+1)), least), most)
	for _, move := range r.byRole[role] {
		weights = append(weights, move.weight)
	}
	if root.hasCells() {
		// Exploring leaves nothing in an equilibrium, but a move that was in it may have been refuted since.
		noise = least
		best := slices.MaxFunc(edges, func(a, b edge) int { return cmp.Compare(a.mean, b.mean) })
		for i, e := range edges {
			if weights[i] += float64(e.guess.share()); e.mean < best.mean-maxLoss {
				weights[i] = 0
			}
		}
	}
	needed := noise * slices.Max(weights)
	for i, weight := range weights {
		if weight < needed {
			weights[i] = 0
		}
	}
	return weights
}
