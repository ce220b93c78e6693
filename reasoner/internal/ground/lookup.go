package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// A rule often looks a value up in the state only to pass it on:
//
//	(true (cell ?x ?y king)) (not (attacked ?x ?y ?ignored))
//
// If there is provably at most one such value, the callee may as well look it up itself,
// and so may its own callees. They then have rows for "the king", not for every square.

// lookupProof bounds the steps of such a proof. That of one king for each side in chess takes a quarter of it.
const lookupProof = 1_000_000

// lookup is a fact of the state that has at most one answer for some of its variables.
type lookup struct {
	fact   gdl.Literal
	values []int
}

// pusher moves lookups into copies of the relations that are on demand.
type pusher struct {
	*grounder
	to *plan
	// copies is keyed by the relation and its lookups.
	copies map[string]gdl.Relation
}

// pushLookups rewrites a plan that is for the grounder's rules.
func (g *grounder) pushLookups(to *plan) {
	p := pusher{g, to, map[string]gdl.Relation{}}
	for id, needed := range g.needed {
		if needed {
			rules := slices.Clone(g.source.Relations[id].Rules)
			for i, r := range rules {
				rules[i] = p.push(r, func(call gdl.Literal) []lookup { return g.lookupsFor(r, call) })
			}
			to.Relations[id].Rules = rules
		}
	}
}

// lookupsFor finds the lookups whose values a call takes and the rule's head does not.
func (g *grounder) lookupsFor(r gdl.Rule, call gdl.Literal) (found []lookup) {
	taken := gdl.VarsOf(r.Head.Args)
	for at, l := range r.Body {
		if l.Test != gdl.Holds || l.Relation != gdl.True {
			continue
		}
		values := slices.DeleteFunc(gdl.VarsOf(l.Args), func(v int) bool { return columnOf(call, v) < 0 || slices.Contains(taken, v) })
		if one := (lookup{l, values}); len(values) > 0 && (call.Test == gdl.Fails || !g.joinedAnyway(r, call, one)) && g.proofs.Unique(r, at, values) {
			found, taken = append(found, one), append(taken, values...)
		}
	}
	return found
}

// joinedAnyway reports whether another atom than the call joins a lookup's values with
// other variables. Together the two may then rule out more, which matters unless both are large.
func (g *grounder) joinedAnyway(r gdl.Rule, call gdl.Literal, l lookup) bool {
	own := gdl.VarsOf(l.fact.Args)
	return slices.ContainsFunc(r.Body, func(other gdl.Literal) bool {
		vars := gdl.VarsOf(other.Args)
		return other.Test == gdl.Holds && !other.Equal(call) && (g.methods[other.Relation] != sideways || g.methods[call.Relation] != sideways) &&
			slices.ContainsFunc(vars, func(v int) bool { return slices.Contains(l.values, v) }) &&
			slices.ContainsFunc(vars, func(v int) bool { return !slices.Contains(own, v) })
	})
}

// columnOf returns the first argument that is this variable, or -1.
func columnOf(call gdl.Literal, v int) int {
	return slices.IndexFunc(call.Args, func(arg gdl.Expr) bool { return arg.IsVar() && arg.Var == v })
}

// push points a rule's calls at copies that make these lookups themselves.
func (p pusher) push(r gdl.Rule, lookups func(call gdl.Literal) []lookup) gdl.Rule {
	var body []gdl.Literal
	for _, call := range r.Body {
		if call.IsAtom() && p.methods[call.Relation].onDemand() && p.Work(len(r.Body)) {
			if found := lookups(call); len(found) > 0 {
				// The facts bind the variables that the call gains and loses.
				for _, l := range found {
					body = addLiteral(body, l.fact)
				}
				call = p.redirect(call, found)
			}
		}
		body = addLiteral(body, call)
	}
	r.Body = body
	return r
}

func addLiteral(body []gdl.Literal, l gdl.Literal) []gdl.Literal {
	if slices.ContainsFunc(body, l.Equal) {
		return body
	}
	return append(body, l)
}

// redirect returns the call of a copy. It loses the lookups' values, and gains their other variables.
func (p pusher) redirect(call gdl.Literal, lookups []lookup) gdl.Literal {
	// The template numbers a variable by its column, and the gained ones after the last.
	template, gained, arity := gdl.Rule{Head: gdl.Literal{Relation: call.Relation}}, []int{}, len(call.Args)
	columns := upTo(arity)
	for _, l := range lookups {
		l.fact.Args = gdl.Substitute(l.fact.Args, func(v int) gdl.Expr {
			if slices.Contains(l.values, v) {
				columns = slices.DeleteFunc(columns, func(column int) bool { return column == columnOf(call, v) })
				return gdl.Expr{Var: columnOf(call, v)}
			}
			if !slices.Contains(gained, v) {
				gained, columns = append(gained, v), append(columns, arity+len(gained))
			}
			return gdl.Expr{Var: arity + slices.Index(gained, v)}
		})
		template.Body = append(template.Body, l.fact)
	}
	template.Head.Args = gdl.VarExprs(columns)
	args := slices.Concat(call.Args, gdl.VarExprs(gained))
	call.Relation, call.Args = p.copyFor(template, len(gained)), gdl.Substitute(template.Head.Args, func(v int) gdl.Expr { return args[v] })
	return call
}

// copyFor defines a relation whose rules are those of the template's, each joined with the template's body.
func (p pusher) copyFor(template gdl.Rule, gained int) gdl.Relation {
	key, original := template.Key(), p.source.Relations[template.Head.Relation]
	id, made := p.copies[key]
	if made {
		return id
	}
	id = p.to.add(template.Head.Relation, len(template.Head.Args), sideways)
	p.copies[key] = id
	for _, r := range original.Rules {
		args := slices.Concat(r.Head.Args, gdl.VarExprs(upTo(len(r.Vars) + gained)[len(r.Vars):]))
		fill := func(v int) gdl.Expr { return args[v] }
		copied := gdl.Rule{Head: gdl.Literal{Relation: id, Args: gdl.Substitute(template.Head.Args, fill)}, Vars: slices.Concat(r.Vars, make([]string, gained))}
		var lookups []lookup
		for _, fact := range template.Body {
			columns := slices.DeleteFunc(gdl.VarsOf(fact.Args), func(v int) bool { return v >= original.Arity })
			size := gdl.ExprSize(fact.Args)
			fact.Args = gdl.Substitute(fact.Args, fill)
			copied.Body = append(copied.Body, fact)
			// One that grows is not passed on, or a recursion over terms would need copies without end.
			if gdl.ExprSize(fact.Args) == size {
				lookups = append(lookups, lookup{fact, gdl.VarsOf(gdl.Substitute(gdl.VarExprs(columns), fill))})
			}
		}
		copied.Body = append(copied.Body, r.Body...)
		p.Take(conditionBytes * len(copied.Body))
		copied = p.push(copied, func(call gdl.Literal) []lookup {
			return slices.DeleteFunc(slices.Clone(lookups), func(l lookup) bool {
				return len(l.values) == 0 || slices.ContainsFunc(l.values, func(v int) bool { return columnOf(call, v) < 0 })
			})
		})
		// What the rule itself asks for must stay, though no callee may take it.
		lookups = slices.DeleteFunc(lookups, func(l lookup) bool { return slices.ContainsFunc(r.Body, l.fact.Equal) })
		p.to.Relations[id].Rules = append(p.to.Relations[id].Rules, p.withoutPassed(copied, lookups))
	}
	return id
}

// withoutPassed drops from a copy's rule, whose first conditions are these lookups, those
// whose values only its callees use. Each of those implies the fact, unless it is negated.
func (p pusher) withoutPassed(r gdl.Rule, lookups []lookup) gdl.Rule {
	uses := make([]int, len(r.Vars))
	for _, l := range slices.Concat(r.Body, []gdl.Literal{r.Head}) {
		if l.Test == gdl.Fails && int(l.Relation) >= len(p.source.Relations) {
			return r
		}
		gdl.EachVar(l.Args, func(v int) { uses[v]++ })
	}
	for _, l := range lookups {
		if len(l.values) > 0 && !slices.ContainsFunc(l.values, func(v int) bool { return uses[v] > 1 }) {
			r.Body = slices.DeleteFunc(r.Body, l.fact.Equal)
		}
	}
	return r
}
