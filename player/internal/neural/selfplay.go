package neural

import (
	"math/rand/v2"
	"slices"

	"throng/internal/engine"
	"throng/player/internal/relevance"
)

const (
	// gamesAtOnce is enough for their moves to fill the lanes.
	gamesAtOnce = 64
	// maxGameLength is where a game is scored as it stands.
	maxGameLength = 1000
)

// A game is one of self-play.
type game struct {
	state engine.State
	steps int
	// accumulator follows the game, and is kept for the next.
	accumulator accumulator
	// These have an entry for each choice so far: its mover, the inputs that it led to, and for
	// each role what the net then expected of the one chosen and, between opposed players, of the best move.
	movers       []int
	inputs       []uint64
	best, chosen []float32
	// decided counts the latest steps after which the result has hardly been in doubt.
	decided int
}

// selfPlay plays many games at once, each role by the move that the net values most for it.
type selfPlay struct {
	*learner
	batch     engine.Batch
	relevance *relevance.Analysis
	chance    int
	random    *rand.Rand
	root      engine.State
	games     []game
	// seen and ended count steps and games.
	seen, ended int

	// Scratch space.
	fans           []fan
	from           []engine.State
	joints         []engine.Move
	played         []engine.Move
	legal          [][]engine.Move
	joint          []engine.Move
	counts, places []int
	children       []uint64
	// endings has for each child the place of its goals in goals, or 0 if the game goes on.
	endings       []int
	goals, values []float32
	lanes         []int
}

func newSelfPlay(e engine.Engine, a *relevance.Analysis, random *rand.Rand) *selfPlay {
	batch := e.NewBatch(random.Uint64())
	return &selfPlay{
		batch: batch, relevance: a, chance: e.Chance(), random: random,
		games: make([]game, min(gamesAtOnce, batch.Lanes())), legal: make([][]engine.Move, len(e.Roles())), joint: make([]engine.Move, len(e.Roles())),
	}
}

// renew has the games played by the net as it now is.
func (p *selfPlay) renew() {
	p.net.round()
	for i := range p.games {
		p.games[i].accumulator.reset(p.net)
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
	*g = game{
		state: append(g.state[:0], p.root...), accumulator: g.accumulator,
		movers: g.movers[:0], inputs: g.inputs[:0], best: g.best[:0], chosen: g.chosen[:0],
	}
}

// step moves each game on, and reports false if the game is over at the root.
func (p *selfPlay) step() bool {
	if !p.listMoves() {
		return false
	}
	p.tryMoves()
	for round := int64(1); round < maxRounds && round*roundSteps <= p.steps && p.moveCrosses(); round++ {
		p.tryMoves()
	}
	for _, f := range p.fans {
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
	p.fans, p.from, p.joints, p.counts = p.fans[:0], p.from[:0], p.joints[:0], p.counts[:0]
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
		switch over := p.batch.Terminal(lane) || stuck || g.steps == maxGameLength; {
		case over && g.steps == 0:
			return false
		case over:
			p.goals = p.appendGoals(p.goals[:0], lane)
		case p.resigns(g):
			p.goals = append(p.goals[:0], g.chosen[len(g.chosen)-p.net.roles:]...)
		default:
			p.addFan(g, mover)
			continue
		}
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
		if p.net.opposed() && role != p.chance {
			goal = (100 + goal - float32(p.batch.Goal(lane, p.net.teams.Rival(role)))) / 2
		}
		into = append(into, goal/100)
	}
	return into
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
	p.valueCrosses()
}
