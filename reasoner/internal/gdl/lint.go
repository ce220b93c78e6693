package gdl

import (
	"fmt"
	"slices"
	"strings"

	"throng/internal/engine"
	"throng/internal/term"
)

// linter looks for likely slips in the rules as they were written.
type linter struct {
	*builder
	// written marks the relations that head a sentence, and made the symbols
	// that occur in a head's arguments, from which every term is made.
	written map[Relation]bool
	made    map[signature]bool
	// facts marks the symbols that init and next put in the state.
	facts map[signature]bool
	// relationNames and termNames list the same, for suggestions.
	relationNames, termNames []signature
	// onlyForPercepts marks the relations that sees needs, and the rest of play does not.
	onlyForPercepts []bool
	// effort bounds the comparisons, which would otherwise be quadratic.
	effort int
}

func (b *builder) lint() {
	b.warnOfForms()
	l := &linter{builder: b, written: map[Relation]bool{}, made: map[signature]bool{}, facts: map[signature]bool{}, effort: 1 << 23}
	l.collectHeads()
	l.onlyForPercepts = b.reach(Sees)
	for r, needed := range b.reach(Init, Next, Legal, Goal, Terminal) {
		l.onlyForPercepts[r] = l.onlyForPercepts[r] && !needed
	}
	used := make([]bool, len(b.Relations))
	for r := range b.Relations {
		for i := range b.Relations[r].Rules {
			l.checkRule(&b.Relations[r].Rules[i], used)
		}
	}
	l.checkKeywords(used)
	l.checkFoundations()
}

func (l *linter) collectHeads() {
	l.relationNames = slices.Clone(keywords)
	for i := range l.sheet.sentences {
		head, _ := splitRule(&l.sheet.sentences[i])
		name := signature{fold(head.Name), len(head.Args)}
		if r, known := l.index[name]; known && !l.written[r] {
			l.written[r], l.relationNames = true, append(l.relationNames, name)
		}
		if name == keywords[Init] || name == keywords[Next] {
			l.facts[signature{fold(head.Args[0].Name), len(head.Args[0].Args)}] = true
		}
		head.walk(func(n *Node) {
			if name := (signature{fold(n.Name), len(n.Args)}); n != head && !n.Variable && !l.made[name] {
				l.made[name], l.termNames = true, append(l.termNames, name)
			}
		})
	}
}

func (l *linter) checkRule(rule *Rule, used []bool) {
	l.checkHead(rule.Head)
	for i, literal := range rule.Body {
		outcome := "so the rule can never fire this way"
		switch literal.Test {
		case Fails:
			outcome = "so its negation always holds"
		case Distinct, Same:
			l.checkComparison(literal)
			continue
		}
		used[literal.Relation] = true
		// A percept often tells of the next state, and the managers of GDL-II allow that.
		if (literal.Relation == Init || literal.Relation == Next && !l.onlyForPercepts[rule.Head.Relation]) && literal.Pos != (Pos{}) {
			l.found.add(Tolerated, literal.Pos, "%s may only be a fact or the head of a rule, not a condition", l.title(literal.Relation))
		}
		if reason, hint := l.whyNever(literal); reason != "" {
			l.found.add(Warning, literal.Pos, "%s, %s%s", reason, outcome, hint)
		}
		if literal.Test == Fails && l.afford(len(rule.Body)) && slices.ContainsFunc(rule.Body, func(other Literal) bool {
			return other.Test == Holds && other.Relation == literal.Relation && EqualExprs(other.Args, rule.Body[i].Args)
		}) {
			l.found.add(Warning, literal.Pos, "%s must both hold and not hold, so the rule can never fire this way", l.title(literal.Relation))
		}
	}
}

func (l *linter) afford(effort int) bool {
	l.effort -= effort
	return l.effort > 0
}

func (l *linter) checkHead(head Literal) {
	if !head.Relation.takesRole() {
		return
	}
	if role := head.Args[0]; !role.IsVar() && len(l.Roles) > 0 && !l.mayDerive(Role, head.Args[:1]) {
		var roles []signature
		for _, known := range l.Roles {
			roles = append(roles, signature{known.Name(), len(known.Args())})
		}
		l.found.add(Warning, head.Pos, "%s is not a role%s", l.quote(role.Name), l.suggest(signature{role.Name, len(role.Args)}, roles))
	}
	if value := head.Args[1]; head.Relation == Goal && !value.IsVar() {
		if _, sound := engine.GoalValue(term.Term(value.Name)); !sound || len(value.Args) > 0 {
			l.found.add(Warning, head.Pos, "%s", BadGoalMessage(l.quote(value.Name)))
		}
	}
}

// BadGoalMessage says that a value cannot be a goal.
func BadGoalMessage(value string) string {
	return fmt.Sprintf("the goal %s is not a whole number from 0 to 100", value)
}

func (l *linter) checkComparison(c Literal) {
	left, right := c.Args[:1], c.Args[1:]
	if c.Test == Distinct && EqualExprs(left, right) || c.Test == Same && !MayMatch(left, right) {
		l.found.add(Warning, c.Pos, "this comparison never holds, so the rule can never fire this way")
	}
}

func (l *linter) quote(name string) string { return Clip(l.sheet.spell(name)) }

// whyNever explains an atom that nothing can make true, or returns "".
func (l *linter) whyNever(atom Literal) (reason, hint string) {
	r, definition := atom.Relation, &l.Relations[atom.Relation]
	switch {
	case l.original(r) < 0:
		return "", ""
	case r == True && l.isRelationAlone(atom.Args[0]):
		return fmt.Sprintf("%s is a relation, not a fact of the state", l.quote(atom.Args[0].Name)), "; remove the true round it"
	case r != True && r != Does && !l.written[r]:
		name := signature{definition.Name, definition.Arity}
		if hint = l.suggest(name, l.relationNames); l.facts[name] {
			hint = "; it is a fact of the state, so put true round it"
		}
		return fmt.Sprintf("the relation %s is never defined", l.title(r)), hint
	}
	if name, found := l.unmade(atom.Args); found {
		return fmt.Sprintf("no fact or rule produces %s", l.quote(name.name)), l.suggest(name, l.termNames)
	}
	switch {
	case r == True && !l.mayDerive(Init, atom.Args) && !l.mayDerive(Next, atom.Args):
		return "no init or next gives a fact like this", ""
	case r == Does && !l.mayDerive(Legal, atom.Args):
		return "no legal rule allows a move like this", ""
	case r != True && r != Does && !l.mayDerive(r, atom.Args):
		return fmt.Sprintf("no fact or rule of %s matches this", l.title(r)), ""
	}
	return "", ""
}

// isRelationAlone reports whether a term has the name of a relation, and of no fact.
func (l *linter) isRelationAlone(e Expr) bool {
	name := signature{e.Name, len(e.Args)}
	r, known := l.index[name]
	return known && (l.written[r] || r == True || r == Does) && !l.facts[name]
}

func (l *linter) unmade(args []Expr) (name signature, found bool) {
	for _, arg := range args {
		if name = (signature{arg.Name, len(arg.Args)}); !arg.IsVar() && !l.made[name] {
			return name, true
		}
		if name, found = l.unmade(arg.Args); found {
			break
		}
	}
	return name, found
}

func (l *linter) mayDerive(r Relation, args []Expr) bool {
	size, rules := 1+ExprSize(args), l.Relations[r].Rules
	for i := range rules {
		if !l.afford(size) || MayMatch(rules[i].Head.Args, args) {
			return true
		}
	}
	return false
}

// checkKeywords reports those that are missing or misspelt.
func (l *linter) checkKeywords(used []bool) {
	for _, r := range []Relation{Legal, Goal, Terminal} {
		if !l.written[r] {
			l.found.add(Warning, l.Locate(Role), "%s is never defined", l.Relations[r].Name)
		}
	}
	var missing []string
	if l.Find(BaseName) < 0 {
		missing = append(missing, "no (base FACT)")
	}
	if l.Find(InputName) < 0 {
		missing = append(missing, "no (input ROLE MOVE)")
	}
	if missing != nil {
		l.found.add(Warning, l.Locate(Role), "the sheet has %s, which some players need", strings.Join(missing, " and "))
	}
	for r := Sees + 1; int(r) < len(l.Relations); r++ {
		switch definition := &l.Relations[r]; {
		case used[r] || len(definition.Rules) == 0:
		case definition.Name == keywords[Sees].name:
			l.found.add(Warning, definition.Rules[0].Head.Pos, "sees takes a role and a percept, but has %s, so nobody sees this", arguments(definition.Arity))
		case !reserved[definition.Name]:
			alike := slices.DeleteFunc(slices.Clone(keywords[:Sees]), func(k signature) bool { return k.arity != definition.Arity })
			if hint := l.suggest(signature{definition.Name, definition.Arity}, alike); hint != "" && len(definition.Name) > 3 {
				l.found.add(Warning, definition.Rules[0].Head.Pos, "the relation %s is never used%s", l.title(r), hint)
			}
		}
	}
}

// checkFoundations reports recursion that has no rule to start from.
func (l *linter) checkFoundations() {
	stratumOf := l.FindStrata()
	for i, stratum := range l.Strata {
		starts := func(rule Rule) bool {
			return !slices.ContainsFunc(rule.Body, func(c Literal) bool { return c.Test == Holds && stratumOf[c.Relation] == i })
		}
		if !stratum.Recursive || slices.ContainsFunc(stratum.Relations, func(r Relation) bool {
			return slices.ContainsFunc(l.Relations[r].Rules, starts)
		}) {
			continue
		}
		r := slices.Min(stratum.Relations)
		l.found.add(Warning, l.Relations[r].Rules[0].Head.Pos, "every rule for %s needs %[1]s already, so they can never fire", l.title(r))
	}
}
