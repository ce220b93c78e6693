package player

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"throng/internal/engine"
	"throng/internal/insight"
	"throng/internal/uct"
)

// uctThinker prefers the move that plain UCT visits most.
type uctThinker struct {
	idleThinker
	position     *position
	role, leaves int
	random       *rand.Rand
	result       atomic.Pointer[insight.Snapshot]
}

func newUCTThinker(p *position, role int, o Options) thinker {
	return &uctThinker{position: p, role: role, leaves: o.Nodes, random: rand.New(rand.NewPCG(o.Seed, 0))}
}

func (t *uctThinker) advance([]engine.Move) { t.result.Store(nil) }

func (t *uctThinker) think(ctx context.Context, _ bool) (engine.Fault, error) {
	if t.result.Load() != nil {
		return 0, nil
	}
	p := t.position
	arms, err := uct.Search(ctx, p.batch, p.state, len(p.engine.Roles()), t.leaves, t.random)
	if arms != nil {
		s := insight.Snapshot{Backend: p.engine.Backend()}
		for _, arm := range arms[t.role] {
			s.Moves = append(s.Moves, insight.Candidate{
				Move: p.engine.Term(t.role, arm.Move), Visits: int64(arm.Visits),
				Value: float64(arm.Sum) / float64(max(arm.Visits, 1)), Ceiling: 100,
			})
			s.Leaves += int64(arm.Visits)
		}
		slices.SortStableFunc(s.Moves, func(a, b insight.Candidate) int {
			return cmp.Or(cmp.Compare(b.Visits, a.Visits), cmp.Compare(b.Value, a.Value))
		})
		s.Moves[0].Probability, s.Playouts = 1, s.Leaves
		t.result.Store(&s)
	}
	if ctx.Err() != nil {
		return 0, nil
	}
	return 0, err
}

func (t *uctThinker) snapshot(bool) insight.Snapshot {
	if s := t.result.Load(); s != nil {
		return *s
	}
	return insight.Snapshot{}
}
