package prover

import (
	"context"

	"throng/internal/engine"
	"throng/internal/term"
	"throng/reasoner/internal/gdl"
)

// Inquiry asks about any relation in one state. It serves the checker, which
// needs more than a batch tells. It is not safe for concurrent use.
type Inquiry struct{ *batch }

// Inquire starts an inquiry into the state with these facts.
func (e *Engine) Inquire(ctx context.Context, facts []term.Term) (Inquiry, error) {
	state, err := e.State(facts)
	q := Inquiry{e.newBatch(0)}
	q.Watch(ctx)
	q.Load([]engine.State{state})
	return q, err
}

// Holds reports whether the relation is true of these arguments.
func (q Inquiry) Holds(relation gdl.Relation, args ...term.Term) (bool, error) {
	p, inputs := q.prepare(relation, args, 0)
	if q.err != nil {
		return false, q.err
	}
	return p.memo.firstAnswer(q.ask(p, inputs, p.inputRegisters)) != 0, q.err
}

// Values lists the relation's last argument, given those before it.
func (q Inquiry) Values(relation gdl.Relation, args ...term.Term) ([]term.Term, error) {
	p, inputs := q.prepare(relation, args, 1)
	if q.err != nil {
		return nil, q.err
	}
	values := q.answers(p, inputs, nil)
	for i, value := range values {
		values[i] = q.export(value)
	}
	if q.err != nil {
		return nil, q.err
	}
	return q.Facts(pack(values, nil)), nil
}

func (q Inquiry) prepare(relation gdl.Relation, args []term.Term, outputs int) (p *procedure, inputs []id) {
	for _, arg := range args {
		q.registry.Lock()
		shared, err := q.registry.parse(arg)
		q.registry.Unlock()
		if err != nil {
			q.fail(err)
			return nil, nil
		}
		inputs = append(inputs, q.local(shared))
	}
	return q.procedure(relation, flatPattern(len(args), outputs)), inputs
}
