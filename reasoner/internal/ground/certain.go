package ground

import (
	"slices"

	"throng/reasoner/internal/gdl"
)

// Grounding takes the negation of a changing atom to be possible, though the atom may hold
// in every state: no piece can stand between neighbouring squares. A static relation
// of the rows that are certain, negated beside it, rules those instances out.

// negateCertain adds such negations to all the plan's rules.
func (p *plan) negateCertain() {
	certain := map[gdl.Relation]gdl.Relation{}
	relations := len(p.Relations)
	// Each relation comes after those that it uses.
	for _, stratum := range p.Strata {
		for _, id := range stratum.Relations {
			if p.Relations[id].Depends != gdl.Static && p.methods[id] == inherited {
				certain[id] = p.add(id, p.Relations[id].Arity, wholeIfSmall)
			}
		}
		for _, id := range stratum.Relations {
			if to, made := certain[id]; made {
				if p.Relations[to].Rules = p.certainRules(id, certain); p.Relations[to].Rules == nil && !stratum.Recursive {
					delete(certain, id)
				}
			}
		}
	}
	for id := range relations {
		p.Relations[id].Rules = slices.Clone(p.Relations[id].Rules)
		for i, r := range p.Relations[id].Rules {
			var body []gdl.Literal
			for _, l := range r.Body {
				if to, made := certain[l.Relation]; made && l.Test == gdl.Fails {
					body = append(body, gdl.Literal{Test: gdl.Fails, Relation: to, Args: l.Args})
				}
				body = append(body, l)
			}
			p.Relations[id].Rules[i].Body = body
		}
	}
}

// certainRules returns those of a relation's rules that need only what is static or certain.
func (p *plan) certainRules(id gdl.Relation, certain map[gdl.Relation]gdl.Relation) (rules []gdl.Rule) {
	for _, r := range p.Relations[id].Rules {
		r.Head.Relation, r.Body = certain[id], slices.Clone(r.Body)
		uncertain := false
		for i, l := range r.Body {
			if to, made := certain[l.Relation]; made && l.Test == gdl.Holds {
				r.Body[i].Relation = to
			} else if l.IsAtom() && (p.Relations[l.Relation].Depends != gdl.Static || p.methods[l.Relation].onDemand()) {
				uncertain = true
			}
		}
		if !uncertain {
			rules = append(rules, r)
		}
	}
	return rules
}
