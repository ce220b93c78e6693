// Package canonical gives a rule sheet a form that does not depend on its names, nor on
// the order of its rules, its roles, or a rule's conditions.
//
// Names are told apart by colour refinement, as in McKay and Piperno's "Practical graph
// isomorphism", but looking one step ahead in place of their search. The key is a digest
// of the rules under the numbering that results, so equal keys always mean the same game.
// The converse fails only where names that are not interchangeable cannot be told apart so.
//
// Keys are stored, so a change to any hash here needs a migration.
package canonical

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"throng/internal/term"
	"throng/reasoner"
)

// maxSize bounds the rules as KIF, in bytes, and so the memory.
const maxSize = 4 << 20

// Form is a game's identity.
type Form struct {
	// Key is the same for two sheets only if they differ in nothing but names and order.
	Key string
	// shared has each symbol in the names of the form, and own is its inverse.
	shared, own map[string]string
}

// Of finds the form of a sheet. It refuses one with percepts, in which the order of the goal rules counts.
func Of(rules *reasoner.Rules) (Form, error) {
	if rules.Hidden() {
		return Form{}, errors.New("the game has hidden information")
	}
	text := rules.KIF()
	if len(text) > maxSize {
		return Form{}, fmt.Errorf("the rules are larger than %d MiB", maxSize>>20)
	}
	s := read(term.Fold(text))
	if _, chance := rules.Chance(); chance {
		s.keep("random")
	}
	s.keepGoals()

	symbols := slices.DeleteFunc(s.symbolsInOrder, func(n *name) bool { return n.kept })
	everything := slices.Clone(symbols)
	for _, rule := range s.sentences {
		everything = append(everything, rule.variables...)
	}
	r := refiner{budget: maxWork}
	r.order(s.sentences, everything, symbols)
	number("#", symbols)
	digests := make([][]byte, len(s.sentences))
	for i, rule := range s.sentences {
		r.order(s.sentences[i:i+1], rule.variables, rule.variables)
		number("?", rule.variables)
		digests[i] = rule.digest()
	}
	form := Form{hex.EncodeToString(digest("", digests)), map[string]string{}, map[string]string{}}
	for own, n := range s.symbols {
		form.shared[own], form.own[n.text] = n.text, own
	}
	return form, nil
}

func number(prefix string, names []*name) {
	for i, n := range names {
		n.text = prefix + strconv.Itoa(i)
	}
}

// Rename returns a term in the names that all sheets of this form share.
func (f Form) Rename(t term.Term) term.Term { return replace(t, f.shared) }

// Restore is the inverse of Rename.
func (f Form) Restore(t term.Term) term.Term { return replace(t, f.own) }

func replace(t term.Term, names map[string]string) term.Term {
	args := t.Args()
	for i, arg := range args {
		args[i] = replace(arg, names)
	}
	return term.New(cmp.Or(names[t.Name()], t.Name()), args...)
}

func (s sentence) digest() []byte {
	args := make([][][]byte, len(s.nodes))
	for i := len(s.nodes) - 1; ; i-- {
		n := s.nodes[i]
		sum := digest(fmt.Sprintf("%d %s ", n.place, n.name.text), args[i])
		if i == 0 {
			return sum
		}
		args[n.parent] = append(args[n.parent], sum)
	}
}

// digest hashes a label and a multiset of other digests.
func digest(label string, parts [][]byte) []byte {
	slices.SortFunc(parts, bytes.Compare)
	sum := sha256.Sum256(append([]byte(label), bytes.Join(parts, nil)...))
	return sum[:]
}
