package hidden

import "throng/internal/engine"

// model is a game, and how its roles are thought to play it. The other players are taken to be of
// one of two kinds. They may play as this one has learnt to. Or they may be naive, and
// make the move that does best in random playouts, much as players that search samples do.
type model struct {
	engine engine.Engine
	roles  int
	// These go by role, and are nil for chance. Policies holds the averages of the learners' past policies.
	policies, naive []*policy
	learners        []*learner
}

const (
	// naivePrior is the probability that the other players are naive, before they have moved.
	naivePrior = 0.5
	// stray is how often another player is taken to move at random, not by its policy.
	stray = 0.15
)

func newModel(e engine.Engine) *model {
	roles := len(e.Roles())
	m := &model{engine: e, roles: roles, policies: make([]*policy, roles), naive: make([]*policy, roles), learners: make([]*learner, roles)}
	for _, role := range engine.Players(e) {
		s := &sight{first: e.Initial()}
		m.policies[role], m.naive[role] = &policy{sight: s, greed: 1}, &policy{sight: s, greed: naiveGreed}
		m.learners[role] = &learner{policy: &policy{sight: s, greed: 1}, mean: 50, spread: 50}
	}
	return m
}

// alone reports whether the game has one player.
func (m *model) alone() bool { return len(engine.Players(m.engine)) == 1 }

// A likelihood is a move's probability under each kind of player.
type likelihood struct{ learnt, naive float32 }

// given returns the move's probability if the players are naive with some probability, and what
// that is after the move. It stays below 1, from which rounding would let no later move bring it back.
func (l likelihood) given(naive float32) (probability, after float32) {
	probability = (1-naive)*l.learnt + naive*l.naive
	return probability, min(naive*l.naive/probability, 0.999)
}

// likelihoods returns what an observer gives to each move in w.choice.
func (w *worker) likelihoods(lane, role, observer int) []likelihood {
	uniform := 1 / float32(len(w.choice.legal))
	w.likely = resize(w.likely, len(w.choice.legal))
	for i := range w.likely {
		w.likely[i] = likelihood{uniform, uniform}
	}
	if len(w.likely) > 1 && role != observer && w.policies[role] != nil {
		for i, probability := range w.weigh(w.policies[role], lane, role).probabilities {
			w.likely[i].learnt = (1-stray)*probability + stray*uniform
		}
		for i, probability := range w.weigh(w.naive[role], lane, role).probabilities {
			w.likely[i].naive = (1-stray)*probability + stray*uniform
		}
	}
	return w.likely
}

// imitate draws one of the moves in w.choice as another player would, whose policy this is.
func (w *worker) imitate(p *policy, lane, role int) engine.Move {
	if w.random.Float32() < stray {
		return w.anyMove()
	}
	return w.choice.legal[w.weigh(p, lane, role).draw(w.random)]
}
