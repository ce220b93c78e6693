package gdl

import (
	"maps"
	"slices"

	"throng/internal/term"
)

// A top-down prover can play a rule such as (<= (free ?x) (not (taken ?x))),
// provided that every caller binds ?x. Here such rules are made safe by the
// magic-set transformation. Each call gets its own copy of the relation, whose
// rules start with a demand: a relation of the values that the caller passes.
//
//	(<= (legal p (go ?x)) (near ?x) (free_2 ?x))
//	(<= (free_2 ?x) (demand_3 ?x) (not (taken ?x)))
//	(<= (demand_3 ?x) (near ?x))
//
// Play then no longer needs the original, so makeSafe reports it and drops it.
// A variable that some caller leaves unbound is still unsafe in that copy.

// The shape of a call is its arguments, with one of these numbers for each variable.
const (
	given = iota
	wanted
	ignored
)

// blank fills an argument that does not matter.
var blank = Expr{Name: "_"}

type specialiser struct {
	*builder
	// open marks the relations that may rely on their callers.
	open      map[Relation]bool
	stratumOf []int
	// active holds the copies that are being defined, which recursive calls share.
	active map[callShape]specialised
}

type callShape struct {
	relation Relation
	args     string
}

type specialised struct{ copy, demand Relation }

// bindByCallers redirects every call of a relation that relies on its callers.
func (b *builder) bindByCallers() {
	s := specialiser{builder: b, open: map[Relation]bool{}, active: map[callShape]specialised{}}
	if s.findOpen(); len(s.open) == 0 {
		return
	}
	b.sheet.rewritten, s.stratumOf = true, b.FindStrata()
	for r := range Relation(len(b.Relations)) {
		if s.open[r] {
			continue
		}
		for i, rule := range b.Relations[r].Rules {
			if head := rule.Head; r.takesRole() && head.Args[0].IsVar() && slices.ContainsFunc(rule.Body, s.callsOpen) {
				rule.Body = append([]Literal{{Relation: Role, Args: head.Args[:1], Pos: head.Pos}}, rule.Body...)
			}
			b.Relations[r].Rules[i] = s.redirect(rule, r)
		}
	}
}

func (s *specialiser) callsOpen(l Literal) bool { return l.IsAtom() && s.open[l.Relation] }

// findOpen starts from the unsafe heads that play needs, and spreads to the
// relations that hand a variable of their own head on to one.
func (s *specialiser) findOpen() {
	var queue []*Rule
	callers, needed := map[Relation][]*Rule{}, s.needed()
	for r := Sees + 1; int(r) < len(needed); r++ {
		for i := range s.Relations[r].Rules {
			if needed[r] {
				queue = append(queue, &s.Relations[r].Rules[i])
			}
		}
	}
	if !slices.ContainsFunc(queue, s.reliesOnCaller) {
		return
	}
	for _, rule := range queue {
		for _, literal := range rule.Body {
			callers[literal.Relation] = append(callers[literal.Relation], rule)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if rule, r := queue[0], queue[0].Head.Relation; !s.open[r] && s.afford(rule.size(), rule.Head.Pos) && s.reliesOnCaller(rule) {
			s.open[r], queue = true, append(queue, callers[r]...)
		}
	}
}

func (s *specialiser) reliesOnCaller(rule *Rule) (relies bool) {
	bound := make([]bool, len(rule.Vars))
	for _, literal := range rule.Body {
		if literal.Test == Holds && !s.open[literal.Relation] {
			EachVar(literal.Args, func(v int) { bound[v] = true })
		}
	}
	EachVar(rule.Head.Args, func(v int) { relies = relies || !bound[v] })
	return relies
}

// redirect points the calls in a rule of the author's relation at copies. Every
// other condition can bind their variables, and so can the calls before them.
func (s *specialiser) redirect(rule Rule, of Relation) Rule {
	if !slices.ContainsFunc(rule.Body, s.callsOpen) {
		return rule
	}
	body, uses := slices.Clone(rule.Body), make([]int, len(rule.Vars))
	for _, literal := range append(body, rule.Head) {
		EachVar(literal.Args, func(v int) { uses[v]++ })
	}
	// A demand that rests on the rule's own recursion could tie a negation into
	// a cycle, so such conditions are the last resort.
	var plain, lastResort []Literal
	for _, literal := range body {
		switch r := literal.Relation; {
		case literal.Test != Holds || s.open[r]:
		case int(r) < len(s.stratumOf) && s.stratumOf[r] == s.stratumOf[of]:
			lastResort = append(lastResort, literal)
		default:
			plain = append(plain, literal)
		}
	}
	for _, test := range []Test{Holds, Fails} {
		for i, call := range body {
			if call.Test != test || !s.open[call.Relation] || !s.afford(rule.size(), call.Pos) {
				continue
			}
			binders, bound := bindersOf(call, plain, lastResort)
			shape := shapeOf(call.Args, bound, uses)
			target := s.specialise(call.Relation, shape, call.Pos)
			s.addRule(NewRule(Literal{Relation: target.demand, Args: rule.inputs(call.Args, shape), Pos: call.Pos}, binders, rule.Vars))
			if body[i].Relation, body[i].Args = target.copy, dropIgnored(call.Args, shape); test == Holds {
				lastResort = append(lastResort, body[i])
			}
		}
	}
	return NewRule(rule.Head, body, rule.Vars)
}

// bindersOf picks the conditions that give values to a call's variables.
func bindersOf(call Literal, plain, lastResort []Literal) (binders []Literal, bound map[int]bool) {
	passed, bound := map[int]bool{}, map[int]bool{}
	EachVar(call.Args, func(v int) { passed[v] = true })
	for i, literal := range slices.Concat(plain, lastResort) {
		binds := map[int]bool{}
		EachVar(literal.Args, func(v int) {
			if passed[v] && (i < len(plain) || !bound[v]) {
				binds[v] = true
			}
		})
		if maps.Copy(bound, binds); len(binds) > 0 {
			binders = append(binders, literal)
		}
	}
	return binders, bound
}

func shapeOf(args []Expr, bound map[int]bool, uses []int) []Expr {
	shape := Substitute(args, func(v int) Expr {
		if bound[v] {
			return Expr{Var: given}
		}
		return Expr{Var: wanted}
	})
	for i, arg := range args {
		if arg.IsVar() && uses[arg.Var] == 1 {
			shape[i].Var = ignored
		}
	}
	return shape
}

// specialise copies the rules of a relation that can answer calls of one shape.
func (s *specialiser) specialise(r Relation, shape []Expr, pos Pos) specialised {
	key := callShape{r, kif{}.write(Expr{Name: "_", Args: shape}.node([]string{"?given", "?wanted", "?ignored"}))}
	if target, recursive := s.active[key]; recursive {
		return target
	}
	target := specialised{s.inventCopy(r), s.invent("demand", len(shape))}
	if len(s.active) == term.MaxDepth {
		s.found.add(Fatal, pos, "more than %d relations in a row leave a variable for their caller to bind", term.MaxDepth)
		return target
	}
	s.active[key] = target
	defer delete(s.active, key)
	for _, rule := range s.Relations[r].Rules {
		if !s.afford(rule.size(), pos) || !MayMatch(rule.Head.Args, shape) {
			continue
		}
		demand := Literal{Relation: target.demand, Args: rule.inputs(rule.Head.Args, shape), Pos: rule.Head.Pos}
		rule.Head.Relation, rule.Head.Args = target.copy, dropIgnored(rule.Head.Args, shape)
		if s.reliesOnCaller(&rule) {
			rule.Body = append([]Literal{demand}, rule.Body...)
		}
		s.addRule(s.redirect(NewRule(rule.Head, rule.Body, rule.Vars), r))
	}
	return target
}

// inputs copies the parts of the arguments that a call of this shape gives.
func (r *Rule) inputs(args, shape []Expr) []Expr {
	kept := slices.Clone(args)
	for i, part := range shape {
		whole := true
		EachVar(shape[i:i+1], func(v int) { whole = whole && v == given })
		switch {
		case whole:
		case part.IsVar():
			kept[i] = blank
		case args[i].IsVar(): // a term that is given in part binds no variable
			kept[i].Var, r.Vars = len(r.Vars), append(slices.Clip(r.Vars), "?part")
		default:
			kept[i].Args = r.inputs(args[i].Args, part.Args)
		}
	}
	return kept
}

func dropIgnored(args, shape []Expr) []Expr {
	kept := slices.Clone(args)
	for i, part := range shape {
		if part.IsVar() && part.Var == ignored {
			kept[i] = blank
		}
	}
	return kept
}
