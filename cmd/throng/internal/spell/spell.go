// Package spell writes terms as the rules' author does, or as they are if there are no rules.
package spell

import "throng/reasoner"

// One takes nil rules, and the empty term for a move that is not known.
func One(rules *reasoner.Rules, t reasoner.Term) string {
	if rules == nil || t == "" {
		return string(t)
	}
	return rules.Format(t)
}

// All never returns nil, so that JSON has a list.
func All(rules *reasoner.Rules, terms []reasoner.Term) []string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = One(rules, t)
	}
	return texts
}
