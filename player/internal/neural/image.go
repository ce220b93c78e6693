package neural

import (
	"slices"

	"throng/player/internal/feature"
)

// An image is a symmetry of the game, in the form that learning uses.
type image struct {
	// inputs has the gain of what each input becomes, and movers what each mover does.
	inputs []change
	movers []int
	// sources has the role that each one was.
	sources []int
	// fromInitial leads from the initial state to its image.
	fromInitial []change
}

func imagesOf(inputs *feature.Set, roles int) (images []image) {
	var same feature.Symmetry
	for i := range inputs.Names {
		same.Inputs = append(same.Inputs, i)
	}
	for role := range roles {
		same.Roles = append(same.Roles, role)
	}
	for _, s := range append([]feature.Symmetry{same}, inputs.Symmetries...) {
		im, initial := image{movers: append(slices.Clone(s.Roles), roles)}, make([]uint64, len(inputs.Initial))
		for from, to := range s.Inputs {
			im.inputs = append(im.inputs, change(to)<<1)
			initial[to/64] |= inputs.Initial[from/64] >> (from % 64) & 1 << (to % 64)
		}
		for role := range roles {
			im.sources = append(im.sources, slices.Index(s.Roles, role))
		}
		im.fromInitial = appendChanges(nil, inputs.Initial, initial)
		images = append(images, im)
	}
	return images
}
