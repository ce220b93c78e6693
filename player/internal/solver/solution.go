package solver

import (
	"cmp"
	"slices"
	"sync"

	"throng/internal/engine"
)

// Solution holds the value of every state that can be reached from a root. It
// is safe for concurrent use.
//
// Each role is taken to seek its own highest goal. Among equal moves one of two players
// takes the worst for the other; one of more may take any, so that the others get bounds.
// Where several choose at once, two opposed roles get the bounds of pure strategies, and
// others a pure equilibrium or, failing that, bounds. Expected goals are bounded by whole numbers.
type Solution struct {
	engine engine.Engine
	graph  *graph

	mutex sync.Mutex
	batch engine.Batch
}

func newSolution(e engine.Engine, g *graph) *Solution {
	return &Solution{engine: e, graph: g, batch: e.NewBatch(0)}
}

// States counts the distinct states, terminal ones included.
func (s *Solution) States() int { return s.graph.states.count }

// Terminal counts the states that end the game.
func (s *Solution) Terminal() int { return s.graph.terminal }

// Stuck counts the states that are not terminal, but leave a role without a
// legal move. They are scored by the goals that hold there.
func (s *Solution) Stuck() int { return s.graph.stuck }

// Bytes is the memory that the solution holds.
func (s *Solution) Bytes() int64 { return s.graph.bytes() }

// Opposed reports whether there are two roles, whose goals always have the same sum.
func (s *Solution) Opposed() bool { return s.graph.verdicts.opposed() }

// Simultaneous reports whether several roles have a choice in some state.
func (s *Solution) Simultaneous() bool { return s.graph.simultaneous }

// Cyclic reports whether play can return to a state. Play that never ends counts
// as a tie between opposed roles, and as 0 for every role otherwise.
func (s *Solution) Cyclic() bool { return s.graph.cyclic }

// Value returns what a state is worth, or false if it is not in the solution.
func (s *Solution) Value(state engine.State) (Value, bool) {
	if v := s.verdict(state); v != nil {
		return v.value(), true
	}
	return Value{}, false
}

// Played is Value for a state whose mover takes the first of its Moves, or one as good.
// It never gambles that a third player will favour it, which Value allows for.
func (s *Solution) Played(state engine.State) (Value, bool) {
	value, found := s.Value(state)
	if !found || value.Exact() || !s.cautious() {
		return value, found
	}
	for role := range s.graph.roles {
		moves := s.Moves(state, role)
		if len(moves) < 2 {
			continue
		}
		value = moves[0].Value
		for _, m := range moves[1:] {
			if m.Value.Low[role] == value.Low[role] && m.Value.High[role] == value.High[role] {
				value.widen(m.Value)
			}
		}
	}
	return value, true
}

// cautious reports whether only the players' equal moves can keep bounds apart. The highest floor is then the move to play.
func (s *Solution) cautious() bool {
	return !s.graph.simultaneous && !s.graph.cyclic && s.engine.Chance() < 0
}

func (s *Solution) verdict(state engine.State) *verdict {
	id, found := s.graph.states.find(state)
	if !found {
		return nil
	}
	return &s.graph.verdicts.all[s.graph.value(uint32(id))]
}

// MoveValue is what a move is worth.
type MoveValue struct {
	Move engine.Move
	// Value counts the move among its steps. Where others choose at the same time,
	// they play their part of the equilibrium, or else the worst reply.
	Value Value
	// Traps counts the replies that would give the role more than Value.
	Traps int
}

// Moves lists a role's moves, best first: the fastest win, else a tie, else the
// longest defence, and among equals the one with most traps. It returns nil
// where the game is over or the state is not in the solution.
func (s *Solution) Moves(state engine.State, role int) []MoveValue {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var moves []MoveValue
	if p := s.position(state); p != nil {
		for _, o := range s.rank(p, role, true) {
			value := o.verdict.value()
			value.Steps = min(value.Steps, Endless-1) + 1
			moves = append(moves, MoveValue{Move: p.legal[role][o.move], Value: value, Traps: o.traps})
		}
	}
	return moves
}

// Best returns the first of Moves. It is sure unless another choice, or a mix
// of them, might do better, or the state is not in the solution. Where the values count on
// the roles agreeing later, a move that looks as good as any may only put that off.
func (s *Solution) Best(state engine.State, role int) (move engine.Move, sure bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.position(state)
	if p == nil {
		return 0, false
	}
	best := s.rank(p, role, false)[0].move
	assured := p.at(p.worstReplies(role)[best]).low[role]
	return p.legal[role][best], len(p.legal[role]) == 1 || s.cautious() || !s.graph.trusting && assured >= s.verdict(state).high[role]
}

// Line returns the joint moves made when every role plays its best move. It
// stops where the game ends or a state comes round again.
func (s *Solution) Line(state engine.State) (line [][]engine.Move) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for seen := map[int]bool{}; ; {
		id, _ := s.graph.states.find(state)
		p := s.position(state)
		if p == nil || seen[id] {
			return line
		}
		seen[id] = true
		joint, cell := make([]engine.Move, s.graph.roles), 0
		for role := range joint {
			best := s.rank(p, role, false)[0].move
			joint[role], cell = p.legal[role][best], cell+best*p.stride(role)
		}
		line, state = append(line, joint), p.successors[cell]
	}
}

// position is a state with its successors. The graph does not keep moves, so
// these come from the rules again.
type position struct {
	matrix
	legal      [][]engine.Move
	successors []engine.State
}

// position returns nil where the game is over or the state is unknown.
func (s *Solution) position(state engine.State) *position {
	if v := s.verdict(state); v == nil || v.steps == 0 {
		return nil
	}
	roles := s.graph.roles
	p := &position{matrix: matrix{pool: s.graph.verdicts}, legal: make([][]engine.Move, roles)}
	s.batch.Load([]engine.State{state})
	joints := readLegal(s.batch, 0, p.legal)
	if joints == 0 {
		return nil
	}
	for _, moves := range p.legal {
		p.counts = append(p.counts, len(moves))
	}
	for moves := range slices.Chunk(jointMoves(nil, p.legal, joints), roles*s.batch.Lanes()) {
		lanes := len(moves) / roles
		s.batch.Load(slices.Repeat([]engine.State{state}, lanes))
		s.batch.Apply(moves)
		for lane := range lanes {
			successor := s.batch.State(lane, nil)
			id, found := s.graph.states.find(successor)
			if !found {
				return nil
			}
			p.successors, p.cells = append(p.successors, successor), append(p.cells, s.graph.value(uint32(id)))
		}
	}
	return p
}

// option is one of a role's moves, by its place among the legal ones.
type option struct {
	move, cell int
	verdict    *verdict
	traps      int
}

// rank orders a role's moves. Unless all is set, it counts traps only for those tied for first.
func (s *Solution) rank(p *position, role int, all bool) []option {
	cells, agreed := p.worstReplies(role), -1
	if shapeOf(p.legal) == shapeMatrix {
		if cell, found := p.equilibrium(); found {
			stride := p.stride(role)
			agreed = cell / stride % len(cells)
			for move := range cells {
				cells[move] = cell + (move-agreed)*stride
			}
		}
	}
	options := make([]option, len(cells))
	for move, cell := range cells {
		options[move] = option{move: move, cell: cell, verdict: p.at(cell)}
	}
	order := func(a, b option) int {
		switch {
		case a.move == b.move:
			return 0
		case a.move == agreed:
			return -1
		case b.move == agreed:
			return 1
		}
		return cmp.Or(s.compare(role, b.verdict, a.verdict), cmp.Compare(b.traps, a.traps))
	}
	slices.SortStableFunc(options, order)
	if !all && (len(options) == 1 || order(options[0], options[1]) != 0) {
		return options
	}
	for i, o := range options {
		if all || s.compare(role, o.verdict, options[0].verdict) == 0 {
			options[i].traps = s.traps(p, role, o)
		}
	}
	slices.SortStableFunc(options, order)
	return options
}

// compare is positive if a role prefers a. The length of a tie matters only
// where play might otherwise go round for ever.
func (s *Solution) compare(role int, a, b *verdict) int {
	if order := a.compareGoals(role, b); order != 0 || a.lead(role) == 0 && !s.graph.cyclic {
		return order
	}
	return a.compareSteps(role, b)
}

// traps counts the others' choices, made with the move or else just after it,
// that give the role more than it is due.
func (s *Solution) traps(p *position, role int, o option) (traps int) {
	replies := p
	if len(p.cells) == p.counts[role] {
		if replies = s.position(p.successors[o.cell]); replies == nil || replies.counts[role] > 1 {
			return 0
		}
		o.move = 0
	}
	stride := replies.stride(role)
	for cell := range replies.cells {
		if cell/stride%replies.counts[role] == o.move && replies.at(cell).low[role] > o.verdict.low[role] {
			traps++
		}
	}
	return traps
}
