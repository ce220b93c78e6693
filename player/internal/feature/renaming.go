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
	// misfits says how badly each word's ties to those that are settled would fit each of its rivals. 1 is a perfect fit.
	misfits [][]float32
}

// start settles the words that have no rival, and gives each role's name to the role at its place in to, in every slot that has both.
func (r *renamer) start(roles, to []circuit.Role) *renaming {
	m := &renaming{r, slices.Repeat([]int{-1}, len(r.words)), make([]bool, len(r.words)), nil}
	for _, rivals := range r.rivals {
		m.misfits = append(m.misfits, slices.Repeat([]float32{1}, len(rivals)))
	}
	for from, w := range r.words {
		if role := slices.IndexFunc(roles, func(role circuit.Role) bool { return role.Name == w.symbol }); role >= 0 {
			if image, known := r.numbers[word{w.slot, to[role].Name}]; known {
				m.settle(from, image)
			}
		}
		if len(r.rivals[from]) == 1 && m.image[from] < 0 {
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
		misfits := r.start(roles, roles).misfits
		for from, rivals := range r.rivals {
			for i := 1; i < len(rivals) && from == rivals[0] && r.words[from].relation == r.board; i++ {
				if misfits[from][i] > maxFirstMisfit {
					continue
				}
				if m := r.start(roles, roles); m.image[from] < 0 && !m.taken[rivals[i]] {
					if m.settle(from, rivals[i]); !yield(m) {
						return
					}
				}
			}
		}
	}
}

// finish settles the clearest word, again and again.
func (m *renaming) finish() {
	for slices.Contains(m.taken, false) {
		m.settle(m.clearest())
	}
}

func (m *renaming) settle(from, to int) {
	m.image[from], m.taken[to] = to, true
	for first := 0; first < len(m.words); first += len(m.rivals[first]) {
		ties, images := m.ties[from][first:][:len(m.rivals[first])], m.ties[to][first:][:len(m.rivals[first])]
		if !slices.ContainsFunc(ties, tie.exists) && !slices.ContainsFunc(images, tie.exists) {
			continue
		}
		for w, t := range ties {
			for i := 0; i < len(images) && m.image[first+w] < 0; i++ {
				m.misfits[first+w][i] += t.distance(&images[i])
			}
		}
	}
}

// clearest returns the open word whose best image beats its next best by the largest factor.
func (m *renaming) clearest() (from, to int) {
	var clearest float32
	for w, rivals := range m.rivals {
		best, least, next := -1, float32(math.Inf(1)), float32(math.Inf(1))
		for i := 0; i < len(rivals) && m.image[w] < 0; i++ {
			misfit := m.misfits[w][i]
			if rivals[i] == w {
				misfit /= reluctance
			}
			switch {
			case m.taken[rivals[i]]:
			case misfit < least:
				best, least, next = rivals[i], misfit, least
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
