package ground

import (
	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/grow"
)

// termID numbers a ground term, so that equal terms have equal numbers.
type termID int32

const unbound termID = -1

// termPool holds each term as a row of its name and its arguments.
type termPool struct {
	meter   *budget.Meter
	names   []string
	symbols map[string]termID
	shapes  map[int]*shape
	entries []termEntry
	// stamp marks the terms that a count has already met.
	stamp uint32
}

// shape holds the terms of one arity.
type shape struct {
	table
	ids []termID
}

type termEntry struct {
	shape      *shape
	row, depth int32
	// length is that of the term's text, up to engine.MaxTermLength+1.
	length int32
	stamp  uint32
}

func (p *termPool) symbol(name string) termID {
	id, known := p.symbols[name]
	if !known {
		id = termID(len(p.names))
		p.names = append(p.names, name)
		p.symbols[name] = id
	}
	return id
}

// intern numbers the term whose symbol and arguments are in parts.
func (p *termPool) intern(parts []termID) (id termID, fresh bool) {
	s := p.shapes[len(parts)]
	if s == nil {
		s = &shape{table: table{width: len(parts)}}
		p.shapes[len(parts)] = s
	}
	row, fresh := s.insert(p.meter, parts)
	if fresh {
		entry, length := termEntry{shape: s, row: int32(row)}, len(p.names[parts[0]])+2
		for _, arg := range parts[1:] {
			entry.depth = max(entry.depth, p.entries[arg].depth+1)
			length += 1 + int(p.entries[arg].length)
		}
		entry.length = int32(min(length, engine.MaxTermLength+1))
		s.ids = grow.Append(s.ids, termID(len(p.entries)))
		p.entries = grow.Append(p.entries, entry)
	}
	return s.ids[row], fresh
}

func (p *termPool) parts(id termID) []termID {
	entry := &p.entries[id]
	return entry.shape.row(int(entry.row))
}

func (p *termPool) text(id termID) term.Term {
	parts := p.parts(id)
	return term.New(p.names[parts[0]], p.texts(parts[1:])...)
}

func (p *termPool) texts(ids []termID) []term.Term {
	texts := make([]term.Term, len(ids))
	for i, id := range ids {
		texts[i] = p.text(id)
	}
	return texts
}

// pattern is a ground term, a variable, or a compound with variables inside.
type pattern struct {
	// id is the ground term, or the compound's symbol; unbound marks a variable.
	id       termID
	variable int
	args     []pattern
}

func (p *termPool) patterns(exprs []gdl.Expr, variable func(int) int) []pattern {
	patterns := make([]pattern, len(exprs))
	for i, expr := range exprs {
		if expr.IsVar() {
			patterns[i] = pattern{id: unbound, variable: variable(expr.Var)}
			continue
		}
		args := p.patterns(expr.Args, variable)
		parts := []termID{p.symbol(expr.Name)}
		for _, arg := range args {
			if arg.id != unbound && arg.args == nil {
				parts = append(parts, arg.id)
			}
		}
		if patterns[i] = (pattern{id: parts[0], args: args}); len(parts) > len(args) {
			patterns[i].id, _ = p.intern(parts)
			patterns[i].args = nil
		}
	}
	return patterns
}

// match extends the binding so that the patterns equal the terms, if it can.
func (p *termPool) match(patterns []pattern, terms, binding []termID) bool {
	for i := range patterns {
		switch want, got := &patterns[i], terms[i]; {
		case want.args != nil:
			parts := p.parts(got)
			if parts[0] != want.id || len(parts) != len(want.args)+1 || !p.match(want.args, parts[1:], binding) {
				return false
			}
		case want.id != unbound:
			if want.id != got {
				return false
			}
		case binding[want.variable] == unbound:
			binding[want.variable] = got
		case binding[want.variable] != got:
			return false
		}
	}
	return true
}

// instantiate appends the terms that the patterns stand for under a binding.
func (g *grounder) instantiate(into []termID, patterns []pattern, binding []termID) []termID {
	for i := range patterns {
		switch p := &patterns[i]; {
		case p.args != nil:
			start := len(into)
			into = g.instantiate(append(into, p.id), p.args, binding)
			id, fresh := g.terms.intern(into[start:])
			if fresh {
				g.Take(4*len(p.args) + 48)
				if entry := g.terms.entries[id]; entry.depth > term.MaxDepth || entry.length > engine.MaxTermLength {
					g.Fail(errEndless)
				}
			}
			into = append(into[:start], id)
		case p.id != unbound:
			into = append(into, p.id)
		default:
			into = append(into, binding[p.variable])
		}
	}
	return into
}
