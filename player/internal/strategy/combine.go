package strategy

import (
	"cmp"
	"slices"

	"throng/internal/term"
	"throng/player/internal/insight"
)

// Snapshot values a move by the mean over the boards that have been searched, each weighed by its
// stake. Its probability is the product of theirs.
func (t *splitThinker) Snapshot(role int, line bool) insight.Snapshot {
	v := t.view.Load()
	whole := v.whole.Snapshot(role, line)
	if whole.Proven || whole.Method == bySolver || v.boards == nil {
		return whole
	}
	s := whole
	values, stakes := make([]float64, len(v.legal)), make([]float64, len(v.legal))
	var moves []insight.Candidate
	for _, move := range v.legal[role] {
		moves = append(moves, insight.Candidate{Move: t.engine.Term(role, move), Probability: 1})
	}
	chosen, mixed := false, false
	for board, b := range v.boards {
		part, chooses := b.Snapshot(role, false), slices.Contains(v.choosers[board], role)
		if chooses && len(part.Moves) == 0 {
			return whole // which is better than a random move on this board
		}
		if part.Values == nil {
			continue
		}
		s.Leaves, s.Playouts, s.Seconds = s.Leaves+part.Leaves, s.Playouts+part.Playouts, s.Seconds+part.Seconds
		for r, stake := range b.board.Stakes {
			values[r], stakes[r] = values[r]+stake*part.Values[r], stakes[r]+stake
		}
		if !chooses {
			for i := range moves {
				moves[i].Value += b.board.Stakes[role] * part.Values[role]
			}
			continue
		}
		chosen, mixed = true, mixed || part.Mixed
		opinions := map[term.Term]insight.Candidate{}
		for _, c := range slices.Backward(part.Moves) {
			move, _ := t.engine.Move(role, c.Move)
			// A move that the board ranks lower owes a higher value to too few visits.
			c.Value = min(c.Value, part.Moves[0].Value)
			opinions[b.board.Move(role, move)] = c
		}
		for i, move := range v.legal[role] {
			c, sum := opinions[b.board.Move(role, move)], &moves[i]
			sum.Searched, sum.Visits = sum.Searched || c.Searched, sum.Visits+c.Visits
			sum.Value, sum.Probability = sum.Value+b.board.Stakes[role]*c.Value, sum.Probability*c.Probability
		}
	}
	if stakes[role] == 0 {
		return s
	}
	s.Method, s.Line, s.Values = "split", nil, values
	for r := range values {
		values[r] /= stakes[r]
	}
	for i := range moves {
		moves[i].Value /= stakes[role]
	}
	if chosen {
		s.Moves, s.Mixed = combine(s.Moves, moves), mixed
	}
	return s
}

// combine ranks the boards' moves, with the bounds that hold in the whole game. A move is
// not played if another is proven better. If none is left that every board would play, the best by value is.
func combine(whole, moves []insight.Candidate) []insight.Candidate {
	proofs, surest := map[term.Term]insight.Candidate{}, insight.Candidate{}
	for _, c := range whole {
		if proofs[c.Move] = c; cmp.Or(c.Floor-surest.Floor, c.Ceiling-surest.Ceiling) > 0 {
			surest = c
		}
	}
	// A move that is sure of all that another may give is better, unless that is just what both give.
	beaten := func(c insight.Candidate) int {
		if surest.Floor >= c.Ceiling && surest.Ceiling > c.Floor {
			return 1
		}
		return 0
	}
	total := 0.0
	for i := range moves {
		c := &moves[i]
		proof, known := proofs[c.Move]
		if !known {
			proof.Ceiling = 100
		}
		c.Floor, c.Ceiling, c.Proven, c.Distance = proof.Floor, proof.Ceiling, proof.Proven, proof.Distance
		c.Value = min(max(c.Value, float64(c.Floor)), float64(c.Ceiling))
		c.Probability *= float64(1 - beaten(*c))
		total += c.Probability
	}
	slices.SortStableFunc(moves, func(a, b insight.Candidate) int {
		return cmp.Or(beaten(a)-beaten(b), cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Value, a.Value), cmp.Compare(b.Visits, a.Visits))
	})
	if total == 0 {
		moves[0].Probability, total = 1, 1
	}
	for i := range moves {
		moves[i].Probability /= total
	}
	return moves
}
