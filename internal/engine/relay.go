package engine

// A Relay is a Batch whose playouts can run on while it is loaded again, so that
// no lane has to wait for the longest. Playout, Sample, ApplyChecked and an error end them all.
type Relay interface {
	Batch
	// Relay starts a playout from the state in each of some used lanes, which must have none under way.
	// It plays until enough have ended to repay loading more, or if it started none, until all have.
	// It appends the lanes of those that ended, which the tally counts and Score tells of.
	Relay(decisive bool, starting, ended []int) ([]int, Tally)
}
