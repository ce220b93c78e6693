package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// mergeAlternatives makes one rule of neighbours that differ in one changing atom, as
// those do that were written with "or". The rest of their body is then joined only once.
func (p *plan) mergeAlternatives() {
	for id := range p.Relations {
		var merged []gdl.Rule
		for rules := p.Relations[id].Rules; len(rules) > 0; {
			r, at, alike := rules[0], -1, 1
			for ; alike < len(rules); alike++ {
				differing := p.alternative(r, rules[alike])
				if differing < 0 || at >= 0 && differing != at {
					break
				}
				at = differing
			}
			if alike > 1 {
				r.Body = slices.Clone(r.Body)
				r.Body[at] = p.either(rules[:alike], at)
			}
			merged, rules = append(merged, r), rules[alike:]
		}
		p.Relations[id].Rules = merged
	}
}

// alternative returns the one place at which two rules differ, if both have a changing atom with the same variables there, or -1.
func (p *plan) alternative(a, b gdl.Rule) int {
	if len(a.Body) < 3 || len(a.Body) != len(b.Body) || !a.Head.Equal(b.Head) {
		return -1
	}
	changing := func(l gdl.Literal) bool { return l.Test == gdl.Holds && p.Relations[l.Relation].Depends == gdl.OnState }
	for at, l := range a.Body {
		if other := b.Body[at]; !l.Equal(other) {
			if changing(l) && changing(other) && slices.Equal(gdl.VarsOf(l.Args), gdl.VarsOf(other.Args)) &&
				slices.EqualFunc(a.Body[at+1:], b.Body[at+1:], gdl.Literal.Equal) {
				return at
			}
			break
		}
	}
	return -1
}

// either returns an atom that holds where that of one of the rules at this place does.
func (p *plan) either(rules []gdl.Rule, at int) gdl.Literal {
	// It must pass on the demands that any of them needs.
	origin, args := gdl.True, gdl.VarExprs(gdl.VarsOf(rules[0].Body[at].Args))
	for _, r := range rules {
		if id := r.Body[at].Relation; p.methods[id].onDemand() && p.methods[origin] != sideways {
			origin = id
		}
	}
	atom := gdl.Literal{Relation: p.add(origin, len(args), p.methods[origin]), Args: args}
	for _, r := range rules {
		p.Relations[atom.Relation].Rules = append(p.Relations[atom.Relation].Rules, gdl.NewRule(atom, r.Body[at:at+1], r.Vars))
	}
	return atom
}
