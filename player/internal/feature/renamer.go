package feature

import (
	"fmt"
	"math"
	"slices"

	"throng/internal/circuit"
	"throng/internal/term"
)

const (
	// A slot of over maxSlot symbols is a counter's, and keeps them.
	maxSlot = 64
	// maxWords bounds the words of the other slots, and maxTerm those of one vertex. The work goes by their squares.
	maxWords, maxTerm = 800, 32
	// Edges are told apart by whether a wire is read plainly, inverted or not at all.
	labels = belongs + 1
)

// A slot is one place in the terms of one relation, and a word is a symbol in its slot. The zero slot has the roles.
type (
	slot struct {
		relation string
		place    int
	}
	word struct {
		slot
		symbol term.Term
	}
)

// edgeCounts has the square roots of the counts of edges between the vertices with one word and those with another, by label and direction.
type edgeCounts [2 * labels]float32

func (c edgeCounts) any() bool { return c != edgeCounts{} }

func (c *edgeCounts) distance(other *edgeCounts) (sum float32) {
	for label := range c {
		off := c[label] - other[label]
		sum += float32(off * off)
	}
	return sum
}

// A renamer guesses a symmetry as one that gives each word another of its slot. One rule
// that favours a role throws colour refinement, but hardly changes how often two words meet.
type renamer struct {
	// words has those that may be renamed, and numbers their places in it.
	words   []word
	numbers map[word]int
	// choices has, for each of them, the numbers of all in its slot.
	choices [][]int
	// counts has those between each two of them.
	counts [][]edgeCounts
	// vertices has the words of each vertex of a shape, and byKey finds one by its words.
	vertices [][]word
	byKey    map[string]int
	// ignored has those whose edges do not count.
	ignored map[int32]bool
	// isInput has those of the facts that are inputs.
	isInput map[int]bool
	// board is the relation with the most inputs.
	board string
}

// newRenamer returns nil if there are too many words, or no inputs. It serves any shape, once countEdges has been called for that.
func (d *designer) newRenamer(derived []input) *renamer {
	r, slots := &renamer{numbers: map[word]int{}, vertices: d.words(derived), isInput: map[int]bool{}}, map[slot][]word{}
	all := slices.Concat(r.vertices...)
	for _, w := range all {
		if known := slots[w.slot]; len(known) <= maxSlot && !slices.Contains(known, w) {
			slots[w.slot] = append(known, w)
		}
	}
	for _, w := range all {
		if _, known := r.numbers[w]; known || len(slots[w.slot]) > maxSlot {
			continue
		}
		var choices []int
		for _, w := range slots[w.slot] {
			r.numbers[w], choices, r.words = len(r.words), append(choices, len(r.words)), append(r.words, w)
		}
		r.choices = append(r.choices, slices.Repeat([][]int{choices}, len(choices))...)
	}
	if len(r.words) > maxWords || len(d.facts) == 0 || slices.ContainsFunc(r.vertices, func(words []word) bool { return len(words) > maxTerm }) {
		return nil
	}
	for _, fact := range d.facts {
		r.isInput[fact.wire.Node()] = true
	}
	board := slices.MaxFunc(byRelation(d.facts, func(in input) term.Term { return in.name }), func(a, b []input) int { return len(a) - len(b) })
	r.board = r.vertices[board[0].wire.Node()][0].relation
	r.ignored, r.byKey = d.neverLegal(), map[string]int{}
	for v, words := range r.vertices {
		r.byKey[keyOf(words)] = v
	}
	return r
}

// words returns those of each vertex of a shape.
func (d *designer) words(derived []input) [][]word {
	vertices := [][]word{nil}
	add := func(kind string, t term.Term, words ...word) {
		all := symbols(t)
		relation := fmt.Sprint(kind, " ", all[0], " ", len(all))
		for place, symbol := range all {
			words = append(words, word{slot{relation, place}, symbol})
		}
		vertices = append(vertices, words)
	}
	for _, fact := range d.network.Facts {
		add("fact", fact.Term)
	}
	for _, role := range d.network.Roles {
		for _, move := range role.Moves {
			add("move", move.Term, word{symbol: role.Name})
		}
	}
	for _, in := range derived {
		add("input", in.name)
	}
	for _, role := range d.network.Roles {
		vertices = append(vertices, []word{{symbol: role.Name}})
	}
	for _, role := range d.network.Roles {
		for _, goal := range role.Goals {
			add("goal", term.Term(fmt.Sprint(goal.Value)), word{symbol: role.Name})
		}
	}
	return vertices
}

// neverLegal marks the nodes of the moves that could only be legal out of turn. The circuit may have kept one role's and not the other's.
func (d *designer) neverLegal() map[int32]bool {
	defer d.forget(len(d.nodes))
	never := map[int32]bool{}
	for _, role := range d.network.Roles {
		moves := slices.Concat(kindsOfMove(role)...)
		for _, move := range withLegality(moves, d.supposing(d.turnFor(moves))) {
			never[int32(move.Does.Node())] = move.Legal == circuit.False
		}
	}
	return never
}

// countEdges also takes each vertex to have an edge to itself.
func (r *renamer) countEdges(edges []edge) {
	edges = slices.Clip(edges)
	numbers := make([][]int, len(r.vertices))
	for v, words := range r.vertices {
		for _, w := range words {
			if number, known := r.numbers[w]; known {
				numbers[v] = append(numbers[v], number)
			}
		}
		if edges = append(edges, edge{int32(v), int32(v), belongs}); r.ignored[int32(v)] {
			numbers[v] = nil
		}
	}
	r.counts = make([][]edgeCounts, len(r.words))
	for w := range r.counts {
		r.counts[w] = make([]edgeCounts, len(r.words))
	}
	for _, e := range edges {
		label := min(e.label, belongs)
		for _, from := range numbers[e.from] {
			for _, to := range numbers[e.to] {
				r.counts[from][to][label]++
				r.counts[to][from][labels+label]++
			}
		}
	}
	for _, row := range r.counts {
		for to := range row {
			for label, count := range row[to] {
				row[to][label] = float32(math.Sqrt(float64(count)))
			}
		}
	}
}

// mapping returns the image of each vertex, given that of each word. A vertex stays where it is unless its images exist, and soon lead back to it.
func (r *renamer) mapping(renamed []int) []int {
	next := make([]int, len(r.vertices))
	for v, words := range r.vertices {
		words = slices.Clone(words)
		for i, w := range words {
			if number, known := r.numbers[w]; known {
				words[i] = r.words[renamed[number]]
			}
		}
		if to := r.byKey[keyOf(words)]; r.isInput[to] == r.isInput[v] {
			next[v] = to
		}
	}
	image := make([]int, len(next))
	for v := range image {
		image[v] = v
		for to, steps := next[v], 0; steps < maxSymmetries; to, steps = next[to], steps+1 {
			if to == v {
				image[v] = next[v]
			}
		}
	}
	return image
}

func keyOf(words []word) string {
	var text []byte
	for _, w := range words {
		text = append(append(append(text, w.relation...), w.symbol...), ' ')
	}
	return string(text)
}
