package hidden

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
)

// cases holds the players' exact values.
var cases = map[string][]float64{
	"biased_rps": {50, 50}, "keep_secret": {60, 40}, "kuhn": {48.6111, 51.3889}, "leduc": {49.7432, 50.2568},
	"monty_hall": {66.6667}, "number_guessing": {70},
}

func caseSheet(name string) string { return "../cfr/testdata/" + name + ".kif" }

// response is the play that holds a thinker's goal lowest. It is found slowly and
// plainly, from every history and what the thinker shows there, without package cfr.
type response struct {
	t      testing.TB
	engine engine.Engine
	batch  engine.Batch
	// role is the responder's, or -1 if the thinker is alone.
	role  int
	moves map[string]term.Term // by the responder's observations
	forks map[string]*Thinker  // by the thinker's
}

// A world is one history, and the probability that chance and the thinker play it.
type world struct {
	state   engine.State
	weight  float64
	thinker *Thinker
	seen    string
}

// respond returns the best response to a thinker at the first state, and the thinker's expected goal.
func respond(t testing.TB, thinker *Thinker) (*response, float64) {
	e := thinker.engine
	r := &response{t, e, e.NewBatch(0), -1, map[string]term.Term{}, map[string]*Thinker{}}
	for _, role := range engine.Players(e) {
		if role != thinker.role {
			r.role = role
		}
	}
	return r, r.value([]world{{e.Initial(), 1, thinker, ""}}, "")
}

func (r *response) legal(state engine.State, role int) []engine.Move {
	if role < 0 {
		return []engine.Move{0}
	}
	r.batch.Load([]engine.State{state})
	return r.batch.Legal(0, role, nil)
}

// value is for the worlds of one of the responder's information sets.
func (r *response) value(worlds []world, seen string) float64 {
	lowest := math.Inf(1)
	for _, reply := range r.legal(worlds[0].state, r.role) {
		sum, next := 0.0, map[string][]world{}
		for _, w := range worlds {
			sum += r.expand(w, reply, next)
		}
		for _, more := range slices.Sorted(maps.Keys(next)) {
			sum += r.value(next[more], seen+more)
		}
		if sum < lowest && r.role >= 0 {
			r.moves[seen] = r.engine.Term(r.role, reply)
		}
		lowest = min(lowest, sum)
	}
	return lowest
}

// expand sorts a world's successors by what the responder sees, and sums the goals of those that end.
func (r *response) expand(w world, reply engine.Move, next map[string][]world) (sum float64) {
	own, draws := w.thinker.role, r.legal(w.state, r.engine.Chance())
	for _, c := range w.thinker.Snapshot().Moves {
		for _, draw := range draws {
			weight := w.weight * c.Probability / float64(len(draws))
			if weight == 0 {
				continue
			}
			joint := slices.Repeat([]engine.Move{draw}, w.thinker.roles)
			if joint[own], _ = r.engine.Move(own, c.Move); r.role >= 0 {
				joint[r.role] = reply
			}
			r.batch.Load([]engine.State{w.state})
			if r.batch.Apply(joint); r.batch.Terminal(0) {
				sum += weight * float64(r.batch.Goal(0, own))
				continue
			}
			o, seen := observed(r.engine, r.batch, joint, own), ""
			if r.role >= 0 {
				seen = fmt.Sprint(observed(r.engine, r.batch, joint, r.role))
			}
			key := w.seen + fmt.Sprint(o)
			if r.forks[key] == nil {
				r.forks[key] = fork(r.t, w.thinker)
				turn(r.t, r.forks[key], o, 0)
			}
			next[seen] = append(next[seen], world{r.batch.State(0, nil), weight, r.forks[key], key})
		}
	}
	return sum
}

func (r *response) contestant() contestant {
	seen := ""
	return func(last *Observation) term.Term {
		if last != nil {
			seen += fmt.Sprint(last)
		}
		return r.moves[seen]
	}
}

func TestEquilibriumHoldsItsValueAgainstTheBestResponse(t *testing.T) {
	for name, values := range cases {
		e := enginetest.Load(t, caseSheet(name), "")
		for i, role := range engine.Players(e) {
			thinker := newThinker(t, e, role, Options{})
			think(t, t.Context(), thinker)
			if s := thinker.Snapshot(); !s.Proven || math.Abs(s.Values[role]-values[i]) > 0.01 {
				t.Errorf("%s: role %d is shown %+v", name, role, s)
			}
			if _, value := respond(t, thinker); math.Abs(value-values[i]) > 0.01 {
				t.Errorf("%s: role %d gets %.4f, want %.4f", name, role, value, values[i])
			}
		}
	}
}

// Search on separate samples gets 12.5 in number_guessing, 20 in keep_secret and 50 in monty_hall.
func TestSearchValuesInformation(t *testing.T) {
	for name, want := range map[string]float64{"number_guessing": 55, "keep_secret": 40, "monty_hall": 66, "kuhn": 45} {
		e := enginetest.Load(t, caseSheet(name), "")
		thinker := newThinker(t, e, engine.Players(e)[0], Options{Nodes: 30_000})
		// Nothing can be solved in no memory.
		thinker.options.Memory, thinker.prepared = 0, true
		if err := thinker.learn(t.Context(), 90_000); err != nil {
			t.Fatal(err)
		}
		think(t, t.Context(), thinker)
		// The first move had many playouts, since noise in its mix would be exploited. The later ones are many themselves.
		thinker.options.Nodes = 4000
		if _, value := respond(t, thinker); value < want {
			t.Errorf("%s: the search gets %.1f against the best response, want %.0f", name, value, want)
		}
	}
}
