package epilog

import (
	"strconv"

	"throng/internal/infix"
)

// maxCounted bounds the candidates of a count, whose circuit grows with their square.
const maxCounted = 1024

const countRange = "range"

// A count is one use of countofall. It becomes a running tally along a list of
// everything that might be counted.
type count struct {
	// outline stands in for the tally during the analysis:
	// count(INPUTS,N) :- ~counted(INPUTS,ITEM) & range(N). The ~ passes the
	// inputs on without narrowing them, since a count may be 0.
	outline *clause
	// listing is the outline with just counted(INPUTS,ITEM), which gives the candidates.
	listing    *clause
	candidates [][]*infix.Term
	// total is the end of the tally, which replaces the outline's body.
	total literal
}

func (b *body) count(t *infix.Term) {
	template, query := t.Args[0], t.Args[1]
	inputs, _ := b.bound.split(template, query)
	_, item := b.bound.split(template)
	counted := b.auxiliary("counted", t.Pos, inputs, item, query)
	result, n := b.newRelation("count", len(inputs)), fresh("n")
	outline := b.define(result.of(t.Pos, with(inputs, n)...), not(counted), b.newTable(countRange, t.Pos).of(t.Pos, n))
	b.counts = append(b.counts, &count{outline: outline, listing: &clause{head: outline.head, body: []literal{counted}}})
	b.add(result.of(t.Pos, with(inputs, t.Args[2])...))
}

// growCounts lists the candidates afresh, and reports whether any count can now go higher.
func (a *analysis) growCounts() (grew bool) {
	for _, c := range a.counts {
		counted := c.listing.body[0]
		a.pos = counted.pos
		var columns [][]*infix.Term
		total := 1
		for _, v := range counted.args[counted.given:] {
			values := a.terms(binding{call: call{c.listing, 1}, variable: v.Name})
			columns, total = append(columns, values), min(total*len(values), maxCounted+1)
		}
		if total > maxCounted {
			a.budget.fail(a.pos, "countofall may have more than %d different things to count, which is too many", maxCounted)
			return false
		}
		c.candidates = a.product(columns)
		totals := a.columnsOf(c.outline.body[1].table)[0]
		for n := len(totals.symbols); n <= total; n++ {
			a.add(totals, signature{strconv.Itoa(n), 0})
			grew = true
		}
	}
	return grew
}

func (a *analysis) writeCount(c *count) {
	counted := c.listing.body[0]
	pos, inputs, item := counted.pos, counted.args[:counted.given], counted.args[counted.given:]
	tally, candidate, plusOne := a.newRelation("tally", 0), a.newRelation("candidate", 0), a.newRelation("plus_one", 0)
	for i, args := range c.candidates {
		a.define(candidate.of(pos, with(args, integer(i), integer(i+1))...))
		a.define(plusOne.of(pos, integer(i), integer(i+1)))
	}
	before, after, n, more := fresh("before"), fresh("after"), fresh("n"), fresh("more")
	step, sofar := candidate.of(pos, with(item, before, after)...), tally.of(pos, with(inputs, before, n)...)
	guards := a.guards(c.outline, inputs)
	a.define(tally.of(pos, with(inputs, integer(0), integer(0))...), guards...)
	a.define(tally.of(pos, with(inputs, after, more)...), step, counted, sofar, plusOne.of(pos, n, more))
	a.define(tally.of(pos, with(inputs, after, n)...), append(guards, step, not(counted), sofar)...)
	c.total = tally.of(pos, with(inputs, integer(len(c.candidates)), n)...)
}
