package gdl

import "slices"

// uses lists the atoms in the bodies of a relation's rules.
func (p *Program) uses(r Relation) []*Literal {
	var atoms []*Literal
	for _, rule := range p.Relations[r].Rules {
		for i := range rule.Body {
			if rule.Body[i].IsAtom() {
				atoms = append(atoms, &rule.Body[i])
			}
		}
	}
	return atoms
}

// reach marks the roots and every relation that they rest on.
func (p *Program) reach(roots ...Relation) []bool {
	reached := make([]bool, len(p.Relations))
	for len(roots) > 0 {
		r := roots[len(roots)-1]
		if roots = roots[:len(roots)-1]; !reached[r] {
			reached[r] = true
			for _, atom := range p.uses(r) {
				roots = append(roots, atom.Relation)
			}
		}
	}
	return reached
}

// FindStrata sets Strata and Depends, and returns each relation's stratum. It
// is Tarjan's algorithm with its own stack, since a chain of relations may be
// as long as the sheet.
func (p *Program) FindStrata() []int {
	type visit struct {
		relation Relation
		number   int
		ahead    []*Literal
	}
	var path []visit
	var open []Relation
	low := make([]int, len(p.Relations))
	stratumOf := slices.Repeat([]int{-1}, len(p.Relations))
	enter := func(r Relation) {
		open = append(open, r)
		low[r] = len(open)
		path = append(path, visit{r, len(open), p.uses(r)})
	}
	p.Strata = nil
	for root := range p.Relations {
		if low[root] == 0 {
			enter(Relation(root))
		}
		for len(path) > 0 {
			at := &path[len(path)-1]
			if len(at.ahead) == 0 {
				if low[at.relation] == at.number {
					p.addStratum(slices.Clone(open[at.number-1:]), stratumOf)
					open = open[:at.number-1]
				}
				path = path[:len(path)-1]
			} else if used := at.ahead[0].Relation; low[used] == 0 {
				enter(used)
			} else {
				if stratumOf[used] < 0 {
					low[at.relation] = min(low[at.relation], low[used])
				}
				at.ahead = at.ahead[1:]
			}
		}
	}
	return stratumOf
}

func (p *Program) addStratum(members []Relation, stratumOf []int) {
	stratum, depends := Stratum{Relations: members}, Static
	for _, r := range members {
		stratumOf[r] = len(p.Strata)
	}
	for _, r := range members {
		switch r {
		case True:
			depends = OnState
		case Does:
			depends = OnMoves
		}
		for _, atom := range p.uses(r) {
			if stratumOf[atom.Relation] == len(p.Strata) {
				stratum.Recursive = true
			} else {
				depends = max(depends, p.Relations[atom.Relation].Depends)
			}
		}
	}
	for _, r := range members {
		p.Relations[r].Depends = depends
	}
	p.Strata = append(p.Strata, stratum)
}
