package gdl

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"throng/internal/term"
)

// sound is a line of rules without a fault, to which the tests add a second.
const sound = "(role r) (base (t 0)) (input r go) (init (t 0)) (legal r go) (goal r 0) (<= terminal (true (t 0))) (cell 1 blank)\n"

func describe(faults []Fault) []string {
	var lines []string
	for _, f := range faults {
		lines = append(lines, fmt.Sprintf("%d:%d %s: %s", f.Pos.Line, f.Pos.Column, []string{"warning", "tolerated", "fatal"}[f.Severity], f.Message))
	}
	return lines
}

func TestFaults(t *testing.T) {
	for _, test := range []struct {
		rules string
		// want holds the start of each fault.
		want []string
	}{
		{"", nil},
		{"(p 1))", []string{"2:6 fatal: unbalanced parenthesis: this )"}},
		{"(<= a (p 1)\n(<= b (p\n(<= (legal r ?x))", []string{"2:1 fatal: unbalanced", "3:1 fatal: unbalanced", "4:5 fatal: unsafe variable ?x"}},
		{"(p ()) ((p) 1) (?x 1)", []string{"2:4 tolerated: empty", "2:9 fatal: a name must follow", "2:17 fatal: a name must follow (, not the variable ?x"}},
		{"(<= (paint (?a ?b)) (cell ?a ?b))", []string{"2:13 tolerated: a name must follow (, not the variable ?a"}},
		{"(<= (p (?a ?b)) (cell ?a ?b)) (<= terminal (p ?x))", []string{"2:9 fatal: a name must follow"}},
		{"(p é\x00)", []string{"2:5 fatal: this is not text"}},
		{"(<= a (<= b c))", []string{"2:7 fatal: a rule cannot stand inside"}},
		{"(<= a ?x) ?y (<=)", []string{"2:7 fatal: the variable ?x", "2:11 fatal: the variable ?y", "2:14 fatal: a rule needs a head"}},
		{"(<= a (not terminal terminal) (distinct 1))", []string{"2:7 fatal: not takes 1", "2:31 fatal: distinct takes 2"}},
		{"(does r go) (<= (not a) terminal)", []string{"2:1 fatal: does cannot", "2:17 fatal: not cannot"}},
		{"(<= (role ?x) (cell ?x ?y)) (role ?z)", []string{"2:5 fatal: role must be a plain fact", "2:29 fatal: a role cannot hold the variable ?z"}},
		{"(role r)", []string{"2:1 warning: the role r is declared twice"}},
		{"(role random)", nil},
		{"(<= (sees r ?m) (does r ?m))", nil},
		{"(<= (sees r ?f) (next ?f)) (<= (next ?f) (true ?f))", nil},
		{"(sees ?r go)", []string{"2:1 tolerated: unsafe variable ?r in the head of sees"}},
		{"(sees go)", []string{"2:1 warning: sees takes a role and a percept"}},
		{"(goal 100)", []string{"2:1 tolerated: goal takes 2 arguments, but has 1"}},
		{"(<= a (init (t 0)))", []string{"2:7 tolerated: init may only be"}},

		{"(<= (legal r (go ?a ?b)) terminal)", []string{"2:5 fatal: unsafe variable ?a in the head of legal", "2:5 fatal: unsafe variable ?b"}},
		{"(<= (legal r ?x) (or (cell ?x blank) terminal))", []string{"2:5 fatal: unsafe variable ?x"}},
		{"(<= terminal (distinct ?x 1))", []string{"2:14 fatal: unsafe variable ?x in distinct"}},
		{"(<= terminal (not (cell ?x ?y)) (not (role ?x)))", []string{"2:19 fatal: unsafe variable ?x", "2:19 tolerated: unsafe variable ?y"}},
		{"(same ?x ?x) (<= terminal (same 1 ?y) (cell ?y blank))", []string{"2:1 tolerated: unsafe variable ?x in the head of same"}},
		{"(same ?x ?x) (<= (legal r ?y) (same ?x ?y) (same ?y ?x))", []string{"2:1 fatal: unsafe variable ?x in the head of same"}},
		{"(goal ?r 0)", []string{"2:1 tolerated: unsafe variable ?r"}},
		{"(base (t ?x))", []string{"2:1 tolerated: unsafe variable ?x in the head of base"}},

		{"(<= terminal a) (<= a (not b)) (<= b c) (<= c a)", []string{"2:28 fatal: negation inside a cycle, so the rules are not stratified: a -> not b -> c -> a"}},
		{"(<= unused (not unused))", []string{"2:17 tolerated: negation inside a cycle"}},
		{"(<= (goal r 100) (not (goal r 0)))", []string{"2:23 warning: negation inside a cycle of names, goal -> not goal"}},
		{"(<= (legal r stop) a) (<= a (does r go))", []string{"2:20 fatal: legal must not depend on does: legal -> a -> does"}},
		{"(<= terminal (does r go))", []string{"2:14 tolerated: terminal must not depend on does"}},
		{"(<= (init a) terminal)", []string{"2:14 tolerated: init must not depend on true: init -> terminal -> true"}},
		{"(n z) (<= (n (s ?x)) (n ?x))", []string{"2:11 tolerated: the recursion restriction is broken: n"}},
		{"(n z) (<= (n (s ?x)) (n ?x) (role ?x))", nil},

		{"(<= a (Cell 1 blank))", []string{"2:7 warning: Cell differs only in case from cell on line 1"}},
		{"(<= a (terminal))", []string{"2:7 warning: (terminal) is read as terminal"}},
		{"(<= a (and terminal))", []string{"2:7 warning: and is not standard"}},
		{"(and 1 1) (<= a (and 1 ?x))", nil},
		{"(<= a (not (or terminal)) (not (distinct 1 1)))", []string{"2:7 warning: (not (or", "2:27 warning: (not (distinct"}},
		{"(cell 1) (p (t 1 2))", []string{"2:1 warning: cell has 1 argument here and 2 on line 1", "2:13 warning: t has 2 arguments here"}},
		{"; caf\xe9", []string{"2:6 warning: the byte 0xe9 is not UTF-8"}},

		{"(<= a (clel 1 blank))", []string{"2:7 warning: the relation clel is never defined, so the rule can never fire this way; did you mean cell?"}},
		{"(<= a (not ghost))", []string{"2:12 warning: the relation ghost is never defined, so its negation always holds"}},
		{"(<= a (cell 1 blnk))", []string{"2:7 warning: no fact or rule produces blnk, so the rule can never fire this way; did you mean blank?"}},
		{"(<= a (true (cell 1 blank)))", []string{"2:7 warning: cell is a relation, not a fact of the state, so the rule can never fire this way; remove the true"}},
		{"(<= a (t 0))", []string{"2:7 warning: the relation t is never defined, so the rule can never fire this way; it is a fact of the state"}},
		{"(<= a (cell blank 1))", []string{"2:7 warning: no fact or rule of cell matches"}},
		{"(<= a (true (t 1)) (does r blank))", []string{"2:7 warning: no init or next gives", "2:20 warning: no legal rule allows"}},
		{"(<= a terminal (not terminal))", []string{"2:21 warning: terminal must both hold and not hold"}},
		{"(<= a (role ?x) (distinct ?x ?x))", []string{"2:17 warning: this comparison never holds"}},
		{"(<= a b) (<= b a)", []string{"2:5 warning: every rule for a needs a"}},
		{"(legl r go)", []string{"2:1 warning: the relation legl is never used; did you mean legal?"}},
		{"(role white) (legal whit go)", []string{"2:14 warning: whit is not a role; did you mean white?"}},
		{"(goal r win)", []string{"2:1 warning: the goal win is not a whole number"}},
	} {
		sheet := Inspect("sheet", []byte(sound+test.rules))
		got := describe(sheet.Faults)
		if !slices.EqualFunc(got, test.want, strings.HasPrefix) {
			t.Errorf("%s\n got %q\nwant %q", test.rules, got, test.want)
		}
		_, err := Parse("sheet", []byte(sound+test.rules))
		if fatal := strings.Contains(fmt.Sprint(test.want), "fatal"); fatal != (err != nil) || fatal != (sheet.Program == nil) {
			t.Errorf("%s: Parse gives %v", test.rules, err)
		}
		if sheet.Program != nil {
			expectWellFormed(t, sheet.Program)
		}
	}
}

func TestErrorNamesThePlace(t *testing.T) {
	_, err := Parse("a.kif", []byte("(role r)\r\n\té (true x) (does r x)"))
	if want := "a.kif:2:4: error: true cannot be a fact or the head of a rule: use init or next (and 1 more)"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var saved []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		saved = order.AppendUint16(saved, unit)
	}
	return string(saved)
}

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	const clean = "; Spiel für zwei 🎲\n" + sound + "; (role ghost\n(<= (next (t ?n)) ; why\n (cell ?n blank))\n"
	want := Inspect("clean", []byte(clean))
	var wide []byte
	for _, r := range "\ufeff" + clean {
		wide = binary.LittleEndian.AppendUint32(wide, uint32(r))
	}
	for name, test := range map[string]struct{ saved, warning string }{
		"BOM":             {"\ufeff" + clean, "byte-order mark"},
		"CRLF":            {strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		"CR":              {strings.ReplaceAll(clean, "\n", "\r"), "bare CR"},
		"tabs":            {strings.ReplaceAll(clean, " ", "\t"), ""},
		"no-break spaces": {strings.ReplaceAll(clean, " ", "\u00a0"), ""},
		"upper case":      {strings.ToUpper(clean), ""},
		"Latin-1":         {strings.ReplaceAll(clean, "ü", "\xfc"), "not UTF-8"},
		"UTF-16":          {inUTF16("\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n"), binary.LittleEndian), "UTF-16"},
		"UTF-16BE":        {inUTF16("\ufeff"+clean, binary.BigEndian), "UTF-16"},
		"UTF-32":          {string(wide), "UTF-32"},
		"Ctrl-Z":          {clean + "\x1a", ""},
		"as in START":     {"(" + clean + ")", "one pair of parentheses"},
	} {
		got := Inspect(name, []byte(test.saved))
		if got.Program == nil || got.Program.String() != want.Program.String() || got.Program.Locate(Next) != want.Program.Locate(Next) {
			t.Errorf("%s: read as %v, with %q", name, got.Program, describe(got.Faults))
		}
		if faults := strings.Join(describe(got.Faults), "\n"); !strings.Contains(faults, test.warning) || (faults == "") != (test.warning == "") {
			t.Errorf("%s: got %q, want %q", name, faults, test.warning)
		}
	}
}

func TestUTF16WithoutAMarkIsRefusedByName(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, text := range []string{sound, "; comment\n" + sound, "% comment\nrole(r)", "role(r)"} {
			if _, err := Parse("sheet", []byte(inUTF16(text, order))); err == nil || !strings.Contains(err.Error(), "Save it as UTF-8") {
				t.Errorf("%.20q in %v: %v", text, order, err)
			}
		}
	}
}

func TestSpelling(t *testing.T) {
	sheet, err := Parse("sheet", []byte("(ROLE Ann) (slow TIMEOUT) ; why\n(<= (Legal ann (Call timeOut ?X)) (SLOW ?x) (Ready)) ready"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := sheet.KIF(), "(role Ann)\n(slow timeOut)\n(<= (legal Ann (Call timeOut ?x)) (slow ?x) Ready)\nReady\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	move, err := sheet.ParseTerm(" ( CALL  timeout (New) ) ")
	if err != nil || move != "(call timeout new)" || sheet.Format(move) != "(Call timeOut new)" {
		t.Errorf("got %q, %q and %v", move, sheet.Format(move), err)
	}
	deep := term.Term(strings.Repeat("(s ", 5*term.MaxDepth) + "z" + strings.Repeat(")", 5*term.MaxDepth))
	if sheet.Format(deep) != string(deep) {
		t.Error("a term that play has nested deeply is not written as it is")
	}
}

// expectWellFormed checks what rules.go promises.
func expectWellFormed(t *testing.T, p *Program) {
	t.Helper()
	stratumOf := map[Relation]int{}
	for i, stratum := range p.Strata {
		for _, r := range stratum.Relations {
			stratumOf[r] = i
		}
	}
	if len(stratumOf) != len(p.Relations) || len(p.Roles) == 0 || p.Relations[Init].Depends != Static ||
		max(p.Relations[Legal].Depends, p.Relations[Goal].Depends, p.Relations[Terminal].Depends) == OnMoves {
		t.Fatalf("the strata, roles or keywords are wrong in\n%v", p)
	}
	for r, definition := range p.Relations {
		own := stratumOf[Relation(r)]
		for _, rule := range definition.Rules {
			bound := make([]bool, len(rule.Vars))
			sound := rule.Head.Relation == Relation(r) && len(rule.Head.Args) == definition.Arity
			for _, l := range rule.Body {
				EachVar(l.Args, func(v int) { sound, bound[v] = sound && (bound[v] || l.Test == Holds), true })
				if used := p.Relations[l.Relation]; l.IsAtom() {
					recursive := stratumOf[l.Relation] == own && l.Test == Holds && p.Strata[own].Recursive
					sound = sound && len(l.Args) == used.Arity && used.Depends <= definition.Depends && (stratumOf[l.Relation] < own || recursive)
				}
			}
			if !sound || slices.Contains(bound, false) {
				t.Fatalf("the rule of %s on line %d is not well formed in\n%v", definition.Name, rule.Head.Pos.Line, p)
			}
		}
	}
}

// Leaving out conditions makes rules unsafe in all manner of ways.
func TestWhateverCallersMendIsWellFormed(t *testing.T) {
	condition := regexp.MustCompile(` \([a-z_]+( \?[a-z0-9]+)+\)`)
	random, mended := rand.New(rand.NewPCG(1, 2)), 0
	for _, game := range []string{"reversi", "hex", "treasure", "whist"} {
		text, err := os.ReadFile("../../../games/sheets/" + game + ".kif")
		if err != nil {
			t.Fatal(err)
		}
		for range 100 {
			sheet := Inspect(game, condition.ReplaceAllFunc(text, func(found []byte) []byte {
				if random.IntN(25) == 0 {
					return nil
				}
				return found
			}))
			if sheet.Program != nil {
				expectWellFormed(t, sheet.Program)
			}
			if sheet.Program != nil && sheet.rewritten {
				mended++
			}
		}
	}
	if mended < 10 {
		t.Errorf("only %d sheets were mended", mended)
	}
}

func FuzzKIF(f *testing.F) {
	f.Add(sound)
	f.Add(sound + "(<= (goal ?r 1) (not (goal ?r 0)) (does r ?m) (not (cell ?a ?b)))")
	f.Add(sound + "(<= (next ?x) (or (and (true ?x) (not (or a (distinct ?x 1)))) (cell ?x ?y)) (or (a) (next (f ?x))))")
	f.Add(inUTF16("\ufeff((role r) (<= a (b", binary.LittleEndian))
	f.Fuzz(func(t *testing.T, text string) {
		sheet := Inspect("fuzz", []byte(text))
		fatal := slices.ContainsFunc(sheet.Faults, func(f Fault) bool { return f.Severity == Fatal })
		if fatal != (sheet.Program == nil) {
			t.Fatalf("the faults are %q, and the program %v", describe(sheet.Faults), sheet.Program)
		}
		if fatal {
			return
		}
		expectWellFormed(t, sheet.Program)
		again, err := Parse("again", []byte(sheet.KIF()))
		if err != nil || !slices.Equal(again.Program.Roles, sheet.Program.Roles) {
			t.Fatalf("its KIF is not the same game: %v\n%s", err, sheet.KIF())
		}
	})
}
