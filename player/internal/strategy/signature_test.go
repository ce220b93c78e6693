package strategy

import (
	"fmt"
	"testing"

	"github.com/sirupsen/logrus"
	"github.com/sirupsen/logrus/hooks/test"

	"throng/internal/engine"
	"throng/internal/testkit/enginetest"
	"throng/player/internal/evaluator"
	"throng/player/internal/insight"
	"throng/player/internal/mcts"
	"throng/player/internal/neural"
	"throng/player/internal/puzzle"
	"throng/player/internal/solver"
)

// The signature pins what each search does with a seed, on one thread and the portable
// back end. A refactoring keeps it, and a change to a search states the new one.
var signature = []struct {
	search     func(*testing.T, engine.Engine) string
	game, want string
}{
	{signPlayouts, "connectfour", "100948 leaves, 101273 playouts, (drop 4) with 100446 visits at 64.9683"},
	{signPlayouts, "tictactoe", "6688 leaves, 39172 playouts, (mark 3 1) with 3079 visits at 50.0000"},
	{signPlayouts, "lightcycles", "101225 leaves, 64060 playouts, (ride 2 2) with 163941 visits at 49.8039"},
	{signPlayouts, "trio", "100323 leaves, 340217 playouts, (mark 3 3) with 94361 visits at 92.5539"},
	{signNet, "breakthrough", "100332 leaves, 0 playouts, (move 6 2 5 3) with 1054 visits at 51.6058"},
	{signNet, "tictactoe", "8516 leaves, 0 playouts, (mark 1 1) with 438 visits at 50.0000"},
	{signTurn, "breakthrough", "trial 6 to 0, 6128 leaves, 1502 playouts, (move 7 2 6 3) with 31 visits at 51.1553"},
	{signSolver, "tictactoe", "5478 states, line [[0 9] [9 4] [1 9] [9 2] [6 9] [9 3] [5 9] [9 7] [8 9]]"},
	{signPuzzle, "eightpuzzle", "262020 nodes, 100 by [6 3 4 7 8 5 4 1 2 5 4 7 6 3 0 1 4 7 6 3 0 1 4 7 8 5 4 7 6 3 4 5 8]"},
}

func TestSignature(t *testing.T) {
	defer neural.UsePlainVectors()()
	for _, s := range signature {
		if got := s.search(t, enginetest.Load(t, s.game, "portable")); got != s.want {
			t.Errorf("%s:\n got %q\nwant %q", s.game, got, s.want)
		}
	}
}

func sign(s insight.Snapshot) string {
	best := s.Moves[0]
	return fmt.Sprintf("%d leaves, %d playouts, %s with %d visits at %.4f", s.Leaves, s.Playouts, best.Move, best.Visits, best.Value)
}

func signTree(t *testing.T, e engine.Engine, leaves evaluator.Evaluator) string {
	tree := mcts.New(e, mcts.Options{Threads: 1, Memory: 4 << 20, Seed: 1, Evaluator: leaves})
	for range 2 {
		if err := tree.Search(t.Context(), 50_000); err != nil {
			t.Fatal(err)
		}
	}
	return sign(tree.Verdict(0))
}

func signPlayouts(t *testing.T, e engine.Engine) string {
	e.PrepareDecisive(t.Context())
	return signTree(t, e, evaluator.Playouts{})
}

func signNet(t *testing.T, e engine.Engine) string {
	return signTree(t, e, trained(t, e, 15_000))
}

// signTurn covers all of a first turn: the solver's attempt, training, the trial and the search.
func signTurn(t *testing.T, e engine.Engine) string {
	log, hook := test.NewNullLogger()
	log.SetLevel(logrus.DebugLevel)
	s := think(t, New(e, e.Initial(), Options{Roles: []int{0}, Threads: 1, Memory: 64 << 20, Nodes: 5000, Seed: 1, Log: log}))
	trial := hook.LastEntry().Data
	return fmt.Sprintf("trial %d to %d, %s", trial["wins"], trial["losses"], sign(s))
}

func signSolver(t *testing.T, e engine.Engine) string {
	solution, err := solver.New(e, solver.Options{}).Try(t.Context(), e.Initial(), 100_000)
	if solution == nil {
		t.Fatal("not solved:", err)
	}
	return fmt.Sprintf("%d states, line %v", solution.States(), solution.Line(e.Initial()))
}

func signPuzzle(t *testing.T, e engine.Engine) string {
	search := puzzle.New(e, e.Initial(), puzzle.Options{Memory: 64 << 20, Seed: 1})
	if err := search.Run(t.Context(), 300_000); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%d nodes, %d by %v", search.Nodes(), search.Best().Score, search.Best().Moves)
}
