package prover

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// compile turns a procedure's rules into clauses. If the work is abandoned it
// leaves none, and the next call starts again.
func (m *machine) compile(p *procedure) {
	if p.stored {
		p.clauses, p.compiled = []*clause{m.filingClause(p)}, true
		return
	}
	var clauses []*clause
	rules := m.program.Relations[p.relation].Rules
	if slices.ContainsFunc(rules, func(r gdl.Rule) bool { return len(r.Body) == 0 }) {
		clauses = append(clauses, m.factsClause(p))
	}
	for i := range rules {
		if m.fuel -= 64; !m.spend(p) {
			return
		}
		if len(rules[i].Body) > 0 {
			if c := m.ruleClause(p, &rules[i]); c != nil {
				clauses = append(clauses, c)
			}
		}
	}
	p.clauses, p.compiled = clauses, true
	p.keyClauses()
}

// keyClauses sorts many clauses by the input that most of them compare with a
// constant first, so that a call tries only those that fit.
func (p *procedure) keyClauses() {
	const many = 8
	votes := make([]int, p.inputs)
	for _, c := range p.clauses {
		for input := range c.requiredInputs() {
			votes[input]++
		}
	}
	if p.inputs == 0 || slices.Max(votes) < many {
		return
	}
	p.key, p.keyed = register(slices.Index(votes, slices.Max(votes))), map[id][]*clause{}
	p.clauses = slices.DeleteFunc(p.clauses, func(c *clause) bool {
		constant, required := c.requiredInputs()[p.key]
		if required {
			p.keyed[constant] = append(p.keyed[constant], c)
		}
		return required
	})
}

// requiredInputs maps inputs to the constants that the clause's first steps
// demand. Before a clause has run, only its constants are in its frame.
func (c *clause) requiredInputs() map[register]id {
	required := map[register]id{}
	for _, s := range c.steps {
		if s.op != same {
			break
		}
		if int(s.a) < c.of.inputs && c.frame[s.b] != 0 {
			required[s.a] = c.frame[s.b]
		}
	}
	return required
}

// assembler writes one clause.
type assembler struct {
	*machine
	*clause
	// scope holds the register of each variable that has a value, or unbound.
	scope
}

type scope []register

const unbound register = -1

func newScope(vars int) scope { return slices.Repeat(scope{unbound}, vars) }

// knows reports whether every variable in the expressions has a value.
func (s scope) knows(args ...gdl.Expr) bool {
	for _, arg := range args {
		if arg.IsVar() && s[arg.Var] == unbound || !s.knows(arg.Args...) {
			return false
		}
	}
	return true
}

func (m *machine) newAssembler(p *procedure, reserved int) *assembler {
	return &assembler{machine: m, clause: &clause{of: p, frame: make([]id, reserved)}}
}

func (a *assembler) allocate(count int) register {
	a.frame = append(a.frame, make([]id, count)...)
	return register(len(a.frame) - count)
}

func (a *assembler) emit(s step) {
	a.steps = append(a.steps, s)
	a.code += 64 + 8*int64(len(s.args))
}

// value returns a register that holds an expression whose variables are known.
func (a *assembler) value(e gdl.Expr, vars scope) register {
	if e.IsVar() {
		return vars[e.Var]
	}
	args, constants := make([]register, len(e.Args)), make([]id, len(e.Args))
	for i, arg := range e.Args {
		args[i] = a.value(arg, vars)
		constants[i] = a.frame[args[i]]
	}
	into, functor := a.allocate(1), a.functor(e.Name, len(args))
	if slices.Contains(constants, 0) {
		a.emit(step{op: build, functor: functor, args: args, b: into})
	} else {
		a.frame[into], _ = a.terms.term(functor, constants...)
	}
	return into
}

// match asks that a register's term fit an expression, and binds its variables.
func (a *assembler) match(from register, e gdl.Expr, vars scope) {
	switch {
	case e.IsVar() && vars[e.Var] == unbound:
		vars[e.Var] = from
	case len(e.Args) == 0:
		a.emit(step{op: same, a: from, b: a.value(e, vars)})
	default:
		parts := a.allocate(len(e.Args))
		a.emit(step{op: split, a: from, b: parts, count: int32(len(e.Args)), functor: a.functor(e.Name, len(e.Args))})
		for i, arg := range e.Args {
			a.match(parts+register(i), arg, vars)
		}
	}
}

// filingClause takes a fact in its first register and files it under its inputs.
func (m *machine) filingClause(p *procedure) *clause {
	a, vars := m.newAssembler(p, 1), newScope(p.vars)
	if p.relation == gdl.True {
		a.match(0, p.args[0], vars)
	} else {
		a.match(0, gdl.Expr{Name: m.program.Relations[p.relation].Name, Args: p.args}, vars)
	}
	a.emit(step{op: file, args: vars[:p.inputs+p.outputs], count: int32(p.inputs)})
	return a.clause
}

// factsClause passes on the facts of a relation that has rules as well.
func (m *machine) factsClause(p *procedure) *clause {
	a := m.newAssembler(p, p.inputs)
	outputs := a.allocate(p.outputs)
	a.emit(step{op: each, callee: m.lookUp(p.relation, p.pattern, true), args: p.inputRegisters, b: outputs, count: int32(p.outputs)})
	a.emit(step{op: yield, args: span(outputs, p.outputs)})
	return a.clause
}

// ruleClause returns nil if the rule's head cannot fit the pattern.
func (m *machine) ruleClause(p *procedure, rule *gdl.Rule) *clause {
	pairs, fits := p.pair(p.args, rule.Head.Args, nil)
	if !fits {
		return nil
	}
	a, asked := m.newAssembler(p, p.inputs), newScope(p.vars)
	a.scope = newScope(len(rule.Vars))
	copy(asked, p.inputRegisters)

	// What the caller gives is matched before the body, and the rest after it.
	uses, wanted := make([]int, len(rule.Vars)), make([]bool, len(rule.Vars))
	var later []pairing
	for _, pair := range pairs {
		if asked.knows(pair.asked) {
			a.match(a.value(pair.asked, asked), pair.head, a.scope)
			continue
		}
		later = append(later, pair)
		gdl.EachVar([]gdl.Expr{pair.head}, func(v int) { uses[v], wanted[v] = uses[v]+1, true })
	}
	for _, literal := range rule.Body {
		gdl.EachVar(literal.Args, func(v int) { uses[v]++ })
	}
	decisive := 0
	for _, literal := range a.plan(rule.Body, uses) {
		decides := false
		gdl.EachVar(literal.Args, func(v int) { decides = decides || wanted[v] && a.scope[v] == unbound })
		if a.condition(literal, uses); decides {
			decisive = len(a.steps)
		}
	}
	for i := decisive; i < len(a.steps); i++ {
		a.steps[i].once = true
	}
	for _, pair := range later {
		a.match(a.value(pair.head, a.scope), pair.asked, asked)
	}
	a.emit(step{op: yield, args: asked[p.inputs : p.inputs+p.outputs]})
	return a.clause
}

// pairing is a part of a pattern and the part of a head that must equal it.
type pairing struct{ asked, head gdl.Expr }

func (p *pattern) pair(asked, head []gdl.Expr, pairs []pairing) (_ []pairing, fits bool) {
	for i, arg := range asked {
		switch {
		case arg.IsVar() && arg.Var >= p.inputs+p.outputs:
		case arg.IsVar() || head[i].IsVar():
			pairs = append(pairs, pairing{arg, head[i]})
		case arg.Name != head[i].Name || len(arg.Args) != len(head[i].Args):
			return nil, false
		default:
			if pairs, fits = p.pair(arg.Args, head[i].Args, pairs); !fits {
				return nil, false
			}
		}
	}
	return pairs, true
}

func (a *assembler) condition(l *gdl.Literal, uses []int) {
	if l.Test == gdl.Same || l.Test == gdl.Distinct {
		s := step{op: same, a: a.value(l.Args[0], a.scope), b: a.value(l.Args[1], a.scope)}
		if l.Test == gdl.Distinct {
			s.op = distinct
		}
		a.emit(s)
		return
	}
	shape, inputs, outputs := a.scope.pattern(l.Args, uses)
	s := step{op: each, callee: a.procedure(l.Relation, shape), count: int32(len(outputs))}
	if l.Test == gdl.Fails {
		s.op = none
	}
	for _, input := range inputs {
		s.args = append(s.args, a.value(input, a.scope))
	}
	s.b = a.allocate(len(outputs))
	for i, v := range outputs {
		a.scope[v] = s.b + register(i)
	}
	a.emit(s)
}

// pattern returns the shape of a literal's call, what goes in, and the
// variables that come out. A variable used nowhere else is ignored.
func (s scope) pattern(args []gdl.Expr, uses []int) (shape pattern, inputs []gdl.Expr, outputs []int) {
	var outputPlaces, ignoredPlaces []*gdl.Expr
	numbers := map[int]int{}
	var copyArgs func([]gdl.Expr) []gdl.Expr
	copyArgs = func(args []gdl.Expr) []gdl.Expr {
		copied := make([]gdl.Expr, len(args))
		for i, arg := range args {
			switch {
			case len(arg.Args) > 0:
				copied[i] = gdl.Expr{Name: arg.Name, Args: copyArgs(arg.Args)}
			case s.knows(arg):
				copied[i].Var, inputs = len(inputs), append(inputs, arg)
			case uses[arg.Var] == 1:
				ignoredPlaces = append(ignoredPlaces, &copied[i])
			default:
				if _, seen := numbers[arg.Var]; !seen {
					numbers[arg.Var], outputs = len(outputs), append(outputs, arg.Var)
				}
				copied[i].Var, outputPlaces = numbers[arg.Var], append(outputPlaces, &copied[i])
			}
		}
		return copied
	}
	shape.args = copyArgs(args)
	shape.inputs, shape.outputs, shape.vars = len(inputs), len(outputs), len(inputs)+len(outputs)+len(ignoredPlaces)
	for _, place := range outputPlaces {
		place.Var += shape.inputs
	}
	for i, place := range ignoredPlaces {
		place.Var = shape.inputs + shape.outputs + i
	}
	return shape, inputs, outputs
}
