package term

import "slices"

// Without returns the terms that others lacks, in their order.
func Without(terms, others []Term) []Term {
	unwanted := make(map[Term]bool, len(others))
	for _, t := range others {
		unwanted[t] = true
	}
	return slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return unwanted[t] })
}
