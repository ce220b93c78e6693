package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/matrix"
	"throng/player/internal/relevance"
)

const (
	// gamesAtOnce is enough for their moves to fill the lanes.
	gamesAtOnce = 64
	// maxTried is how many moves of a position are valued. More are drawn from.
	maxTried = 64
	// maxDrawn is about how many joint moves are valued where chance moves at once with one player.
	maxDrawn = 16
	// Moves are drawn by a softmax of their logits at this temperature, but for a share that is made at random.
	temperature, randomShare = 0.15, 0.04
	// maxGameLength is where a game is scored as it stands.
	maxGameLength = 1000
)

// A game is one of self-play.
type game struct {
	state engine.State
	steps int
	// These have an entry for each choice so far: its mover, the inputs that it led to, and for
	// each role what the net then expected of the best move and of the one chosen.
	movers       []int
	inputs       []uint64
	best, chosen []float32
}

// A fan is the run of joint moves that a game tries in one step.
type fan struct {
	*game
	// mover is that of the head to use, and chooser the role whose moves are tried, unless several choose.
	mover, chooser, first, moves int
	// draws, if chance moves too, is how many of its moves the chooser's are tried with, before the one that is played.
	draws int
	// places is where selfPlay.places has each role's count of moves, and then the joint moves, if several roles choose.
	places int
}

// forced stands for the mover where nobody has a choice.
const forced = -1

// selfPlay plays many games at once, each role by the move that the net values most for it.
type selfPlay struct {
	*learner
	accumulator accumulator
	batch       engine.Batch
	relevance   *relevance.Analysis
	chance      int
	random      *rand.Rand
	root        engine.State
	games       []game
	// seen and ended count steps and games.
	seen, ended int

	// Scratch space.
	fans     []fan
	from     []engine.State
	joints   []engine.Move
	played   []engine.Move
	legal    [][]engine.Move
	joint    []engine.Move
	places   []int
	children []uint64
	// endings has for each child the place of its goals in goals, or 0 if the game goes on.
	endings       []int
	goals, values []float32
	lanes         []int
	solver        matrix.Solver
}

func newSelfPlay(e engine.Engine, a *relevance.Analysis, net *Net, random *rand.Rand) *selfPlay {
	batch := e.NewBatch(random.Uint64())
	return &selfPlay{
		learner: newLearner(net), batch: batch, relevance: a, chance: e.Chance(), random: random,
		games: make([]game, min(gamesAtOnce, batch.Lanes())), legal: make([][]engine.Move, net.roles), joint: make([]engine.Move, net.roles),
	}
}

// startAt drops the games under way, unless they began at this root.
func (p *selfPlay) startAt(root engine.State) {
	if slices.Equal(root, p.root) {
		return
	}
	p.root = slices.Clone(root)
	for i := range p.games {
		p.restart(&p.games[i])
	}
}

func (p *selfPlay) restart(g *game) {
	*g = game{state: append(g.state[:0], p.root...), movers: g.movers[:0], inputs: g.inputs[:0], best: g.best[:0], chosen: g.chosen[:0]}
}

// step moves each game on, and reports false if the game is over at the root.
func (p *selfPlay) step() bool {
	if !p.listMoves() {
		return false
	}
	p.tryMoves()
	for i, f := range p.fans {
		if i == 0 {
			p.accumulator.focusOn(p.net, p.child(f, 0))
		}
		p.play(f)
	}
	p.advance()
	p.seen += len(p.games)
	return true
}

// listMoves learns from the games that are over, and gives each of the rest a fan.
func (p *selfPlay) listMoves() bool {
	p.from = p.from[:0]
	for i := range p.games {
		p.from = append(p.from, p.games[i].state)
	}
	p.batch.Load(p.from)
	p.fans, p.from, p.joints, p.places = p.fans[:0], p.from[:0], p.joints[:0], p.places[:0]
	for lane := range p.games {
		g := &p.games[lane]
		mover, stuck := forced, false
		for role := range p.legal {
			p.legal[role] = p.batch.Legal(lane, role, p.legal[role][:0])
			switch count := len(p.legal[role]); {
			case count == 0:
				stuck = true
			case count == 1 || role == p.chance:
			case mover == forced:
				mover = role
			default:
				mover = p.net.several()
			}
		}
		if !p.batch.Terminal(lane) && !stuck && g.steps < maxGameLength {
			p.addFan(g, mover)
			continue
		}
		if g.steps == 0 {
			return false
		}
		p.goals = p.appendGoals(p.goals[:0], lane)
		p.learn(g, p.goals)
		p.restart(g)
		p.ended++
	}
	return true
}

// appendGoals appends each role's goal from 0 to 1. Opposed players share the point even if the rules now and then do not.
func (p *selfPlay) appendGoals(into []float32, lane int) []float32 {
	for role := range p.net.roles {
		goal := float32(p.batch.Goal(lane, role))
		if players := p.net.players; p.net.opposed && role != p.chance {
			goal = (100 + goal - float32(p.batch.Goal(lane, players[0]+players[1]-role))) / 2
		}
		into = append(into, goal/100)
	}
	return into
}

func (p *selfPlay) addFan(g *game, mover int) {
	f := fan{game: g, mover: mover, chooser: max(mover, 0), first: len(p.from), places: len(p.places)}
	if mover == p.net.several() {
		f.moves = p.listJoints()
	} else {
		p.listTurn(&f)
	}
	for range f.moves * (f.draws + 1) {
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

func (p *selfPlay) listJoints() (count int) {
	first, roles := len(p.places), len(p.legal)
	for role, legal := range p.legal {
		if role != p.chance {
			p.legal[role] = p.relevance.ThinAlone(role, legal)
		}
		p.places = append(p.places, len(p.legal[role]))
	}
	p.places = matrix.AppendJoints(p.places, p.places[first:], maxTried, p.random)
	for places := range slices.Chunk(p.places[first+roles:], roles) {
		for role, place := range places {
			p.joints = append(p.joints, p.legal[role][place])
		}
		count++
	}
	return count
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

func (p *selfPlay) child(f fan, move int) engine.State {
	words := len(p.net.inputs.Initial)
	return p.children[(f.first+move)*words:][:words]
}

// appendValues appends each role's value after one of a fan's moves.
func (p *selfPlay) appendValues(into []float32, f fan, move int) []float32 {
	if end := p.endings[f.first+move]; end != 0 {
		return append(into, p.goals[end:][:p.net.roles]...)
	}
	into = append(into, make([]float32, p.net.roles)...)
	p.accumulator.evaluate(into[len(into)-p.net.roles:], p.child(f, move), f.mover)
	return into
}

// play makes a game's move: the best but for some noise, or now and then any.
func (p *selfPlay) play(f fan) {
	pick := 0
	if f.steps++; f.mover != forced {
		p.accumulator.pivotOn(p.children[f.first*len(p.net.inputs.Initial):][:f.moves*(f.draws+1)*len(p.net.inputs.Initial)])
		if f.mover == p.net.several() {
			pick = p.pickJoint(f)
		} else {
			pick = p.pickMove(f)
		}
		if p.random.Float32() < randomShare {
			pick = p.random.IntN(f.moves)
		}
		pick += f.draws * f.moves
		f.movers, f.inputs, f.chosen = append(f.movers, f.mover), append(f.inputs, p.child(f, pick)...), p.appendValues(f.chosen, f, pick)
	}
	p.played = append(p.played, p.joints[(f.first+pick)*p.net.roles:][:p.net.roles]...)
}

// pickMove also notes the values of the best move.
func (p *selfPlay) pickMove(f fan) (pick int) {
	head, noise := p.net.head(f.chooser, f.chooser), p.random.Uint64()|1
	best, highest, highestNoisy := 0, float32(math.Inf(-1)), float32(math.Inf(-1))
	for move := 0; move < f.moves && f.moves > 1; move++ {
		var logit float32
		if f.draws > 0 {
			logit = logitOf(p.expected(f, move))
		} else if end := p.endings[f.first+move]; end != 0 {
			logit = logitOf(p.goals[end+f.chooser])
		} else {
			logit = p.accumulator.logit(p.child(f, move), head)
		}
		if logit > highest {
			best, highest = move, logit
		}
		noise *= 0xd1342543de82ef95
		if noisy := logit + float32(temperature*gumbel[noise>>56]); noisy > highestNoisy {
			pick, highestNoisy = move, noisy
		}
	}
	f.best = p.appendValues(f.best, f, f.draws*f.moves+best)
	return pick
}

// expected is a move's mean value for the chooser over the draws.
func (p *selfPlay) expected(f fan, move int) (sum float32) {
	for draw := range f.draws {
		p.values = p.appendValues(p.values[:0], f, draw*f.moves+move)
		sum += p.values[f.chooser]
	}
	return sum / float32(f.draws)
}

// pickJoint draws a joint move as the roles would mix theirs, and notes the values of that mix.
func (p *selfPlay) pickJoint(f fan) (pick int) {
	roles := p.net.roles
	p.values = p.values[:0]
	for move := range f.moves {
		p.values = p.appendValues(p.values, f, move)
	}
	p.solver.Solve(p.places[f.places:][:roles], p.places[f.places+roles:][:f.moves*roles], p.values, p.chance)
	for role := range roles {
		f.best = append(f.best, p.solver.Expected(p.values, role))
	}
	for left := p.random.Float32(); pick < f.moves-1; pick++ {
		if left -= p.solver.Weights[pick]; left < 0 {
			break
		}
	}
	return pick
}

// advance plays the moves that were picked.
func (p *selfPlay) advance() {
	p.from = p.from[:0]
	for _, f := range p.fans {
		p.from = append(p.from, f.state)
	}
	p.batch.Load(p.from)
	p.batch.Apply(p.played)
	for lane, f := range p.fans {
		f.state = p.batch.State(lane, f.state[:0])
	}
	p.played = p.played[:0]
}

// gumbel has quantiles of the noise that turns a maximum into a draw by softmax.
var gumbel = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(-math.Log(-math.Log((float64(i) + 0.5) / 256)))
	}
	return table
}()
