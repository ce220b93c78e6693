package feature

import (
	"iter"
	"math"
	"slices"

	"throng/internal/circuit"
)

const (
	// A word stays as it is, unless another fits better by more than the factor reluctance.
	reluctance = 1.05
	// maxFirstMisfit tells columns that are alike but for a rare rule from those that are not, whose misfits are in the hundreds.
	maxFirstMisfit = 16
)

// A renaming says what a renamer's words become, as far as that is settled.
type renaming struct {
	*renamer
	// image is negative for a word that is still open.
	image []int
	taken []bool
	// misfits says how badly each word's edges with those that are settled would fit each word of its slot. 1 is a perfect fit.
	misfits [][]float32
}

// start settles the words that are alone in their slot, and gives each role's name to the role at its place in to, in every slot that has both.
func (r *renamer) start(roles, to []circuit.Role) *renaming {
	m := &renaming{r, slices.Repeat([]int{-1}, len(r.words)), make([]bool, len(r.words)), nil}
	for _, choices := range r.choices {
		m.misfits = append(m.misfits, slices.Repeat([]float32{1}, len(choices)))
	}
	for from, w := range r.words {
		if role := slices.IndexFunc(roles, func(role circuit.Role) bool { return role.Name == w.symbol }); role >= 0 {
			if image, known := r.numbers[word{w.slot, to[role].Name}]; known {
				m.settle(from, image)
			}
		}
		if len(r.choices[from]) == 1 && m.image[from] < 0 {
			m.settle(from, from)
		}
	}
	return m
}

// passingOn starts a renaming in which each player becomes the next.
func (r *renamer) passingOn(roles []circuit.Role) *renaming {
	players := slices.DeleteFunc(slices.Clone(roles), func(role circuit.Role) bool { return role.Chance })
	return r.start(players, slices.Concat(players[1:], players[:1]))
}

// turning starts renamings that keep the roles. In each, the first word of a slot of the board becomes another that looks like it.
func (r *renamer) turning(roles []circuit.Role) iter.Seq[*renaming] {
	return func(yield func(*renaming) bool) {
		begun := r.start(roles, roles)
		for from, choices := range r.choices {
			for i := 1; i < len(choices) && from == choices[0] && r.words[from].relation == r.board; i++ {
				if begun.image[from] >= 0 || begun.taken[choices[i]] || begun.misfits[from][i] > maxFirstMisfit {
					continue
				}
				m := r.start(roles, roles)
				if m.settle(from, choices[i]); !yield(m) {
					return
				}
			}
		}
	}
}

// finish settles the clearest word again and again, and returns the image of each vertex.
func (m *renaming) finish() []int {
	for slices.Contains(m.taken, false) {
		m.settle(m.clearest())
	}
	return m.mapping(m.image)
}

func (m *renaming) settle(from, to int) {
	m.image[from], m.taken[to] = to, true
	for first := 0; first < len(m.words); first += len(m.choices[first]) {
		counts, images := m.counts[from][first:][:len(m.choices[first])], m.counts[to][first:][:len(m.choices[first])]
		if !slices.ContainsFunc(counts, edgeCounts.any) && !slices.ContainsFunc(images, edgeCounts.any) {
			continue
		}
		for w, c := range counts {
			for i := 0; i < len(images) && m.image[first+w] < 0; i++ {
				m.misfits[first+w][i] += c.distance(&images[i])
			}
		}
	}
}

// clearest returns the open word whose best image beats its next best by the largest factor.
func (m *renaming) clearest() (from, to int) {
	var clearest float32
	for w, choices := range m.choices {
		best, least, next := -1, float32(math.Inf(1)), float32(math.Inf(1))
		for i := 0; i < len(choices) && m.image[w] < 0; i++ {
			misfit := m.misfits[w][i]
			if choices[i] == w {
				misfit /= reluctance
			}
			switch {
			case m.taken[choices[i]]:
			case misfit < least:
				best, least, next = choices[i], misfit, least
			default:
				next = min(next, misfit)
			}
		}
		if best >= 0 && next/least > clearest {
			from, to, clearest = w, best, next/least
		}
	}
	return from, to
}
