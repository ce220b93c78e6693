package neural

const (
	// A result is hardly in doubt if each player's value v has v(1-v) below maxDoubt.
	maxDoubt = 0.06
	// After minDecided such steps in a row, each step ends the game with the chance resignShare.
	minDecided, resignShare = 3, 0.3
)

// resigns reports whether a game is to be scored by the net's values, since the rest would teach little. Those must
// have moved since the root, or a net that is sure of everything would never see the end. Players that
// are not opposed play on, since they could agree that all will do well, and never find out.
func (p *selfPlay) resigns(g *game) bool {
	if !p.net.opposed() || len(g.best) == 0 {
		return false
	}
	if g.decided++; p.doubt(g.best[len(g.best)-p.net.roles:]) >= min(maxDoubt, p.doubt(g.best)/2) {
		g.decided = 0
	}
	return g.decided >= minDecided && p.random.Float32() < resignShare
}

// doubt is the same for both opposed players.
func (p *selfPlay) doubt(values []float32) float32 {
	v := values[p.net.players[0]]
	return v * (1 - v)
}
