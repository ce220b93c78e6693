package ground

import (
	"errors"
	"fmt"
	"slices"

	"throng/internal/term"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/gdl"
	"throng/reasoner/internal/invariant"
)

// maxRuleSize bounds a rule's conditions and variables, since planning its joins is cubic.
const maxRuleSize = 10_000

// maxSearch bounds the steps of finding the atoms that can hold, unless memory is ample. It
// is 3 to 10 seconds. Rules that go on for longer mostly do so until the memory is full.
const maxSearch = 64 << 20

var (
	errLongRule = errors.New("a rule has too many conditions")
	errOpenInit = errors.New("init rests on legal, next, goal or terminal")
	errEndless  = errors.New("the rules can build ever larger terms")
)

type grounder struct {
	*budget.Meter
	// borrowed counts the bytes that come back when a rule has been evaluated.
	borrowed  int
	source    *gdl.Program
	methods   []method
	terms     termPool
	relations []*relation
	needed    []bool
	demands   map[gdl.Relation]*demand
	views     map[string]*view
	frozen    map[functor]bool
	proofs    *invariant.Prover
	program   Program
}

// Ground instantiates a game. It gives up when the context ends, when it and the stages
// after it would need more memory than the limit, or when it finds ever more atoms.
func Ground(limits budget.Limits, source *gdl.Program) (*Program, error) {
	for methods := firstMethods(source); ; {
		p, err := newPlan(limits, source, methods)
		var program *Program
		if err == nil {
			program, err = newGrounder(limits, p).run()
		}
		id, again := errors.AsType[outgrown](err)
		if !again {
			return program, err
		} else if methods[p.origins[id]] == whole {
			return nil, budget.ErrMemory
		}
		changeMethod(source, methods, p.origins[id])
		if program := groundRelaxed(limits.Impatient(), source, methods); program != nil {
			return program, nil
		}
	}
}

func newGrounder(limits budget.Limits, p *plan) *grounder {
	source := p.Program
	// Growing slices and the circuit take the other parts.
	meter := limits.Meter(4)
	meter.LimitSteps(int(max(maxSearch, limits.Memory/32)))
	g := &grounder{
		Meter:   meter,
		source:  source,
		methods: p.methods,
		terms:   termPool{meter: meter, symbols: map[string]termID{}, shapes: map[int]*shape{}},
		needed:  neededBy(source, append([]gdl.Relation{gdl.Role, gdl.Init}, outputs...)...),
		demands: map[gdl.Relation]*demand{},
		views:   map[string]*view{},
		frozen:  frozenFacts(source),
		program: Program{Atoms: 1},
	}
	for id, definition := range source.Relations {
		static := id != int(gdl.True) && id != int(gdl.Does) && !slices.Contains(outputs, gdl.Relation(id))
		g.relations = append(g.relations, &relation{table: table{width: definition.Arity}, id: gdl.Relation(id), static: static})
	}
	g.planDemands(limits.Memory)
	g.proofs, g.program.Exclusive = invariant.New(meter, source, g, separatingProof), p.exclusive
	// More moves could never get code, which is better found out early.
	g.relations[gdl.Legal].maxRows = int(limits.Memory >> 10)
	return g
}

func (g *grounder) run() (*Program, error) {
	changing := g.evaluateStatic()
	if !g.relations[gdl.Init].static {
		// Its rows would be those that may hold, and the initial state needs those that do.
		g.Fail(errOpenInit)
	}
	deriving := slices.DeleteFunc(slices.Clone(changing), func(r *rule) bool { return r.keepsFact || g.assumed(r.head.id) })
	g.saturate(slices.Concat(deriving, g.playRules(), g.demandRules()))
	g.assumeDemands()
	// What is left is sure to end, and each rule that it records counts against the memory.
	g.LimitSteps(0)
	g.numberAtoms()
	for _, r := range changing {
		g.record(r)
	}
	g.describe()
	if g.Err() != nil {
		return nil, g.Err()
	}
	return &g.program, nil
}

// outputs need atoms even where they never change, so neither they nor the
// relations that read them count as static here.
var outputs = []gdl.Relation{gdl.Next, gdl.Legal, gdl.Goal, gdl.Terminal, gdl.Sees}

// neededBy marks some relations and all that they rest on.
func neededBy(source *gdl.Program, todo ...gdl.Relation) []bool {
	needed := make([]bool, len(source.Relations))
	for ; len(todo) > 0; todo = todo[1:] {
		if needed[todo[0]] {
			continue
		}
		needed[todo[0]] = true
		for _, r := range source.Relations[todo[0]].Rules {
			for _, literal := range r.Body {
				if literal.IsAtom() {
					todo = append(todo, literal.Relation)
				}
			}
		}
	}
	return needed
}

// evaluateStatic fills the static relations that play needs, and returns the
// rules of the other needed ones.
func (g *grounder) evaluateStatic() (changing []*rule) {
	// Static relations go first, so that init is complete before frozen facts are read from it.
	strata := slices.Clone(g.source.Strata)
	slices.SortStableFunc(strata, func(a, b gdl.Stratum) int {
		return int(g.source.Relations[a.Relations[0]].Depends) - int(g.source.Relations[b.Relations[0]].Depends)
	})
	for _, stratum := range strata {
		var rules []*rule
		static := true
		for _, id := range stratum.Relations {
			static = static && g.relations[id].static
			for _, source := range g.source.Relations[id].Rules {
				if g.needed[id] && len(source.Body)+len(source.Vars) > maxRuleSize {
					g.Fail(errLongRule)
				}
				if !g.needed[id] || !g.Work(1) {
					break
				}
				r := g.compile(g.guarded(source))
				rules = append(rules, r)
				static = static && !slices.ContainsFunc(r.body, func(c condition) bool { return c.view != nil && !c.view.of.static })
			}
		}
		for _, id := range stratum.Relations {
			if g.relations[id].static = static; !static && g.methods[id] == wholeIfSmall {
				g.relations[id].maxRows = min(g.relations[id].maxRows, largeChanging)
			}
		}
		if static {
			g.saturate(rules)
		} else {
			changing = append(changing, rules...)
		}
	}
	return changing
}

// playRules say what play adds: initial and next facts become true, and legal moves get played.
func (g *grounder) playRules() []*rule {
	vars, names := []gdl.Expr{{Var: 0}, {Var: 1}}, []string{"?a", "?b"}
	derive := func(head, from gdl.Relation, args []gdl.Expr, more ...gdl.Literal) *rule {
		body := append(more, gdl.Literal{Relation: from, Args: args})
		return g.compile(gdl.Rule{Head: gdl.Literal{Relation: head, Args: args}, Body: body, Vars: names})
	}
	return []*rule{
		derive(gdl.True, gdl.Init, vars[:1]),
		derive(gdl.True, gdl.Next, vars[:1]),
		// Stands in for the frame rules.
		derive(gdl.Next, gdl.True, vars[:1]),
		derive(gdl.Does, gdl.Legal, vars, gdl.Literal{Relation: gdl.Role, Args: vars[:1]}),
	}
}

func (g *grounder) numberAtoms() {
	var owners []gdl.Relation
	for id, r := range g.relations[:len(g.source.Relations)] {
		if !r.static {
			r.first = Atom(g.program.Atoms)
			g.program.Atoms += r.rows
			owners = append(owners, gdl.Relation(id))
		}
	}
	g.program.name = func(a Atom) string {
		at, _ := slices.BinarySearchFunc(owners, a+1, func(id gdl.Relation, a Atom) int { return int(g.relations[id].first - a) })
		r := g.relations[owners[at-1]]
		if row := int(a - r.first); row < r.rows {
			return string(term.New(g.source.Relations[owners[at-1]].Name, g.terms.texts(r.row(row))...))
		}
		return fmt.Sprintf("$%d", a)
	}
}

// record adds a rule's instances to the program.
func (g *grounder) record(r *rule) {
	g.separate(r)
	factors := g.factors(r)
	if g.demands[r.head.id] != nil {
		// With its demands leading, the instances of each head come together, which is kind to the cache.
		if factors[0].leads = true; g.recordRuns(r, factors) {
			return
		}
	}
	g.evaluate(r, factors, true)
}

func (g *grounder) addRule(head Atom, body []Literal) {
	g.program.addRule(head, body)
	g.Take(16 + 6*len(body))
}

// takeFor counts bytes that last as long as a table does.
func (g *grounder) takeFor(t *table, bytes int) {
	if g.Take(bytes); t.temporary {
		g.borrowed += bytes
	}
}

// release gives back what the temporary tables took.
func (g *grounder) release() {
	g.Take(-g.borrowed)
	g.borrowed = 0
}
