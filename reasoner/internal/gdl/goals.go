package gdl

// rankGoals lets a goal rule answer for a role only if no earlier rule does.
// GDL allows one goal, but public GDL-II sheets give several and rely on their
// manager to take the first. Conditions that ask goal still get every answer.
func (b *builder) rankGoals() {
	rules := b.Relations[Goal].Rules
	if len(rules) < 2 {
		return
	}
	every := b.inventCopy(Goal)
	for r := range b.Relations {
		for _, atom := range b.uses(Relation(r)) {
			if atom.Relation == Goal {
				atom.Relation = every
			}
		}
	}
	b.Relations[Goal].Rules = nil
	names, both := []string{"?role", "?value"}, VarExprs([]int{0, 1})
	// scored holds of the roles that the rules so far have answered for.
	scored := b.invent("scored", 1)
	for _, rule := range rules {
		pos, earlier := rule.Head.Pos, scored
		rule.Head.Relation, scored = b.inventCopy(Goal), b.invent("scored", 1)
		b.addRule(rule)
		answer := Literal{Holds, rule.Head.Relation, both, pos}
		derive := func(r Relation, args []Expr, body ...Literal) {
			b.addRule(NewRule(Literal{Holds, r, args, pos}, body, names))
		}
		derive(Goal, both, answer, Literal{Fails, earlier, both[:1], pos})
		derive(every, both, answer)
		derive(scored, both[:1], answer)
		derive(scored, both[:1], Literal{Holds, earlier, both[:1], pos})
	}
	b.FindStrata()
}
