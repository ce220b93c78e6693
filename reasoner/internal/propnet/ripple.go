package propnet

import (
	"math/bits"

	"throng/internal/circuit"
)

// A ripple holds an image of each node of a circuit. When a few inputs are given other
// images it rebuilds only the gates that this reaches, and can then take all that back.
type ripple struct {
	nodes  [][]Wire
	images []Wire
	// build makes a gate's image from those of its inputs.
	build   func(node int, images []Wire) Wire
	readers [][]int32
	// stale has a bit for each gate that is to be rebuilt.
	stale   []uint64
	changes []change
	// work counts the wires that have been followed since it was made.
	work int
}

type change struct {
	node int
	old  Wire
}

// newRipple is given the images of the inputs, and builds those of the gates that some wires need.
func newRipple(nodes [][]Wire, wires, images []Wire, build func(int, []Wire) Wire) *ripple {
	r := &ripple{nodes: nodes, images: images, build: build, readers: make([][]int32, len(nodes)), stale: make([]uint64, len(nodes)/64+1)}
	for n, needed := range circuit.Support(nodes, wires) {
		if needed && len(nodes[n]) > 0 {
			images[n] = build(n, images)
			for _, w := range nodes[n] {
				r.readers[w.Node()] = append(r.readers[w.Node()], int32(n))
			}
		}
	}
	return r
}

func (r *ripple) of(w Wire) Wire { return w.Through(r.images) }

// set changes a node's image. Its readers follow in settle.
func (r *ripple) set(node int, image Wire) {
	if r.images[node] == image {
		return
	}
	r.changes, r.images[node] = append(r.changes, change{node, r.images[node]}), image
	for _, n := range r.readers[node] {
		r.stale[n>>6] |= 1 << (n & 63)
	}
}

func (r *ripple) settle() {
	for i := range r.stale {
		for r.stale[i] != 0 {
			n := i<<6 | bits.TrailingZeros64(r.stale[i])
			r.stale[i] &= r.stale[i] - 1
			r.set(n, r.build(n, r.images))
			r.work += len(r.nodes[n])
		}
	}
}

func (r *ripple) undo() {
	for ; len(r.changes) > 0; r.changes = r.changes[:len(r.changes)-1] {
		last := r.changes[len(r.changes)-1]
		r.images[last.node] = last.old
	}
}
