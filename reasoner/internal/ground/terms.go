package ground

import (
	"throng/internal/term"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/grow"
)

// termID numbers a ground term, so that equal terms have equal numbers.
type termID int32

const unbound termID = -1

// termPool holds each term as a row of its name and its arguments.
type termPool struct {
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
	// size counts the symbols of the term written out, up to maxTermSize.
	size  int32
	stamp uint32
}

// A sheet may spell out a term of any size, but one that rules derive is a sign
// of growth without end once it passes these.
const (
	maxDerivedDepth = term.MaxDepth
	maxTermSize     = 1 << 16
)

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
	row, fresh := s.insert(parts)
	if fresh {
		entry := termEntry{shape: s, row: int32(row), size: 1}
		for _, arg := range parts[1:] {
			entry.depth = max(entry.depth, p.entries[arg].depth+1)
			entry.size = min(entry.size+p.entries[arg].size, maxTermSize)
		}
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
	return p.compound(p.names[parts[0]], parts[1:])
}

func (p *termPool) compound(name string, args []termID) term.Term {
	texts := make([]term.Term, len(args))
	for i, arg := range args {
		texts[i] = p.text(arg)
	}
	return term.New(name, texts...)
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
				g.spend(4*len(p.args) + 48)
				if entry := g.terms.entries[id]; entry.depth > maxDerivedDepth || entry.size >= maxTermSize {
					g.fail(errEndless)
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
