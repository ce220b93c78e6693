package player

import "throng/reasoner"

// Options.Memory is divided as follows. The prover may take a quarter throughout, but
// needs that much only where it plays. Compiling peaks at about two thirds of what it is given.

func (o Options) proverMemory() int64    { return o.Memory / 4 }
func (o Options) compilingMemory() int64 { return o.Memory - o.proverMemory() }

// proverThreadMemory is what the prover needs for each thread in the largest games.
const proverThreadMemory = 8 << 20

// forSearch returns the options with the memory and the threads that a search on this game may have.
func (o Options) forSearch(game *reasoner.Game, compiling bool) Options {
	if game.Backend() != prover {
		o.Memory = o.compilingMemory()
		return o
	}
	if compiling {
		o.Threads--
	}
	o.Threads = max(min(o.Threads, int(o.proverMemory()/proverThreadMemory)), 1)
	if o.Memory /= 2; compiling {
		o.Memory /= 4
	}
	return o
}
