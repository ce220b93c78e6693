package reasoner_test

import (
	"slices"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/reasoner"
)

// winningMoves tries each move of the role that has a choice.
func winningMoves(e engine.Engine, b engine.Batch, state engine.State, joint []engine.Move) (mover int, wins []engine.Move) {
	for role := range joint {
		b.Load([]engine.State{state})
		legal, goals := b.Legal(0, role, nil), e.Network().Roles[role].Goals
		if len(legal) < 2 {
			continue
		}
		for _, move := range legal {
			tried := slices.Clone(joint)
			tried[role] = move
			b.Load([]engine.State{state})
			if b.Apply(tried); b.Terminal(0) && b.Goal(0, role) == goals[len(goals)-1].Value {
				mover, wins = role, append(wins, move)
			}
		}
	}
	return mover, wins
}

// kingHunt has moves enough for rivals and a factored census. It ends when a king is taken, or no move is left.
const kingHunt = `(role w) (role b) (other w b) (other b w) (init (turn w))
	(init (at 1 1 w king)) (init (at 2 1 w rook)) (init (at 1 3 w rook)) (init (at 6 6 b king)) (init (at 5 6 b rook)) (init (at 6 4 b rook))
	(succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (line 1) (line 2) (line 3) (line 4) (line 5) (line 6)
	(<= (step ?x ?y ?u ?y east) (succ ?x ?u) (line ?y)) (<= (step ?x ?y ?u ?y west) (succ ?u ?x) (line ?y))
	(<= (step ?x ?y ?x ?v north) (succ ?y ?v) (line ?x)) (<= (step ?x ?y ?x ?v south) (succ ?v ?y) (line ?x))
	(<= (owns ?r ?x ?y) (true (at ?x ?y ?r ?p))) (<= (full ?x ?y) (owns ?r ?x ?y))
	(<= (ray ?x ?y ?u ?v ?d) (step ?x ?y ?u ?v ?d))
	(<= (ray ?x ?y ?u ?v ?d) (step ?x ?y ?i ?j ?d) (not (full ?i ?j)) (ray ?i ?j ?u ?v ?d))
	(<= (can ?r (go rook ?x ?y ?u ?v)) (true (at ?x ?y ?r rook)) (ray ?x ?y ?u ?v ?d) (not (owns ?r ?u ?v)))
	(<= (can ?r (go king ?x ?y ?u ?v)) (true (at ?x ?y ?r king)) (step ?x ?y ?u ?v ?d) (not (owns ?r ?u ?v)))
	(<= (legal ?r ?m) (true (turn ?r)) (can ?r ?m)) (<= (legal ?r wait) (true (turn ?s)) (other ?s ?r))
	(<= (touched ?x ?y) (does ?r (go ?p ?x ?y ?u ?v))) (<= (touched ?u ?v) (does ?r (go ?p ?x ?y ?u ?v)))
	(<= (next (at ?x ?y ?r ?p)) (true (at ?x ?y ?r ?p)) (not (touched ?x ?y)))
	(<= (next (at ?u ?v ?r ?p)) (does ?r (go ?p ?x ?y ?u ?v))) (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
	(<= (alive ?r) (true (at ?x ?y ?r king))) (<= (mobile ?r) (can ?r ?m))
	(<= terminal (role ?r) (not (alive ?r))) (<= terminal (true (turn ?r)) (not (mobile ?r)))
	(<= (goal ?r 100) (other ?r ?s) (alive ?r) (not (alive ?s))) (<= (goal ?r 0) (role ?r) (not (alive ?r)))
	(<= (goal ?r 50) (role ?r) (alive w) (alive b))`

func TestDecisivePlayoutsTakeEveryWin(t *testing.T) {
	sheets := map[string]*reasoner.Rules{"kingHunt": parseText(t, "kingHunt", kingHunt)}
	for _, game := range []string{"tictactoe", "connectfour", "nineboard", "trio"} {
		sheets[game] = must(games.Load(t.Context(), game))(t)
	}
	for game, rules := range sheets {
		eachLaneEngine(t, rules, func(t *testing.T, e engine.Engine, b engine.Batch) {
			if !e.PrepareDecisive(t.Context()) {
				t.Fatalf("%s has no decisive playouts", game)
			}
			replay, roles := e.NewBatch(0), len(e.Roles())
			for _, decisive := range []bool{false, true} {
				b.Playout(engine.Run{Lines: true, Decisive: decisive})
				missed := 0
				for lane := range 16 {
					state := e.Initial()
					for joint := range slices.Chunk(b.Line(lane, nil), roles) {
						if mover, wins := winningMoves(e, replay, state, joint); len(wins) > 0 && !slices.Contains(wins, joint[mover]) {
							missed++
						}
						replay.Load([]engine.State{state})
						if replay.ApplyChecked(joint) >= 0 {
							t.Fatalf("%s, decisive %v: %v is illegal", game, decisive, joint)
						}
						state = replay.State(0, nil)
					}
					if !replay.Terminal(0) {
						t.Fatalf("%s, decisive %v: a playout stopped short", game, decisive)
					}
				}
				if (missed == 0) != decisive {
					t.Errorf("%s, decisive %v: %d wins were missed", game, decisive, missed)
				}
			}
		})
	}
}

func TestDecisivePlayoutsAreDeclinedWhereDearOrSimultaneous(t *testing.T) {
	for _, game := range []string{"reversi", "lightcycles"} {
		if engine.Of(compile(t, must(games.Load(t.Context(), game))(t), "portable")).PrepareDecisive(t.Context()) {
			t.Errorf("%s has decisive playouts", game)
		}
	}
}

func TestChanceStaysUniformInDecisivePlayouts(t *testing.T) {
	const sheet = `(role p) (role random) (init (turn random)) (<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
		(<= (legal ?r stop) (true (turn ?r))) (<= (legal ?r pass) (true (turn ?r)))
		(<= (next (turn p)) (true (turn random))) (<= (next (turn random)) (true (turn p)))
		(<= (next (won ?r)) (does ?r stop)) (<= terminal (true (won ?r)))
		(<= (goal ?r 100) (true (won ?r))) (<= (goal ?r 0) (role ?r) (not (true (won ?r))))`
	eachLaneEngine(t, must(reasoner.Parse("stop.kif", []byte(sheet)))(t), func(t *testing.T, e engine.Engine, b engine.Batch) {
		if !e.PrepareDecisive(t.Context()) {
			t.Fatal("there are no decisive playouts")
		}
		if _, goals := b.Playout(engine.Run{Decisive: true, Repeat: 20}).Means(); goals[0] < 45 || goals[0] > 55 {
			t.Errorf("p scores %.1f, want 50", goals[0])
		}
	})
}
