package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"throng/reasoner/internal/prover"
)

const defaultMemory = 2 << 30

// Options says how to compile a game. The zero value picks the best back end.
type Options struct {
	// Backend is one of [Backends], or "" for the best that can run the game. A
	// back end that is named and cannot run is an error.
	Backend string
	// Memory bounds what compiling and proving use, in bytes. 0 means 2 GiB.
	Memory int64
}

// Backends lists the back ends that run on this machine, best first. The last
// is "prover", which evaluates the rules directly and runs every game.
func Backends() []string { return []string{prover.Backend} }

// Compile prepares rules for play. The context bounds the time that it takes.
func Compile(ctx context.Context, rules *Rules, options Options) (*Game, error) {
	if options.Backend != "" && options.Backend != prover.Backend {
		return nil, fmt.Errorf("there is no back end %q here: choose from %s", options.Backend, strings.Join(Backends(), ", "))
	}
	e, err := prover.New(ctx, rules.sheet.Program, cmp.Or(options.Memory, defaultMemory))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rules.Name(), err)
	}
	return newGame(rules, e), nil
}
