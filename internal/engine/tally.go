package engine

// Add counts the playouts of another tally as well.
func (t *Tally) Add(more Tally) {
	if t.Goals == nil {
		t.Goals = make([]int64, len(more.Goals))
	}
	t.Playouts += more.Playouts
	t.Steps += more.Steps
	t.Capacity += more.Capacity
	t.Faults |= more.Faults
	for role, sum := range more.Goals {
		t.Goals[role] += sum
	}
}

// Means returns the mean length of a playout and each role's mean goal.
func (t Tally) Means() (length float64, goals []float64) {
	playouts := float64(max(t.Playouts, 1))
	for _, sum := range t.Goals {
		goals = append(goals, float64(sum)/playouts)
	}
	return float64(t.Steps) / playouts, goals
}
