package epilog

import (
	"slices"
	"strings"

	"throng/internal/infix"
)

// keywords holds the names that mean something to a reader of GDL.
var keywords = strings.Fields("role init true does next legal goal terminal base input sees distinct not or and")

// emit writes the clauses that play needs. Strict readers want each name to
// have one arity and one use, so no relation shares its name with anything.
func (l *lowering) emit(s *symbols) (sentences []*infix.Term) {
	needed := l.needed()
	taken := namer{}
	for _, keyword := range keywords {
		taken[keyword] = 1
	}
	translated := map[*clause][]*infix.Term{}
	for _, r := range needed {
		for _, c := range r.clauses {
			for _, part := range append([]literal{c.head}, c.body...) {
				translated[c] = append(translated[c], s.translate(compound("", part.args...), part.pos, taken))
			}
		}
	}
	l.checkArities(needed)
	named := map[*relation]string{}
	for _, r := range needed {
		if named[r] = r.stem; !r.keyword {
			named[r] = taken.claim(plainName(r.stem))
			s.titles[named[r]] = r.stem
		}
	}
	for _, r := range needed {
		for _, c := range r.clauses {
			head, body := translated[c][0], translated[c][1:]
			head.Name = named[r]
			for i, part := range c.body {
				if body[i].Name = named[part.relation]; part.negated {
					body[i] = operator(infix.Not, part.pos, body[i])
				}
			}
			if len(body) > 0 {
				head = operator(infix.Rule, head.Pos, head, operator(infix.And, head.Pos, body...))
			}
			sentences = append(sentences, head)
		}
	}
	return sentences
}

// checkArities warns of a name with two arities inside terms. Facts and moves
// must keep their names, so the translation cannot mend it.
func (l *lowering) checkArities(needed []*relation) {
	arities := map[string]int{}
	check := func(t *infix.Term) {
		if known := arities[t.Name]; known == 0 {
			arities[t.Name] = len(t.Args)
		} else if known > 0 && len(t.Args) > 0 && len(t.Args) != known && t.Pos.Line > 0 {
			arities[t.Name] = -1
			l.warn(t.Pos, "%s has both %d and %d arguments in facts or moves, which ggp-base cannot play once converted", t.Name, known, len(t.Args))
		}
	}
	for _, r := range needed {
		for _, c := range r.clauses {
			for _, arg := range c.head.args {
				arg.Walk(check)
			}
		}
	}
}

// translate copies a term with GDL's symbols, which it marks as taken. What the
// translation made up takes the place of the term round it.
func (s *symbols) translate(t *infix.Term, pos infix.Pos, taken namer) *infix.Term {
	if t.Pos.Line > 0 {
		pos = t.Pos
	}
	copied := &infix.Term{Kind: t.Kind, Name: t.Name, Pos: pos}
	if !isVariable(t) {
		copied.Name = s.fold(t.Name)
		taken[copied.Name] = 1
	}
	for _, arg := range t.Args {
		copied.Args = append(copied.Args, s.translate(arg, pos, taken))
	}
	return copied
}

// needed lists the relations on which the keywords rest. First it drops the
// mentions of relations that have no rules, which strict readers dislike.
func (l *lowering) needed() (list []*relation) {
	l.dropEmpty()
	seen := map[*relation]bool{}
	for _, r := range l.relations {
		if r.keyword {
			seen[r], list = true, append(list, r)
		}
	}
	for i := 0; i < len(list); i++ {
		for _, c := range list[i].clauses {
			for _, part := range c.body {
				if !seen[part.relation] {
					seen[part.relation], list = true, append(list, part.relation)
				}
			}
		}
	}
	return list
}

func (l *lowering) dropEmpty() {
	users, left, dead := map[*relation][]*clause{}, map[*relation]int{}, map[*clause]bool{}
	l.eachCall(func(c call) {
		if part := c.literal(); !part.negated {
			users[part.relation] = append(users[part.relation], c.clause)
		}
	})
	var empty []*relation
	for _, r := range l.relations {
		if left[r] = len(r.clauses); left[r] == 0 && !r.keyword {
			empty = append(empty, r)
		}
	}
	for ; len(empty) > 0; empty = empty[1:] {
		for _, c := range users[empty[0]] {
			if r := c.head.relation; !dead[c] {
				if dead[c], left[r] = true, left[r]-1; left[r] == 0 && !r.keyword {
					empty = append(empty, r)
				}
			}
		}
	}
	isEmpty := func(part literal) bool { return left[part.relation] == 0 && !part.keyword }
	for _, r := range l.relations {
		r.clauses = slices.DeleteFunc(r.clauses, func(c *clause) bool { return dead[c] })
		for _, c := range r.clauses {
			c.body = slices.DeleteFunc(slices.Clone(c.body), isEmpty)
		}
	}
}
