package tuple

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"throng/internal/circuit"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/ground"
)

// manyTuples is the number for one role from which parts are worth the loss of a network,
// which the net and the analyses of the search need.
const manyTuples = 50_000

// moveBytes is what a legal move may take, in a search that lists those of many lanes.
const moveBytes = 1 << 10

// Worthwhile reports whether the game, once grounded, has many tuples, and few enough to number.
func (g *Game) Worthwhile(p *ground.Program) bool {
	most := 0.0
	for role := range g.roles {
		tuples := 1.0
		for part := range g.parts {
			tuples *= float64(len(p.Roles[g.inner(role, part)].Moves))
		}
		most = max(most, tuples)
	}
	return most >= manyTuples && most < math.MaxInt32/2
}

// inner numbers the role that plays a part.
func (g *Game) inner(role, part int) int { return (1+part)*g.roles + role }

// joined is the sheet's game. A role's whole moves keep their numbers. Its tuples
// follow, as numbers whose digits are those of their parts.
type joined struct {
	engine.Engine
	game *Game
	// counts holds each inner role's number of moves but none, which is therefore the number of none.
	counts []engine.Move
}

// Join returns an engine for the sheet's game, given one for the Program. It has no network.
// It fails, and closes the one given, if the memory could not list the first legal moves.
func (g *Game) Join(e engine.Engine, memory int64) (engine.Engine, error) {
	j := &joined{Engine: e, game: g}
	for role := range e.Roles() {
		count, idles := e.Move(role, none)
		if !idles {
			count = engine.Move(e.MoveCount(role))
		}
		j.counts = append(j.counts, count)
	}
	first := e.NewBatch(0)
	first.Load([]engine.State{e.Initial()})
	for role := range g.roles {
		bytes := int64(moveBytes)
		for part := range g.parts {
			bytes *= int64(len(first.Legal(0, g.inner(role, part), nil)))
		}
		if bytes > memory {
			e.Close()
			return nil, fmt.Errorf("cannot list the legal moves: %w", budget.ErrMemory)
		}
	}
	return j, nil
}

func (j *joined) Roles() []term.Term                   { return j.Engine.Roles()[:j.game.roles] }
func (j *joined) Network() *circuit.Network            { return nil }
func (j *joined) PrepareDecisive(context.Context) bool { return false }

// Parts returns the engine of the game that has a role for each part.
func (j *joined) Parts() engine.Engine { return j.Engine }

func (j *joined) MoveCount(role int) int {
	tuples := 1
	for part := range j.game.parts {
		tuples *= int(j.counts[j.game.inner(role, part)])
	}
	return int(j.counts[role]) + tuples
}

// split writes a role's move into a joint move of the inner roles. A number that is no move stays illegal.
func (j *joined) split(role int, move engine.Move, joint []engine.Move) {
	digits := move - j.counts[role]
	isTuple := digits >= 0 && int(move) < j.MoveCount(role)
	for part := len(j.game.parts) - 1; part >= 0; part-- {
		switch inner := j.game.inner(role, part); {
		case isTuple:
			joint[inner], digits = digits%j.counts[inner], digits/j.counts[inner]
		case move == engine.NoMove:
			joint[inner] = move
		default:
			joint[inner] = j.counts[inner]
		}
	}
	if joint[role] = move; isTuple {
		joint[role] = j.counts[role]
	} else if digits >= 0 {
		joint[role] = engine.NoMove - 1
	}
}

// join is the inverse of split.
func (j *joined) join(role int, joint []engine.Move) engine.Move {
	if joint[role] < j.counts[role] {
		return joint[role]
	}
	var digits engine.Move
	for part := range j.game.parts {
		inner := j.game.inner(role, part)
		digits = digits*j.counts[inner] + joint[inner]
	}
	return j.counts[role] + digits
}

func (j *joined) Term(role int, move engine.Move) term.Term {
	if move < j.counts[role] {
		return j.Engine.Term(role, move).Args()[0]
	}
	joint, args := make([]engine.Move, len(j.counts)), make([]term.Term, j.game.arity)
	j.split(role, move, joint)
	for part, columns := range j.game.parts {
		inner := j.game.inner(role, part)
		for i, arg := range j.Engine.Term(inner, joint[inner]).Args() {
			args[columns[i]] = arg
		}
	}
	return term.New(j.game.name, args...)
}

func (j *joined) Move(role int, move term.Term) (engine.Move, bool) {
	args := move.Args()
	if move.Name() != j.game.name || len(args) != j.game.arity {
		return j.Engine.Move(role, term.New(wholeMove, move))
	}
	joint := make([]engine.Move, len(j.counts))
	joint[role] = j.counts[role]
	for part, columns := range j.game.parts {
		var own []term.Term
		for _, column := range columns {
			own = append(own, args[column])
		}
		number, known := j.Engine.Move(j.game.inner(role, part), term.New(partMove, own...))
		if joint[j.game.inner(role, part)] = number; !known {
			return 0, false
		}
	}
	return j.join(role, joint), true
}

type batch struct {
	engine.Batch
	*joined
	// moves holds those of the inner roles.
	moves []engine.Move
}

func (j *joined) NewBatch(seed uint64) engine.Batch {
	return &batch{Batch: j.Engine.NewBatch(seed), joined: j}
}

// State is the batch's, not the engine's.
func (b *batch) State(lane int, into engine.State) engine.State { return b.Batch.State(lane, into) }

func (b *batch) Legal(lane, role int, into []engine.Move) []engine.Move {
	start := len(into)
	if into = b.Batch.Legal(lane, role, into); len(into) == start || into[len(into)-1] < b.counts[role] {
		return into
	}
	// Each part multiplies the list, which is filled from its end so that it needs no copy.
	into = append(into[:start], 0)
	for part := range b.game.parts {
		inner := b.game.inner(role, part)
		b.moves = b.Batch.Legal(lane, inner, b.moves[:0])
		count, choices := len(into)-start, len(b.moves)
		into = slices.Grow(into[:start+count], count*choices)[:start+count*choices]
		for i := count*choices - 1; i >= 0; i-- {
			into[start+i] = into[start+i/choices]*b.counts[inner] + b.moves[i%choices]
		}
	}
	for i := start; i < len(into); i++ {
		into[i] += b.counts[role]
	}
	return into
}

func (b *batch) splitAll(moves []engine.Move) []engine.Move {
	roles, inner := b.game.roles, len(b.counts)
	b.moves = slices.Grow(b.moves[:0], len(moves)/roles*inner)[:len(moves)/roles*inner]
	for i, move := range moves {
		b.split(i%roles, move, b.moves[i/roles*inner:])
	}
	return b.moves
}

func (b *batch) Apply(moves []engine.Move) { b.Batch.Apply(b.splitAll(moves)) }

func (b *batch) ApplyChecked(moves []engine.Move) (illegal int) {
	if illegal = b.Batch.ApplyChecked(b.splitAll(moves)); illegal < 0 {
		return illegal
	}
	return illegal/len(b.counts)*b.game.roles + illegal%b.game.roles
}

func (b *batch) Line(lane int, into []engine.Move) []engine.Move {
	b.moves = b.Batch.Line(lane, b.moves[:0])
	for joint := range slices.Chunk(b.moves, len(b.counts)) {
		for role := range b.game.roles {
			into = append(into, b.join(role, joint))
		}
	}
	return into
}

func (b *batch) Playout(run engine.Run) engine.Tally { return b.trimmed(b.Batch.Playout(run)) }
func (b *batch) Sample(d time.Duration) engine.Tally { return b.trimmed(b.Batch.Sample(d)) }

func (b *batch) trimmed(t engine.Tally) engine.Tally {
	t.Goals = t.Goals[:min(len(t.Goals), b.game.roles)]
	return t
}
