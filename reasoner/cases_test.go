package reasoner_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"throng/reasoner"
)

// counts is a row of testdata/valid/expected.tsv.
type counts struct {
	states, terminal, playouts int
	length                     float64
	goals                      []float64
}

func (c counts) String() string {
	return fmt.Sprintf("%d states, %d terminal, %d playouts, length %.5f, goals %.4f", c.states, c.terminal, c.playouts, c.length, c.goals)
}

func (c counts) equal(d counts) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
	return c.states == d.states && c.terminal == d.terminal && c.playouts == d.playouts &&
		near(c.length, d.length) && slices.EqualFunc(c.goals, d.goals, near)
}

// eachCase runs a test on every valid case.
func eachCase(t *testing.T, test func(t *testing.T, path string, want counts)) {
	rows := strings.Split(strings.TrimSpace(string(readFile(t, "testdata/valid/expected.tsv"))), "\n")[1:]
	if sheets := glob(t, "testdata/valid/*.kif"); len(sheets) != len(rows) {
		t.Fatalf("%d sheets, but %d rows of expected values", len(sheets), len(rows))
	}
	for _, row := range rows {
		fields := strings.FieldsFunc(row, func(r rune) bool { return r == '\t' || r == ',' })
		var numbers []float64
		for _, field := range fields[1:] {
			numbers = append(numbers, must(strconv.ParseFloat(field, 64))(t))
		}
		t.Run(fields[0], func(t *testing.T) {
			test(t, "testdata/valid/"+fields[0]+".kif", counts{int(numbers[0]), int(numbers[1]), int(numbers[2]), numbers[3], numbers[4:]})
		})
	}
}

// countAll walks a whole game through the public API.
func countAll(t *testing.T, game *reasoner.Game) counts {
	seen, terminal := map[string]counts{}, 0
	var visit func(reasoner.State) counts
	visit = func(state reasoner.State) counts {
		key := fmt.Sprint(game.Facts(state))
		if c, known := seen[key]; known {
			return c
		}
		c := counts{goals: make([]float64, len(game.Roles()))}
		if must(game.Terminal(t.Context(), state))(t) {
			terminal, c.playouts = terminal+1, 1
			for role, goal := range must(game.Goals(t.Context(), state))(t) {
				c.goals[role] = float64(goal)
			}
		}
		joints := jointMoves(t, game, state)
		for _, joint := range joints {
			child := visit(must(game.Next(t.Context(), state, joint))(t))
			c.playouts += child.playouts
			c.length += (child.length + 1) / float64(len(joints))
			for role, goal := range child.goals {
				c.goals[role] += goal / float64(len(joints))
			}
		}
		seen[key] = c
		return c
	}
	c := visit(game.Initial())
	c.states, c.terminal = len(seen), terminal
	return c
}

func jointMoves(t *testing.T, game *reasoner.Game, state reasoner.State) [][]reasoner.Term {
	joints := [][]reasoner.Term{nil}
	for role := range game.Roles() {
		var longer [][]reasoner.Term
		for _, move := range must(game.Legal(t.Context(), state, role))(t) {
			for _, joint := range joints {
				longer = append(longer, append(slices.Clip(joint), move))
			}
		}
		joints = longer
	}
	return joints
}

func TestValidCases(t *testing.T) {
	eachCase(t, func(t *testing.T, path string, want counts) {
		rules := parseFile(t, path)
		for _, backend := range reasoner.Backends() {
			// Its counters can be grounded only by knowing when the game ends.
			if stem(path) == "nested_counter" && backend != prover {
				continue
			}
			t.Run(backend, func(t *testing.T) {
				game := compile(t, rules, backend)
				if got := countAll(t, game); !got.equal(want) {
					t.Errorf("got %v, want %v", got, want)
				}
				expectMeans(t, game, want)
			})
		}
	})
}

// expectMeans allows five standard errors of the widest spread that a value can have.
func expectMeans(t *testing.T, game *reasoner.Game, want counts) {
	const playouts = 6000
	got := must(game.Playouts(t.Context(), game.Initial(), playouts, 1))(t)
	slack := 5 / math.Sqrt(playouts)
	if got.Playouts != playouts || math.Abs(got.MeanLength-want.length) > slack*want.length/2 {
		t.Errorf("%d playouts have mean length %.3f, want %d and %.3f", got.Playouts, got.MeanLength, playouts, want.length)
	}
	if !slices.EqualFunc(got.MeanGoals, want.goals, func(a, b float64) bool { return math.Abs(a-b) <= slack*50 }) {
		t.Errorf("playouts have mean goals %.2f, want %.2f", got.MeanGoals, want.goals)
	}
}

func TestStandardKIFIsTheSameGame(t *testing.T) {
	eachCase(t, func(t *testing.T, path string, want counts) {
		text := parseFile(t, path).KIF()
		for _, unportable := range []string{"(and ", "(not (or ", "(or)", ";"} {
			if strings.Contains(text, unportable) {
				t.Errorf("%q is left in\n%s", unportable, text)
			}
		}
		game := compile(t, must(reasoner.Parse("again", []byte(text)))(t), prover)
		if got := countAll(t, game); !got.equal(want) {
			t.Errorf("got %v, want %v, from\n%s", got, want, text)
		}
	})
}
