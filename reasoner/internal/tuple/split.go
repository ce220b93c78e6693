// Package tuple compiles a game whose moves are tuples of independent parts, such as one
// order for each unit. A circuit has a wire for each move, and such moves run into
// millions. So each part is played by a role of its own, and an engine joins them again.
// A uniform choice of every part is a uniform choice of the tuple.
package tuple

import (
	"slices"
	"strconv"

	"throng/internal/disjoint"
	"throng/internal/term"
	"throng/reasoner/internal/gdl"
)

// A part's role plays (part ARGUMENTS) where the role plays a tuple, and the role itself
// plays (whole MOVE) for any other move. Each plays none otherwise, which sorts last.
const partRole, partMove, wholeMove, none = "$part", "part", "whole", "none"

// maxRivals bounds the pairs of legal rules that must be proved not to apply together.
const maxRivals = 1000

// Game is a game with a role for each part of each role's tuples.
type Game struct {
	// Program has the sheet's roles, and then for each part one for each of them.
	*gdl.Program
	// Rivals holds bodies that must never hold, or the legal moves would not be all combinations of their parts.
	Rivals []gdl.Rule

	// name and arity are those of the tuples. Each part has some of their columns.
	name  string
	arity int
	parts [][]int
	roles int
}

// Split returns nil unless some kind of move has independent parts, and no rule takes such a move whole.
func Split(source *gdl.Program) *Game {
	g, tried := &Game{roles: len(source.Roles)}, map[string]bool{}
	for _, r := range source.Relations[gdl.Legal].Rules {
		if move := r.Head.Args[1]; !tried[move.Name] && len(move.Args) > 1 {
			other := &Game{name: move.Name, arity: len(move.Args), roles: g.roles}
			if tried[move.Name] = true; other.findParts(source) > 1 && len(other.parts) > len(g.parts) {
				g = other
			}
		}
	}
	if g.parts == nil || !g.findRivals(source) || !g.rewrite(source) {
		return nil
	}
	return g
}

func (g *Game) isTuple(move gdl.Expr) bool { return move.Name == g.name && len(move.Args) == g.arity }

// findParts groups the columns that some rule links by a variable other than the role. It counts the groups with a variable.
func (g *Game) findParts(source *gdl.Program) (varying int) {
	columns, varies := disjoint.New(g.arity), make([]bool, g.arity)
	for _, r := range source.Relations[gdl.Legal].Rules {
		if !g.isTuple(r.Head.Args[1]) {
			continue
		}
		// Variables are numbered after the columns.
		linked, role := disjoint.New(g.arity+len(r.Vars)), gdl.VarsOf(r.Head.Args[:1])
		link := func(first int, args []gdl.Expr) {
			gdl.EachVar(args, func(v int) {
				if !slices.Contains(role, v) {
					if first < 0 {
						first = g.arity + v
					}
					linked.Join(first, g.arity+v)
				}
			})
		}
		for _, l := range r.Body {
			link(-1, l.Args)
		}
		for column, arg := range r.Head.Args[1].Args {
			link(column, []gdl.Expr{arg})
			varies[column] = varies[column] || gdl.VarsOf([]gdl.Expr{arg}) != nil
		}
		for column := range g.arity {
			columns.Join(column, linked.First(column))
		}
	}
	parts := make([][]int, g.arity)
	for column := range g.arity {
		parts[columns.First(column)] = append(parts[columns.First(column)], column)
	}
	g.parts = slices.DeleteFunc(parts, func(part []int) bool { return part == nil })
	for _, part := range g.parts {
		if slices.ContainsFunc(part, func(column int) bool { return varies[column] }) {
			varying++
		}
	}
	return varying
}

// findRivals joins each rule for tuples with each other legal rule for the same role.
func (g *Game) findRivals(source *gdl.Program) bool {
	rules := source.Relations[gdl.Legal].Rules
	for i, a := range rules {
		for j := 0; g.isTuple(a.Head.Args[1]) && j < len(rules); j++ {
			b := rules[j]
			if j <= i && g.isTuple(b.Head.Args[1]) || !gdl.MayMatch(a.Head.Args[:1], b.Head.Args[:1]) {
				continue
			}
			rename := func(v int) gdl.Expr { return gdl.Expr{Var: len(a.Vars) + v} }
			body := append(slices.Clone(a.Body), gdl.Literal{Test: gdl.Same, Args: append(gdl.Substitute(b.Head.Args[:1], rename), a.Head.Args[0])})
			for _, l := range b.Body {
				l.Args = gdl.Substitute(l.Args, rename)
				body = append(body, l)
			}
			if g.Rivals = append(g.Rivals, gdl.Rule{Body: body, Vars: slices.Concat(a.Vars, b.Vars)}); len(g.Rivals) > maxRivals {
				return false
			}
		}
	}
	return true
}

func roleOf(role gdl.Expr, part int) gdl.Expr {
	return gdl.Expr{Name: partRole, Args: []gdl.Expr{role, {Name: strconv.Itoa(part)}}}
}

// atoms returns what stands for an atom of legal or does.
func (g *Game) atoms(l gdl.Literal) (atoms []gdl.Literal) {
	role, move := l.Args[0], l.Args[1]
	if !g.isTuple(move) {
		l.Args = []gdl.Expr{role, {Name: wholeMove, Args: []gdl.Expr{move}}}
		return []gdl.Literal{l}
	}
	for part, columns := range g.parts {
		l.Args = []gdl.Expr{roleOf(role, part), {Name: partMove}}
		for _, column := range columns {
			l.Args[1].Args = append(l.Args[1].Args, move.Args[column])
		}
		atoms = append(atoms, l)
	}
	return atoms
}

// rewrite sets the Program, unless a rule needs a move whole.
func (g *Game) rewrite(source *gdl.Program) bool {
	// The sheet's rules keep its own roles, under another name.
	sheetRole, playsTuple := gdl.Relation(len(source.Relations)), gdl.Relation(len(source.Relations)+1)
	g.Program = &gdl.Program{Roles: slices.Clone(source.Roles), Relations: slices.Concat(source.Relations, []gdl.Definition{{Name: "$role", Arity: 1}, {Name: "$tuple", Arity: 1}})}
	add := func(r gdl.Rule, head gdl.Relation, args ...gdl.Expr) {
		r.Head = gdl.Literal{Relation: head, Args: args}
		g.Relations[head].Rules = append(g.Relations[head].Rules, r)
	}
	for id, definition := range source.Relations {
		g.Relations[id].Rules = nil
		for _, r := range definition.Rules {
			var fits bool
			switch r.Body, fits = g.bodyOf(r, sheetRole); {
			case !fits || id == int(gdl.Legal) && r.Head.Args[1].IsVar():
				return false
			case id == int(gdl.Role):
				add(r, sheetRole, r.Head.Args...)
			case id == int(gdl.Legal):
				for _, head := range g.atoms(r.Head) {
					add(r, gdl.Legal, head.Args...)
				}
				if g.isTuple(r.Head.Args[1]) {
					add(r, playsTuple, r.Head.Args[0])
				}
			default:
				add(r, gdl.Relation(id), r.Head.Args...)
			}
		}
	}
	role, idle := gdl.VarExprs([]int{0}), gdl.Expr{Name: none}
	when := func(body ...gdl.Literal) gdl.Rule { return gdl.Rule{Body: body, Vars: []string{"?role"}} }
	isRole := gdl.Literal{Relation: sheetRole, Args: role}
	add(when(isRole), gdl.Role, role[0])
	add(when(gdl.Literal{Relation: playsTuple, Args: role}), gdl.Legal, role[0], idle)
	for part := range g.parts {
		add(when(isRole), gdl.Role, roleOf(role[0], part))
		add(when(isRole), gdl.Goal, roleOf(role[0], part), gdl.Expr{Name: "0"})
		add(when(isRole, gdl.Literal{Test: gdl.Fails, Relation: playsTuple, Args: role}), gdl.Legal, roleOf(role[0], part), idle)
		for _, name := range source.Roles {
			g.Roles = append(g.Roles, term.New(partRole, name, term.Term(strconv.Itoa(part))))
		}
	}
	g.FindStrata()
	return true
}

func (g *Game) bodyOf(r gdl.Rule, sheetRole gdl.Relation) (body []gdl.Literal, fits bool) {
	for _, l := range r.Body {
		switch {
		case !l.IsAtom():
		case l.Relation == gdl.Legal || l.Relation == gdl.Goal:
			return nil, false
		case l.Relation == gdl.Role:
			l.Relation = sheetRole
		case l.Relation == gdl.Does:
			if l.Args[1].IsVar() || l.Test == gdl.Fails && g.isTuple(l.Args[1]) {
				return nil, false
			}
			body = append(body, g.atoms(l)...)
			continue
		}
		body = append(body, l)
	}
	return body, true
}
