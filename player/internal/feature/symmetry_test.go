package feature

import (
	"os"
	"slices"
	"testing"

	"throng/games"
	"throng/internal/engine"
	"throng/internal/term"
	"throng/internal/testkit/enginetest"
	"throng/internal/testkit/testenv"
)

// imagesOf lists what each symmetry makes of an input.
func imagesOf(set *Set, name term.Term) (images []term.Term) {
	for _, s := range set.Symmetries {
		images = append(images, set.Names[s.Inputs[slices.Index(set.Names, name)]])
	}
	slices.Sort(images)
	return images
}

func TestSymmetriesKeepTheGoals(t *testing.T) {
	for game, atLeast := range map[string]int{"connectfour": 4, "breakthrough": 4, "reversi": 16, "nineboard": 16, "nineboard-epilog": 16, "trio": 8} {
		e := enginetest.Load(t, game, "")
		set := of(t, e, Options{Memory: 1 << 30})
		if 1+len(set.Symmetries) < atLeast {
			t.Errorf("%s has %d forms, want %d", game, 1+len(set.Symmetries), atLeast)
		}
		facts, batch := e.Network().Facts, e.NewBatch(0)
		for _, s := range someSteps(t, e)[:40] {
			for _, symmetry := range set.Symmetries {
				image := make(engine.State, len(s.To))
				for _, name := range e.Facts(s.To) {
					if from := slices.Index(set.Names, name); from >= 0 {
						for i, fact := range facts {
							if fact.Term == set.Names[symmetry.Inputs[from]] {
								image[i/64] |= 1 << (i % 64)
							}
						}
					}
				}
				batch.Load([]engine.State{s.To, image})
				for role, to := range symmetry.Roles {
					if batch.Goal(0, role) != batch.Goal(1, to) {
						t.Fatalf("%s: %v became %v", game, e.Facts(s.To), e.Facts(image))
					}
				}
			}
		}
	}
}

func TestSymmetriesMapEveryInput(t *testing.T) {
	for _, game := range []string{"nineboard", "trio", "reversi"} {
		e := enginetest.Load(t, game, "")
		set := of(t, e, Options{Memory: 1 << 30})
		mapped := func(names []term.Term, s Symmetry) (images []term.Term) {
			for _, name := range names {
				images = append(images, set.Names[s.Inputs[slices.Index(set.Names, name)]])
			}
			slices.Sort(images)
			return images
		}
		for i, step := range someSteps(t, e) {
			s := set.Symmetries[i%len(set.Symmetries)]
			image, err := e.State(mapped(e.Facts(step.From), s))
			if err != nil {
				t.Fatal(err)
			}
			if got, want := trueAt(e, set, image), mapped(trueAt(e, set, step.From), s); !slices.Equal(got, want) {
				t.Fatalf("%s:\n got %v\nwant %v", game, got, want)
			}
		}
	}
}

// Its facts record which stones are connected, so each of those reads the whole board.
func TestHexIsTurnedAndMirrored(t *testing.T) {
	set := of(t, enginetest.Load(t, testenv.Shared(t, "corpus/ggp/hex.kif"), ""), Options{Memory: 1 << 30})
	got := imagesOf(set, "(cell a 2 red)")
	if want := []term.Term{"(cell b 1 blue)", "(cell h 9 blue)", "(cell i 8 red)"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The two ends of this row are wired alike, but one wins and the other loses.
func TestALikenessOfShapeAloneIsNoSymmetry(t *testing.T) {
	const sheet = `(role a) (side l) (side r) (<= (legal a (take ?s)) (side ?s))
		(<= (next (took ?s)) (does a (take ?s))) (<= terminal (true (took ?s)))
		(<= (goal a 0) (not won)) (<= (goal a 100) won) (<= won (true (took l)) (true (took r)))
		(<= won (true (took l)))`
	if found := of(t, enginetest.Compile(t, sheet, ""), Options{Memory: 1 << 30}).Symmetries; len(found) > 0 {
		t.Errorf("found %v", found)
	}
	even := sheet + "(<= won (true (took r)))"
	if found := of(t, enginetest.Compile(t, even, ""), Options{Memory: 1 << 30}).Symmetries; len(found) != 1 {
		t.Errorf("where both win, found %v", found)
	}
}

func TestOnlyARareFavourLeavesTheSwapOfRoles(t *testing.T) {
	sheet, err := os.ReadFile("../../../games/sheets/breakthrough.kif")
	if err != nil {
		t.Fatal(err)
	}
	mirrored, swapped := []term.Term{"(cell 7 3 white)"}, []term.Term{"(cell 2 6 black)", "(cell 7 3 white)", "(cell 7 6 black)"}
	for rule, want := range map[string][]term.Term{
		"(<= (wins white) (true (cell 1 7 white)) (true (cell 8 7 white)) (true (cell 4 6 white)) (true (cell 5 6 white)))": swapped,
		"(<= (wins white) (true (cell ?x 7 white)))": mirrored,
		"(<= (legal white (move ?x 2 ?x 4)) (movable white ?x 2) (not (occupied ?x 4))) (<= (input white (move ?x 2 ?x 4)) (index ?x))": mirrored,
	} {
		set := of(t, enginetest.Compile(t, string(sheet)+rule, ""), Options{Memory: 1 << 30})
		if got := imagesOf(set, "(cell 2 3 white)"); !slices.Equal(got, want) {
			t.Errorf("with %s got %v, want %v", rule, got, want)
		}
	}
}

// Colour refinement misses some symmetries in each of these.
func TestRenamingFindsTheRest(t *testing.T) {
	for game, c := range map[string]struct {
		input  term.Term
		images []term.Term
	}{
		"ggp/checkers.kif":        {"(cell b 3 wk)", []term.Term{"(cell g 6 bk)"}},
		"ggp/englishDraughts.kif": {"(cell b 3 white king)", []term.Term{"(cell g 6 black king)"}},
		"epilog/breakthrough.hrf": {"(cell 2 3 white)", []term.Term{"(cell 2 6 black)", "(cell 7 3 white)", "(cell 7 6 black)"}},
		"ggp/atariGo_7x7.kif": {"(cell 1 2 white)", []term.Term{
			"(cell 1 2 black)", "(cell 1 6 black)", "(cell 1 6 white)", "(cell 7 2 black)", "(cell 7 2 white)", "(cell 7 6 black)", "(cell 7 6 white)",
		}},
	} {
		set := of(t, enginetest.Load(t, testenv.Shared(t, "corpus/"+game), ""), Options{Memory: 1 << 30})
		if got := imagesOf(set, c.input); !slices.Equal(got, c.images) {
			t.Errorf("%s: got %v, want %v", game, got, c.images)
		}
		for _, s := range set.Symmetries {
			if sorted := slices.Compact(slices.Sorted(slices.Values(s.Inputs))); len(sorted) != len(set.Names) {
				t.Errorf("%s: a symmetry gives %d inputs only %d images", game, len(set.Names), len(sorted))
			}
		}
	}
}

func TestScrambledSymbolsGiveAsManySymmetries(t *testing.T) {
	for game, want := range map[string]int{"checkers-mustjump": 2, "dotsAndBoxes": 16, "cubicup_3player": 18} {
		rules, err := games.Load(t.Context(), testenv.Shared(t, "corpus/ggp/"+game+".kif"))
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(2) {
			scrambled, err := rules.Scramble(1 + seed)
			if err != nil {
				t.Fatal(err)
			}
			if got := 1 + len(of(t, enginetest.Compile(t, scrambled.KIF(), ""), Options{Memory: 1 << 30}).Symmetries); got != want {
				t.Errorf("%s has %d forms with seed %d, want %d", game, got, 1+seed, want)
			}
		}
	}
}
