package trace

import (
	"fmt"
	"strings"

	"throng/internal/term"
)

// shownTerms is how many missing or extra terms a message lists.
const shownTerms = 20

// Difference is the first place where an engine and a trace disagree.
type Difference struct {
	// Line is the playout's line in the trace.
	Line int
	// Played lists the joint moves that lead to the place.
	Played [][]term.Term
	// What says what differs.
	What string
	// Missing is in the trace alone, and Extra in the engine's answer alone.
	Missing, Extra []term.Term
}

func (d *Difference) Error() string {
	return d.Describe(func(t term.Term) string { return string(t) })
}

// Describe is Error with the terms in some other notation.
func (d *Difference) Describe(format func(term.Term) string) string {
	list := func(terms []term.Term, most int) string {
		var texts []string
		for _, t := range terms[:min(len(terms), most)] {
			texts = append(texts, format(t))
		}
		if len(terms) > most {
			texts = append(texts, fmt.Sprintf("and %d more", len(terms)-most))
		}
		return strings.Join(texts, " ")
	}
	var text strings.Builder
	place := "at the start"
	if len(d.Played) > 0 {
		place = fmt.Sprintf("after step %d", len(d.Played))
	}
	fmt.Fprintf(&text, "the playout on line %d, %s: %s", d.Line, place, d.What)
	if len(d.Missing) > 0 {
		fmt.Fprintf(&text, "\n  only in the trace: %s", list(d.Missing, shownTerms))
	}
	if len(d.Extra) > 0 {
		fmt.Fprintf(&text, "\n  only by the rules: %s", list(d.Extra, shownTerms))
	}
	if len(d.Played) > 0 {
		text.WriteString("\n  moves so far:")
		for _, joint := range d.Played {
			fmt.Fprintf(&text, " [%s]", list(joint, len(joint)))
		}
	}
	return text.String()
}
