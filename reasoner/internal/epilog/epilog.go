// Package epilog translates Stanford's Epilog games into plain GDL, so that
// nothing after it needs to know the dialect.
//
// Epilog runs top down and left to right, and GDL has no order. The translation
// follows each call from the game's entry points, noting which variables are
// bound by then (body.go, views.go), and turns operations into next rules
// (operations.go). What GDL lacks becomes finite tables: sums, counts and the
// values that callers can pass (tables.go, count.go), sized by a flow analysis
// (domains.go). Where a table has to be cut short, the rules themselves record
// that play has left it (overflow.go).
package epilog

import (
	"fmt"
	"slices"

	"throng/internal/infix"
)

// Fault is something wrong with a sheet. One that is not fatal is a warning.
type Fault struct {
	Pos     infix.Pos
	Fatal   bool
	Message string
}

// Game is a translated sheet.
type Game struct {
	// Sentences is infix GDL, placed where the author wrote what each came from.
	// Its names are in lower case. It is empty if a fault is fatal.
	Sentences []*infix.Term
	Faults    []Fault
	// Limits warns of each counter that play might take out of range. Faults has them too.
	Limits []Fault

	*source
	*symbols
	// warnedMoves holds the moves that a fault already calls undefined.
	warnedMoves map[signature]bool
	// cuts holds the tables that were cut short, by the number that a state records.
	cuts []*table
}

// Recognise reports whether infix sentences are Epilog and not GDL.
func Recognise(sentences []*infix.Term) bool {
	return slices.ContainsFunc(sentences, func(sentence *infix.Term) bool {
		head := sentence
		if sentence.Is(infix.Rule) {
			head = sentence.Args[0]
		}
		return sentence.Is(infix.Operation) || signatureOf(head) == signature{"legal", 1}
	})
}

// Translate lowers a sheet to GDL.
func Translate(sentences []*infix.Term) *Game {
	l := &lowering{reporter: &reporter{room: 1 << 22}, instances: map[string]*relation{}, operations: map[signature]*relation{}}
	l.source = readSource(sentences, l.reporter)
	game := &Game{source: l.source, symbols: nameSymbols(l.source)}
	if !l.failed {
		l.lowerGame()
		game.warnedMoves = l.warnedMoves
	}
	if !l.failed {
		l.fillTables(game)
	}
	if !l.failed {
		game.Sentences = l.emit(game.symbols)
	}
	game.Faults = append(l.faults, game.Limits...)
	return game
}

// reporter collects faults, and bounds the work that a sheet can cause.
type reporter struct {
	faults []Fault
	failed bool
	// room is how many more symbols may be visited or written.
	room int
}

// maxFaults is more than any reader of faults keeps.
const maxFaults = 5000

func (r *reporter) fail(pos infix.Pos, format string, args ...any) {
	if !r.failed || len(r.faults) < maxFaults {
		r.faults = append(r.faults, Fault{pos, true, fmt.Sprintf(format, args...)})
	}
	r.failed = true
}

func (r *reporter) warn(pos infix.Pos, format string, args ...any) {
	if len(r.faults) < maxFaults {
		r.faults = append(r.faults, Fault{pos, false, fmt.Sprintf(format, args...)})
	}
}

// afford takes from the room, and reports when it runs out.
func (r *reporter) afford(size int, pos infix.Pos) bool {
	if r.room >= 0 && r.room < size {
		r.fail(pos, "the rules grow too large when translated to GDL, starting here")
	}
	r.room -= size
	return r.room >= 0
}
