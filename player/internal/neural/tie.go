package neural

import (
	"slices"

	"throng/player/internal/feature"
)

// slab is the fewest hidden units of a Net. A wider one has several slabs.
const slab = 256

// A tie makes a net as symmetric as its game. Each slab of units is cut into a block for each
// symmetry, and every block has the weights of the first, as that symmetry sees the inputs and the
// heads. So one position teaches all its images, at no cost. A few units may be left over, and are free.
type tie struct {
	// images has, for each block, what each row of the first becomes. It is lost if the sign changes.
	images [][]change
	units  int
	// Scratch space: the first block of every row, twice.
	sum, part []float32
}

func newTie(s *shape) *tie {
	same := feature.Symmetry{Inputs: countTo(len(s.inputs.Names)), Roles: countTo(s.roles)}
	t := &tie{units: slab / (1 + len(s.inputs.Symmetries))}
	for _, symmetry := range append([]feature.Symmetry{same}, s.inputs.Symmetries...) {
		var image []change
		for _, to := range append(slices.Clone(symmetry.Inputs), s.biasRow()) {
			image = append(image, change(to)<<1)
		}
		for mover, to := range append(slices.Clone(symmetry.Roles), s.several()) {
			for role, becomes := range symmetry.Roles {
				// Of opposed players only one head is learnt, so that must become the one. The other team's is its opposite.
				var opposite change
				switch own, image := s.learnt[mover][0], s.learnt[to][0]; {
				case !s.opposed():
				case role == own:
					becomes, opposite = image, change(1-s.teams[becomes]*s.teams[image])/2
				case becomes == image:
					becomes = symmetry.Roles[own]
				}
				image = append(image, change(s.headRow(to, becomes))<<1|opposite)
			}
		}
		t.images = append(t.images, image)
	}
	length := (s.rowCount()*t.units + slab - 1) / slab * slab
	t.sum, t.part = make([]float32, length), make([]float32, length)
	return t
}

func countTo(count int) (numbers []int) {
	for i := range count {
		numbers = append(numbers, i)
	}
	return numbers
}

// read takes one block of a slab's rows, in the order that an image gives them.
func (t *tie) read(into []float32, from table, first, block int, image []change) {
	for r, c := range image {
		copySigned(into[r*t.units:][:t.units], from.all[int(c>>1)*from.width+first+block*t.units:], c)
	}
}

// write gives every block of a slab the weights of a first one.
func (t *tie) write(to table, first int, from []float32) {
	for block, image := range t.images {
		for r, c := range image {
			copySigned(to.all[int(c>>1)*to.width+first+block*t.units:][:t.units], from[r*t.units:], c)
		}
	}
}

func copySigned(to, from []float32, c change) {
	if copy(to, from); c&1 == 1 {
		for i := range to {
			to[i] = -to[i]
		}
	}
}

// share gives each weight the sum of the gradients of all that are tied to it.
func (t *tie) share(gradient table) {
	for first := 0; first < gradient.width; first += slab {
		t.read(t.sum, gradient, first, 0, t.images[0])
		for block := 1; block < len(t.images); block++ {
			t.read(t.part, gradient, first, block, t.images[block])
			addScaled(t.sum, t.part, 1)
		}
		t.write(gradient, first, t.sum)
	}
}

// impose ties a new net's blocks to its first ones.
func (t *tie) impose(n *Net) {
	for first := 0; first < n.width; first += slab {
		t.read(t.sum, n.table, first, 0, t.images[0])
		t.write(n.table, first, t.sum)
	}
	// The biases are the sums of the initial state, and it is those of its mean image that must be alike.
	c := newCentre(len(n.inputs.Names))
	t.average(c.means, n.inputs.Initial)
	c.addToBias(n, -1)
}

// average makes the means of inputs that are images of each other alike. They are counted from the initial state.
func (t *tie) average(means []float32, initial []uint64) {
	initially := func(input int) float32 { return float32(initial[input/64] >> (input % 64) & 1) }
	sums := t.sum[:len(means)]
	clear(sums)
	for _, image := range t.images {
		for input, c := range image[:len(means)] {
			sums[input] += means[c>>1] + initially(int(c>>1))
		}
	}
	for input, sum := range sums {
		means[input] = sum/float32(len(t.images)) - initially(input)
	}
}

// arrange puts the blocks of a stored net in this tie's order, since another sheet of the game has the
// symmetries in another. That changes no value. It reports false if the net was not tied by these.
func (t *tie) arrange(n *Net, stored int) bool {
	if stored%slab != 0 {
		return false
	}
	inputs := len(n.inputs.Names)
	for first := 0; first < stored; first += slab {
		wanted := t.sum[:inputs*t.units]
		t.read(wanted, n.table, first, 0, t.images[0][:inputs])
		for block, image := range t.images {
			found := block
			for ; found < len(t.images); found++ {
				if t.read(t.part, n.table, first, found, image[:inputs]); alike(wanted, t.part) {
					break
				}
			}
			if found == len(t.images) {
				return false
			}
			for weights := range slices.Chunk(n.all, n.width) {
				for i := first; i < first+t.units; i++ {
					weights[i+block*t.units], weights[i+found*t.units] = weights[i+found*t.units], weights[i+block*t.units]
				}
			}
		}
	}
	return true
}

// alike allows for the inputs that no sample had, whose images may have been guessed otherwise.
func alike(a, b []float32) bool {
	const most = 0.1
	var size, distance float32
	for i, weight := range a {
		size, distance = size+float32(weight*weight), distance+float32((weight-b[i])*(weight-b[i]))
	}
	return distance <= most*size
}
