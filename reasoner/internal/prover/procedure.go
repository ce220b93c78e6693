package prover

import (
	"encoding/binary"
	"slices"

	"throng/reasoner/internal/gdl"
)

// pattern is the shape of a call. Its variables are the inputs, which the
// caller gives, then the outputs, which it wants, then those that it ignores.
// Constants count as inputs, so that many literals share one pattern.
type pattern struct {
	args                  []gdl.Expr
	inputs, outputs, vars int
}

// flatPattern gives the first arguments whole and asks for the rest.
func flatPattern(inputs, outputs int) pattern {
	shape := pattern{inputs: inputs, outputs: outputs, vars: inputs + outputs}
	for v := range shape.vars {
		shape.args = append(shape.args, gdl.Expr{Var: v})
	}
	return shape
}

// procedure answers the calls of one pattern to one relation.
type procedure struct {
	relation gdl.Relation
	pattern
	inputRegisters []register
	// tag marks its calls in the memo.
	tag  id
	memo *memo

	// stored is set if the answers come from facts alone. They are filed under
	// their inputs all at once, when the memo's generation is not yet indexed.
	stored  bool
	indexed int
	// fanOut is the mean number of answers to a call that has any.
	fanOut float64

	compiled bool
	// clauses are tried for every call, and keyed ones for their first input that is key.
	clauses []*clause
	keyed   map[id][]*clause
	key     register
	// fixpoint is set in a recursive stratum.
	fixpoint *fixpoint
	// call is the one being answered. No procedure is entered twice at once.
	call id
}

// A call has three header cells, and an answer has one. An answer's tag is its
// call, negated.
const (
	firstAnswer = -1
	lastAnswer  = -2
	// waiting is 1 + the call's place in its fixpoint, or 0 once it is complete.
	waiting    = -3
	callHeader = 3

	nextAnswer   = -1
	answerHeader = 1
)

func (m *memo) firstAnswer(call id) id {
	if call == 0 {
		return 0
	}
	return m.cells[call+firstAnswer]
}

// link puts an answer at the end of its call's list.
func (m *memo) link(call, answer id) {
	if last := m.cells[call+lastAnswer]; last == 0 {
		m.cells[call+firstAnswer] = answer
	} else {
		m.cells[last+nextAnswer] = answer
	}
	m.cells[call+lastAnswer] = answer
}

func (m *machine) procedure(relation gdl.Relation, shape pattern) *procedure {
	return m.lookUp(relation, shape, !m.derived(relation))
}

func (m *machine) lookUp(relation gdl.Relation, shape pattern, stored bool) *procedure {
	key := []byte{0}
	if stored {
		key[0] = 1
	}
	for _, number := range []int{int(relation), shape.inputs, shape.outputs} {
		key = binary.AppendUvarint(key, uint64(number))
	}
	key = appendShape(key, shape.args)
	if p := m.procedures[string(key)]; p != nil {
		return p
	}
	p := &procedure{
		relation: relation, pattern: shape, inputRegisters: span(0, shape.inputs), stored: stored,
		tag: id(len(m.procedures)), memo: &m.memos[m.program.Relations[relation].Depends],
	}
	if stratum := m.stratumOf[relation]; stored && m.hasRules[relation] {
		p.memo = &m.memos[gdl.Static]
	} else if m.program.Strata[stratum].Recursive {
		if m.fixpoints[stratum] == nil {
			m.fixpoints[stratum] = &fixpoint{}
		}
		p.fixpoint = m.fixpoints[stratum]
	}
	m.procedures[string(key)] = p
	m.code += 256 + 16*int64(len(key))
	return p
}

func appendShape(key []byte, args []gdl.Expr) []byte {
	for _, arg := range args {
		if arg.IsVar() {
			key = binary.AppendUvarint(append(key, '?'), uint64(arg.Var))
		} else {
			key = append(appendShape(append(append(append(key, '('), arg.Name...), ' '), arg.Args), ')')
		}
	}
	return key
}

// ask returns the call with these inputs, or 0 if it has no answers. The call
// is complete, unless it is made from inside its own stratum.
func (m *machine) ask(p *procedure, frame []id, inputs []register) id {
	if p.stored {
		if p.indexed != p.memo.generation {
			m.index(p)
		}
		call, _ := p.memo.find(p.tag, frame, inputs)
		return call
	}
	call, added := p.memo.intern(callHeader, p.tag, frame, inputs)
	switch {
	case !added:
	case p.fixpoint != nil:
		m.solve(p, call)
	default:
		m.derive(p, call)
	}
	return call
}

// derive runs the clauses for a call. One answer settles a call without outputs.
func (m *machine) derive(p *procedure, call id) {
	if !p.compiled {
		m.compile(p)
	}
	p.call = call
	if m.try(p, p.clauses) || p.keyed == nil {
		return
	}
	m.try(p, p.keyed[p.memo.cells[call+1+p.key]])
}

func (m *machine) try(p *procedure, clauses []*clause) (settled bool) {
	for _, c := range clauses {
		for i := range id(p.inputs) {
			c.frame[i] = p.memo.cells[p.call+1+i]
		}
		if m.run(c, 0) && p.outputs == 0 {
			return true
		}
	}
	return false
}

// index files every fact that fits a stored procedure's pattern.
func (m *machine) index(p *procedure) {
	if !p.compiled {
		m.compile(p)
	}
	p.indexed = p.memo.generation
	c := p.clauses[0]
	first := &c.steps[0]
	for _, fact := range m.facts(p.relation) {
		// Most facts of a state have another name, and are passed over here.
		if first.op != split || m.terms.cells[fact] == first.functor {
			c.frame[0] = fact
			m.run(c, 0)
		}
	}
}

func (m *machine) facts(relation gdl.Relation) []id {
	facts, known := m.given[relation]
	if !known {
		definition := &m.program.Relations[relation]
		for _, rule := range definition.Rules {
			if len(rule.Body) == 0 {
				facts = append(facts, m.constant(gdl.Expr{Name: definition.Name, Args: rule.Head.Args}))
			}
		}
		for _, atom := range m.whole[relation] {
			facts = append(facts, m.local(atom))
		}
		slices.Sort(facts)
		facts = slices.Compact(facts)
		m.given[relation] = facts
	}
	return facts
}
