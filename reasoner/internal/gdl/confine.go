package gdl

import "slices"

// confine sees that a keyword's relation rests on nothing more changeable than
// the limit. Provers ask init with no state, and goal and terminal with no
// moves, so there the keyword gets copies of its relations in which those are
// empty. What legal could mean by a move is anyone's guess.
func (b *builder) confine(root Relation, limit Dependence) {
	if b.Relations[root].Depends <= limit {
		return
	}
	beyond := func(r Relation) bool { return b.Relations[r].Depends > limit }
	b.reportDependence(root, beyond)
	copies := map[Relation]Relation{root: root}
	for queue := []Relation{root}; len(queue) > 0; queue = queue[1:] {
		rules := slices.Clone(b.Relations[queue[0]].Rules)
		for i := range rules {
			rule := &rules[i]
			rule.Head.Relation, rule.Body = copies[queue[0]], slices.Clone(rule.Body)
			for j, literal := range rule.Body {
				if !literal.IsAtom() || !beyond(literal.Relation) {
					continue
				}
				if _, copied := copies[literal.Relation]; !copied {
					copies[literal.Relation] = b.inventCopy(literal.Relation)
					queue = append(queue, literal.Relation)
				}
				rule.Body[j].Relation = copies[literal.Relation]
			}
		}
		b.Relations[copies[queue[0]]].Rules = rules
	}
	b.FindStrata()
}

func (b *builder) reportDependence(root Relation, beyond func(Relation) bool) {
	const maxReported = 10
	reported := 0
	for _, atom := range b.uses(root) {
		if !beyond(atom.Relation) || atom.Relation == root || reported == maxReported {
			continue
		}
		reported++
		source := True
		if b.Relations[atom.Relation].Depends == OnMoves {
			source = Does
		}
		route := append([]*Literal{atom}, b.route(atom.Relation, source, beyond)...)
		b.found.add(fatalIf(root == Legal), atom.Pos, "%s must not depend on %s: %s",
			b.Relations[root].Name, b.Relations[source].Name, b.describeRoute(root, route))
	}
}
