package mcts

// Tune holds experimental settings.
type Tune map[string]float64

func (t Tune) get(name string, otherwise float64) float64 {
	if v, ok := t[name]; ok {
		return v
	}
	return otherwise
}
