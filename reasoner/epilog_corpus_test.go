package reasoner_test

import (
	"path/filepath"
	"testing"

	"throng/internal/testkit/testenv"
	"throng/reasoner"
)

func TestEpilogCorpusTraces(t *testing.T) {
	for _, sheet := range glob(t, filepath.Join(testenv.Shared(t, "corpus/epilog"), "*.hrf")) {
		t.Run(stem(sheet), func(t *testing.T) {
			t.Parallel()
			playouts := traceOf(t, sheet)
			written := parseFile(t, sheet)
			converted := must(reasoner.Parse("converted.kif", []byte(written.KIF())))(t)
			for _, rules := range []*reasoner.Rules{written, converted} {
				if breaches := rules.Breaches(); len(breaches) > 0 {
					t.Errorf("%s is not standard GDL: %v", rules.Name(), breaches)
				}
				best := compile(t, rules, reasoner.Backends()[0])
				expectTrace(t, best, playouts)
				for _, backend := range reasoner.Backends()[1:] {
					// Converting tests the readers, which the back ends share.
					if rules == written || backend == prover {
						expectTrace(t, compileAgain(t, best, backend), playouts)
					}
				}
			}
		})
	}
}
