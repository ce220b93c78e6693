// Package draw picks among items that have probabilities.
package draw

// By picks one of the items, of which there must be some, given a number from 0 to 1.
// The first gets whatever the probabilities leave over.
func By[Item any](items []Item, probability func(Item) float64, uniform float64) Item {
	for _, item := range items {
		if uniform -= probability(item); uniform < 0 {
			return item
		}
	}
	return items[0]
}
