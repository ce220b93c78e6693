package gdl

import "slices"

// checkRecursion applies GDL's recursion restriction where it matters: to a
// rule that wraps what it got by recursion in a larger term, and so can go on
// for ever. Such a rule is still played, since a prover that asks it only about
// given terms comes to an end.
func (b *builder) checkRecursion() {
	inside := make([]bool, len(b.Relations))
	for _, stratum := range b.Strata {
		if !stratum.Recursive {
			continue
		}
		for _, r := range stratum.Relations {
			inside[r] = true
		}
		for _, r := range stratum.Relations {
			for i := range b.Relations[r].Rules {
				b.checkGrowth(&b.Relations[r].Rules[i], inside)
			}
		}
		for _, r := range stratum.Relations {
			inside[r] = false
		}
	}
}

func (b *builder) checkGrowth(rule *Rule, inside []bool) {
	anchored := make([]bool, len(rule.Vars))
	passed := map[string]bool{}
	text := func(e Expr) string { return kif{}.write(e.node(rule.Vars)) }
	for _, literal := range rule.Body {
		switch {
		case literal.Test != Holds:
		case !inside[literal.Relation]:
			EachVar(literal.Args, func(v int) { anchored[v] = true })
		default:
			for _, arg := range literal.Args {
				passed[text(arg)] = true
			}
		}
	}
	for _, arg := range slices.DeleteFunc(slices.Clone(rule.Head.Args), func(e Expr) bool { return passed[text(e)] }) {
		EachVar(arg.Args, func(v int) {
			if !anchored[v] {
				b.sheet.Unbounded = true
				b.found.add(Tolerated, rule.Head.Pos,
					"the recursion restriction is broken: %s can build ever deeper terms round %s, which only the recursion binds",
					b.title(rule.Head.Relation), Clip(rule.Vars[v]))
			}
		})
	}
}
