package prover

import "fmt"

// register indexes a clause's frame.
type register = int32

func span(first register, count int) []register {
	regs := make([]register, count)
	for i := range regs {
		regs[i] = first + register(i)
	}
	return regs
}

// clause is a rule compiled for one procedure. Its frame starts with the
// inputs, and holds constants, variables and terms in the making. Every value
// is a ground term, so nothing is unified or undone at run time.
type clause struct {
	of    *procedure
	steps []step
	frame []id
}

type operation uint8

const (
	// same and distinct compare registers a and b.
	same operation = iota
	distinct
	// split asks that a have the functor, and puts its count arguments in b onwards.
	split
	// build puts in b the term of the functor and args.
	build
	// each goes on once for each answer to a call on args, with its count outputs in b onwards.
	each
	// none goes on if a call on args has no answer.
	none
	// yield adds args as an answer to the call at hand.
	yield
	// file adds all but the first count args as an answer to the call on those.
	file
)

type step struct {
	op operation
	// once marks an each after which nothing can change the clause's answer.
	once    bool
	a, b    register
	count   int32
	functor id
	args    []register
	callee  *procedure
}

// run goes through a clause from one step on, and reports whether it reached the end.
func (m *machine) run(c *clause, from int) bool {
	if !m.spend(c.of) {
		return false
	}
	if m.depth++; m.depth > maxDepth {
		m.exhaust(c.of, fmt.Sprintf("nests more than %d calls", maxDepth))
	}
	frame, reached := c.frame, false
steps:
	for at := from; ; at++ {
		m.fuel--
		switch s := &c.steps[at]; s.op {
		case same:
			if frame[s.a] != frame[s.b] {
				break steps
			}
		case distinct:
			if frame[s.a] == frame[s.b] {
				break steps
			}
		case split:
			cells := m.terms.cells[frame[s.a]:]
			if cells[0] != s.functor {
				break steps
			}
			for i := range s.count {
				frame[s.b+i] = cells[1+i]
			}
		case build:
			frame[s.b], _ = m.terms.intern(termHeader, s.functor, frame, s.args)
		case none:
			if s.callee.memo.firstAnswer(m.ask(s.callee, frame, s.args)) != 0 {
				break steps
			}
		case each:
			memo, call := s.callee.memo, m.ask(s.callee, frame, s.args)
			if call == 0 {
				break steps
			}
			if memo.cells[call+waiting] != 0 {
				s.callee.fixpoint.suspend(c, at, call)
				break steps
			}
			answer := memo.cells[call+firstAnswer]
			if answer == 0 {
				break steps
			}
			for {
				for i := range s.count {
					frame[s.b+i] = memo.cells[answer+1+i]
				}
				// The last answer goes on in this loop, which keeps the stack shallow.
				if answer = memo.cells[answer+nextAnswer]; answer == 0 {
					break
				}
				if m.run(c, at+1) {
					if reached = true; s.once {
						break steps
					}
				} else if m.err != nil {
					break steps
				}
			}
		case yield:
			c.of.yield(frame, s.args)
			reached = true
			break steps
		case file:
			c.of.file(frame, s.args[:s.count], s.args[s.count:])
			break steps
		}
	}
	m.depth--
	return reached
}

func (p *procedure) yield(frame []id, outputs []register) {
	answer, added := p.memo.intern(answerHeader, -p.call, frame, outputs)
	if !added {
		return
	}
	p.memo.link(p.call, answer)
	if p.fixpoint != nil {
		p.fixpoint.wake(p)
	}
}

func (p *procedure) file(frame []id, inputs, outputs []register) {
	call, _ := p.memo.intern(callHeader, p.tag, frame, inputs)
	if p.inputs+p.outputs == p.vars {
		// Different facts give different answers when nothing is ignored.
		p.memo.link(call, p.memo.push(answerHeader, -call, frame, outputs))
	} else if answer, added := p.memo.intern(answerHeader, -call, frame, outputs); added {
		p.memo.link(call, answer)
	}
}
