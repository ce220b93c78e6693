package circuit

// Conjuncts splits a wire into distinct wires that must all be true, the nearest first.
// It leaves a gate whole if it would then have met more than so many.
func Conjuncts(nodes [][]Wire, w Wire, most int) (parts []Wire) {
	met, seen := []Wire{w}, map[Wire]bool{}
	for i := 0; i < len(met); i++ {
		if w = met[i]; seen[w] {
			continue
		}
		seen[w] = true
		if inputs := nodes[w.Node()]; len(inputs) > 0 && !w.Inverted() && len(met)+len(inputs) <= most {
			met = append(met, inputs...)
		} else {
			parts = append(parts, w)
		}
	}
	return parts
}
