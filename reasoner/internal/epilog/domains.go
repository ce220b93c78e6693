package epilog

import (
	"slices"

	"throng/internal/infix"
)

// The flow analysis finds, for one place in one argument, every symbol that can
// ever stand there. It ignores negation and how arguments go together, so it
// errs only towards too many. A domain is wired to its sources when it is first
// asked for, and so a sheet with no tables costs nothing.

// maxPath is how deep inside a term values are followed.
const maxPath = 32

// A path leads into a term: to argument index of a compound with this symbol,
// and on from there. A literal's arguments count as a compound with no name.
type path struct {
	symbol signature
	index  int
	rest   *path
	length int
}

// A domain is a growing set of symbols.
type domain struct {
	symbols []signature
	has     map[signature]bool
	// passed counts the symbols that the flows have been told of.
	passed int
	flows  []*flow
	// feeds holds the domains that are computed from this one by arithmetic.
	feeds []*domain
}

// A flow gives its target the symbols that all its sources have.
type flow struct {
	sources []*domain
	barred  []func(signature) bool
	target  *domain
}

type place struct {
	relation *relation
	// passed asks for what callers pass, and not for what the rules derive.
	passed bool
	path   *path
}

type binding struct {
	call
	variable string
	path     *path
}

type analysis struct {
	*lowering
	// budget is apart from the lowering's, since an analysis may be tried again.
	budget   *reporter
	endings  map[statePlace][]func(signature) bool
	paths    map[path]*path
	places   map[place]*domain
	bindings map[binding]*domain
	columns  map[*table][]*domain
	// lists holds the relations that list a domain, by their contents.
	lists map[string]*relation
	// unwired holds the work of connecting new domains, and changed the domains with news.
	unwired []func()
	changed []*domain
	// pos is the place in the sheet for whose sake the analysis is running.
	pos infix.Pos
}

func (l *lowering) newAnalysis() *analysis {
	return &analysis{
		lowering: l, budget: &reporter{room: 1 << 22}, endings: l.findEndings(), paths: map[path]*path{},
		places: map[place]*domain{}, bindings: map[binding]*domain{}, columns: map[*table][]*domain{}, lists: map[string]*relation{},
	}
}

func (a *analysis) pay(steps int) bool { return a.budget.afford(steps, a.pos) && !a.budget.failed }

// step returns the path that takes one step before the rest. Equal paths are identical.
func (a *analysis) step(symbol signature, index int, rest *path) *path {
	p := path{symbol, index, rest, 1}
	if rest != nil {
		p.length += rest.length
	}
	if a.paths[p] == nil {
		a.paths[p] = &p
	}
	return a.paths[p]
}

func (a *analysis) extend(p *path, symbol signature, index int) *path {
	if p == nil {
		return a.step(symbol, index, nil)
	}
	return a.step(p.symbol, p.index, a.extend(p.rest, symbol, index))
}

func (a *analysis) add(d *domain, s signature) {
	if d.has[s] || !a.pay(1) {
		return
	}
	if d.has == nil {
		d.has = map[signature]bool{}
	}
	if d.passed == len(d.symbols) {
		a.changed = append(a.changed, d)
	}
	d.has[s], d.symbols = true, append(d.symbols, s)
}

func (a *analysis) connect(f *flow) {
	for _, source := range f.sources {
		source.flows = append(source.flows, f)
	}
	if len(f.sources) > 0 {
		for _, s := range f.sources[0].symbols {
			a.offer(f, s)
		}
	}
}

func (a *analysis) offer(f *flow, s signature) {
	if a.pay(1) && !slices.ContainsFunc(f.sources, func(d *domain) bool { return !d.has[s] }) &&
		!slices.ContainsFunc(f.barred, func(barred func(signature) bool) bool { return barred(s) }) {
		a.add(f.target, s)
	}
}

// settle wires the new domains and lets symbols flow until nothing changes.
func (a *analysis) settle() {
	for ; len(a.unwired) > 0 && a.pay(1); a.unwired = a.unwired[1:] {
		a.unwired[0]()
	}
	for ; len(a.changed) > 0; a.changed = a.changed[1:] {
		for d := a.changed[0]; d.passed < len(d.symbols); d.passed++ {
			for _, f := range d.flows {
				a.offer(f, d.symbols[d.passed])
			}
		}
	}
}

// at returns the domain of a place in a relation's arguments.
func (a *analysis) at(p place) *domain {
	switch {
	case p.relation.table != nil && p.path.rest == nil:
		return a.columnsOf(p.relation.table)[p.path.index]
	case p.relation == a.does:
		p.relation = a.legal
	case p.path.length > maxPath && !a.budget.failed:
		a.budget.fail(a.pos, "cannot list the values that can reach this point: they nest deeper than %d", maxPath)
	}
	if a.places[p] != nil {
		return a.places[p]
	}
	d := &domain{}
	a.places[p] = d
	a.unwired = append(a.unwired, func() {
		if p.passed {
			for _, c := range p.relation.callers {
				a.pour(c, compound("", c.literal().args...), p.path, d)
			}
			return
		}
		clauses := p.relation.clauses
		if p.relation == a.truth {
			clauses = slices.Concat(a.init.clauses, a.next.clauses)
		}
		for _, c := range clauses {
			a.pour(call{c, len(c.body)}, compound("", c.head.args...), p.path, d)
		}
	})
	return d
}

// pour sends into a domain what a term holds at a path, just before a call.
func (a *analysis) pour(before call, t *infix.Term, p *path, into *domain) {
	for ; p != nil && signatureOf(t) == p.symbol && !isVariable(t); p = p.rest {
		t = t.Args[p.index]
	}
	switch {
	case !a.pay(1):
	case isVariable(t):
		a.connect(&flow{sources: []*domain{a.values(binding{before, t.Name, p})}, target: into})
	case p == nil:
		a.add(into, signatureOf(t))
	}
}

// values returns the domain of a bound variable: what all its earlier uses allow.
func (a *analysis) values(b binding) *domain {
	if a.bindings[b] != nil {
		return a.bindings[b]
	}
	f := &flow{target: &domain{}}
	a.bindings[b] = f.target
	use := func(part literal, args int, passed bool) {
		for i, arg := range part.args[:args] {
			a.eachPath(arg, b, func(p *path) {
				p = a.step(signature{"", len(part.args)}, i, p)
				f.sources = append(f.sources, a.at(place{part.relation, passed, p}))
			})
		}
	}
	use(b.head, b.head.given, true)
	for _, part := range b.body[:b.index] {
		if part.relation == a.distinct {
			f.barred = append(f.barred, barredByDistinct(part.args, b)...)
		} else if !part.negated {
			use(part, len(part.args), false)
		}
		if part.relation == a.truth && !part.negated && b.inPlay && b.path == nil {
			fact := part.args[0]
			f.barred = append(f.barred, a.endings[statePlace{signatureOf(fact), indexOfVariable(fact.Args, variable(b.variable))}]...)
		}
	}
	a.connect(f)
	return f.target
}

// eachPath visits the paths to a binding's variable, continued by its own path.
func (a *analysis) eachPath(t *infix.Term, b binding, visit func(*path)) {
	if !a.pay(1) {
		return
	}
	if isVariable(t) && t.Name == b.variable {
		visit(b.path)
	}
	for i, arg := range t.Args {
		a.eachPath(arg, b, func(p *path) { visit(a.step(signatureOf(t), i, p)) })
	}
}

func barredByDistinct(args []*infix.Term, b binding) []func(signature) bool {
	at := indexOfVariable(args, variable(b.variable))
	if at < 0 || b.path != nil || isVariable(args[1-at]) || len(args[1-at].Args) > 0 {
		return nil
	}
	return []func(signature) bool{func(s signature) bool { return s == signatureOf(args[1-at]) }}
}

// terms lists every whole term that a binding can have.
func (a *analysis) terms(b binding) (all []*infix.Term) {
	d := a.values(b)
	a.settle()
	for _, s := range d.symbols {
		columns := make([][]*infix.Term, s.arity)
		for i := range columns {
			columns[i] = a.terms(binding{b.call, b.variable, a.extend(b.path, s, i)})
		}
		for _, args := range a.product(columns) {
			all = append(all, compound(s.name, args...))
		}
	}
	return all
}

// product lists every way to take one term from each column.
func (a *analysis) product(columns [][]*infix.Term) [][]*infix.Term {
	rows := [][]*infix.Term{nil}
	for _, column := range columns {
		var longer [][]*infix.Term
		for _, row := range rows {
			for _, t := range column {
				if !a.pay(size(t) + size(row...)) {
					return nil
				}
				longer = append(longer, with(row, t))
			}
		}
		rows = longer
	}
	return rows
}

// reaches reports whether symbols in one domain can lead to symbols in any of the others.
func reaches(from *domain, to []*domain) bool {
	seen := map[*domain]bool{from: true}
	for queue := []*domain{from}; len(queue) > 0; queue = queue[1:] {
		if slices.Contains(to, queue[0]) {
			return true
		}
		next := slices.Clone(queue[0].feeds)
		for _, f := range queue[0].flows {
			next = append(next, f.target)
		}
		for _, d := range next {
			if !seen[d] {
				seen[d], queue = true, append(queue, d)
			}
		}
	}
	return false
}
