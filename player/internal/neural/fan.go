package neural

import (
	"throng/internal/engine"
)

const (
	// maxTried is how many of a role's moves are valued. More are drawn from.
	maxTried = 64
	// maxDrawn is about how many joint moves are valued where chance moves at once with one player.
	maxDrawn = 16
)

// A fan is the run of joint moves that a game tries in one step.
type fan struct {
	*game
	// mover is that of the head to use, and chooser the role whose moves are tried, unless several choose.
	mover, chooser, first, moves int
	// draws, if chance moves too, is how many of its moves the chooser's are tried with, before the one that is played.
	draws int
	// counts is where selfPlay.counts has each role's count of moves, if several roles choose.
	counts int
	// logits has the chooser's for each move, while one is picked without draws.
	logits []float32
}

func (f fan) size() int { return f.moves * (f.draws + 1) }

// forced stands for the mover where nobody has a choice.
const forced = -1

func (p *selfPlay) addFan(g *game, mover int) {
	f := fan{game: g, mover: mover, chooser: max(mover, 0), first: len(p.from), counts: len(p.counts)}
	if mover == p.net.several() {
		f.moves = p.listCross()
	} else {
		p.listTurn(&f)
	}
	for range f.size() {
		p.from = append(p.from, g.state)
	}
	p.fans = append(p.fans, f)
}

// listTurn lists the chooser's moves once for each draw, and last with the move that chance makes.
func (p *selfPlay) listTurn(f *fan) {
	for role, legal := range p.legal {
		p.joint[role] = legal[0]
	}
	moves := p.legal[f.chooser]
	if p.chance < 0 || len(p.legal[p.chance]) == 1 {
		f.moves = p.listEach(f.chooser, p.some(p.relevance.Thin(f.chooser, moves, p.joint), maxTried))
		return
	}
	outcomes := p.legal[p.chance]
	played := outcomes[p.random.IntN(len(outcomes))]
	if f.mover == forced {
		f.chooser, moves = p.chance, []engine.Move{played}
	} else {
		moves = p.some(p.relevance.ThinAlone(f.chooser, moves), maxTried)
		for _, p.joint[p.chance] = range p.some(outcomes, max(maxDrawn/len(moves), 2)) {
			p.listEach(f.chooser, moves)
			f.draws++
		}
	}
	p.joint[p.chance] = played
	f.mover, f.moves = p.chance, p.listEach(f.chooser, moves)
}

// some draws moves in place, if there are more than count.
func (p *selfPlay) some(moves []engine.Move, count int) []engine.Move {
	for i := 0; i < count && count < len(moves); i++ {
		j := i + p.random.IntN(len(moves)-i)
		moves[i], moves[j] = moves[j], moves[i]
	}
	return moves[:min(count, len(moves))]
}

func (p *selfPlay) listEach(role int, moves []engine.Move) int {
	for _, p.joint[role] = range moves {
		p.joints = append(p.joints, p.joint...)
	}
	return len(moves)
}

// tryMoves fills children, endings and goals.
func (p *selfPlay) tryMoves() {
	p.children, p.goals = p.children[:0], append(p.goals[:0], 0)
	p.endings = append(p.endings[:0], make([]int, len(p.from))...)
	for first := 0; first < len(p.from); first += p.batch.Lanes() {
		p.batch.Load(p.from[first:min(first+p.batch.Lanes(), len(p.from))])
		p.batch.Apply(p.joints[p.net.roles*first:])
		p.children, p.lanes = p.net.inputs.Read(p.batch, p.children), p.batch.Ended(p.lanes[:0])
		for _, lane := range p.lanes {
			p.endings[first+lane], p.goals = len(p.goals), p.appendGoals(p.goals, lane)
		}
	}
}

// inputs returns those after some of a fan's joint moves.
func (p *selfPlay) inputs(f fan, first, count int) []uint64 {
	words := len(p.net.inputs.Initial)
	return p.children[(f.first+first)*words:][:count*words]
}

// appendValues appends each role's value after one of a fan's moves.
func (p *selfPlay) appendValues(into []float32, f fan, move int) []float32 {
	if end := p.endings[f.first+move]; end != 0 {
		return append(into, p.goals[end:][:p.net.roles]...)
	}
	if f.logits == nil || !p.net.opposed() {
		return f.appendEstimates(into, p.inputs(f, move, 1))
	}
	into = append(into, make([]float32, p.net.roles)...)
	p.net.setValues(into[len(into)-p.net.roles:], f.chooser, []float32{Share(f.logits[move])})
	return into
}

func (f fan) appendEstimates(into []float32, inputs []uint64) []float32 {
	at := len(into)
	into = append(into, make([]float32, f.accumulator.net.roles)...)
	f.accumulator.evaluate(into[at:], inputs, f.mover)
	return into
}
