package cli

import (
	"path/filepath"
	"slices"
	"testing"

	"throng/reasoner"
)

func TestCompileShowsEachStage(t *testing.T) {
	run(t, "compile", "tictactoe").expect(t, exitSuccess, "ground", "optimise", "instructions a step")
	result := runJSON[compileResult](t, "compile", "tictactoe")
	if len(result.Stages) != 5 || !slices.Equal(result.Moves, []int{10, 10}) || result.Phases != 2 || result.Gates != result.Stages[3].Size {
		t.Errorf("got %+v", result)
	}
}

func TestCompileDumps(t *testing.T) {
	sheet := tempFile(t, "quote.kif", `(role p) (init a"b) (legal p go) (<= terminal (not (true a"b))) (goal p 0)`)
	run(t, "compile", sheet, "--dump", "ground").expect(t, exitSuccess, `(<= terminal (not (true a"b)))`)
	run(t, "compile", sheet, "--dump", "dot").expect(t, exitSuccess, "digraph", `label="(true a\"b)"`)
	listings := map[string]string{"avx512": "vpternlogq", "avx2": "vpxor", "neon": "eor", "portable": "xor"}
	for _, backend := range reasoner.Backends() {
		if instruction, compiles := listings[backend]; compiles {
			run(t, "compile", "tictactoe", "--dump", "asm", "--backend", backend).expect(t, exitSuccess, "; step in phase 1", instruction)
		}
	}
	run(t, "compile", "tictactoe", "--dump", "pdf").expect(t, exitUsage, "pdf")
}

func TestCompileDumpsAGameOfTuples(t *testing.T) {
	sheet := tempFile(t, "dial.kif", `(role p) (init s) (goal p 0) (<= terminal (not (true s))) (d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (d 6) (d 7) (d 8)
		(<= (legal p (dial ?a ?b ?c ?d ?e)) (d ?a) (d ?b) (d ?c) (d ?d) (d ?e))`)
	run(t, "compile", sheet, "--dump", "ground").expect(t, exitSuccess, "(legal p (dial 8 8 8 8 8))")
	run(t, "compile", sheet, "--dump", "dot").expect(t, exitSuccess, "digraph")
	run(t, "compile", sheet, "--dump", "asm").expect(t, exitSuccess, "; step")
}

func TestCompileSaysWhyItCannot(t *testing.T) {
	sheet := filepath.Join("..", "..", "..", "..", "reasoner", "testdata", "valid", "nested_counter.kif")
	run(t, "compile", sheet).expect(t, exitFailure, "ever larger terms")
}
