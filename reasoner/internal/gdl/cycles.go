package gdl

import (
	"slices"
	"strings"
)

// stratify orders the relations, and checks what they depend on.
func (b *builder) stratify() {
	stratumOf := b.FindStrata()
	var tangled []Fault
	for _, stratum := range b.Strata {
		if cycles := b.negativeCycles(stratum, stratumOf); cycles != nil {
			tangled = append(tangled, cycles...)
			b.narrowAtoms(stratum, stratumOf)
		}
	}
	if tangled != nil {
		b.refuseCycles(tangled)
	}
	b.confine(Init, Static)
	b.confine(Goal, OnState)
	b.confine(Terminal, OnState)
	b.confine(Legal, OnState) // last, since it may ask the two before
	b.checkRecursion()
}

// refuseCycles reports the cycles that narrowing left, and drops those that
// play does not need. If it left none, the earlier ones get a warning.
func (b *builder) refuseCycles(tangled []Fault) {
	stratumOf, needed := b.FindStrata(), b.needed()
	for _, stratum := range b.Strata {
		for _, cycle := range b.negativeCycles(stratum, stratumOf) {
			tangled = nil
			severity := fatalIf(needed[stratum.Relations[0]])
			b.found.add(severity, cycle.Pos, "negation inside a cycle, so the rules are not stratified: %s", cycle.Message)
			for _, r := range stratum.Relations {
				if severity != Fatal {
					b.Relations[r].Rules = nil
				}
			}
		}
	}
	for _, cycle := range tangled {
		b.found.add(Warning, cycle.Pos, "negation inside a cycle of names, %s: no fact rests on itself, but strict readers refuse it", cycle.Message)
	}
	b.FindStrata()
}

// negativeCycles gives the place and the route of the first few negations inside a stratum.
func (b *builder) negativeCycles(stratum Stratum, stratumOf []int) (cycles []Fault) {
	const maxReported = 10
	if !stratum.Recursive {
		return nil
	}
	for _, r := range stratum.Relations {
		inside := func(used Relation) bool { return stratumOf[used] == stratumOf[r] }
		for _, atom := range b.uses(r) {
			if atom.Test == Fails && inside(atom.Relation) && len(cycles) < maxReported {
				route := append([]*Literal{atom}, b.route(atom.Relation, r, inside)...)
				cycles = append(cycles, Fault{Pos: atom.Pos, Message: b.describeRoute(r, route)})
			}
		}
	}
	return cycles
}

// narrowAtoms points each atom inside a stratum at a copy of its relation with
// only the rules that can match it. That unties the common
// (<= (goal ?r 0) (role ?r) (not (goal ?r 100))), a cycle in name alone.
func (b *builder) narrowAtoms(stratum Stratum, stratumOf []int) {
	type pattern struct {
		relation Relation
		args     string
	}
	var atoms []*Literal
	for _, r := range stratum.Relations {
		atoms = append(atoms, slices.DeleteFunc(b.uses(r), func(l *Literal) bool {
			return int(l.Relation) >= len(stratumOf) || stratumOf[l.Relation] != stratumOf[r]
		})...)
	}
	narrowed := map[pattern]Relation{}
	for _, atom := range atoms {
		blanked := Expr{Name: "_", Args: Substitute(atom.Args, func(int) Expr { return Expr{} })}
		key := pattern{atom.Relation, kif{}.write(blanked.node([]string{"?"}))}
		if _, known := narrowed[key]; !known {
			var matching []Rule
			for _, rule := range b.Relations[atom.Relation].Rules {
				if b.room -= rule.size(); b.room < 0 {
					return
				}
				if MayMatch(rule.Head.Args, atom.Args) {
					matching = append(matching, rule)
				}
			}
			// The copies share their bodies with the originals, and so are narrowed with them.
			narrowed[key] = b.inventCopy(atom.Relation)
			for _, rule := range matching {
				rule.Head.Relation = narrowed[key]
				b.addRule(rule)
			}
		}
		atom.Relation = narrowed[key]
	}
}

// route returns the fewest atoms that lead from one relation to another.
func (b *builder) route(from, to Relation, allowed func(Relation) bool) []*Literal {
	type step struct {
		before Relation
		atom   *Literal
	}
	steps := map[Relation]step{from: {}}
	for queue := []Relation{from}; len(queue) > 0 && queue[0] != to; queue = queue[1:] {
		for _, atom := range b.uses(queue[0]) {
			if _, seen := steps[atom.Relation]; !seen && allowed(atom.Relation) {
				steps[atom.Relation] = step{queue[0], atom}
				queue = append(queue, atom.Relation)
			}
		}
	}
	var route []*Literal
	for at := steps[to]; at.atom != nil; at = steps[at.before] {
		route = append(route, at.atom)
	}
	slices.Reverse(route)
	return route
}

func (b *builder) describeRoute(from Relation, route []*Literal) string {
	const maxLength = 20
	var names []string
	if b.original(from) >= 0 {
		names = append(names, b.title(from))
	}
	for _, atom := range route {
		if atom.Test == Fails {
			names = append(names, "not "+b.title(atom.Relation))
		} else if b.original(atom.Relation) >= 0 {
			names = append(names, b.title(atom.Relation))
		}
	}
	if len(names) > maxLength {
		names = append(names[:maxLength-2], "…", names[len(names)-1])
	}
	return strings.Join(names, " -> ")
}
