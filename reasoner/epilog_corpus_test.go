package reasoner_test

import (
	"path/filepath"
	"strings"
	"testing"

	"throng/internal/engine"
	"throng/internal/testkit/testenv"
	"throng/internal/trace"
	"throng/reasoner"
)

func TestEpilogCorpusTraces(t *testing.T) {
	for _, sheet := range glob(t, filepath.Join(testenv.Shared(t, "corpus/epilog"), "*.hrf")) {
		t.Run(stem(sheet), func(t *testing.T) {
			t.Parallel()
			playouts := must(trace.Read(strings.TrimSuffix(sheet, ".hrf") + ".jsonl.gz"))(t)
			written := parseFile(t, sheet)
			converted := must(reasoner.Parse("converted.kif", []byte(written.KIF())))(t)
			for _, rules := range []*reasoner.Rules{written, converted} {
				if breaches := rules.Breaches(); len(breaches) > 0 {
					t.Errorf("%s is not standard GDL: %v", rules.Name(), breaches)
				}
				for _, backend := range reasoner.Backends() {
					if _, err := trace.Verify(t.Context(), engine.Of(compile(t, rules, backend)), playouts); err != nil {
						t.Errorf("%s on %s: %v", rules.Name(), backend, err)
					}
				}
			}
		})
	}
}
