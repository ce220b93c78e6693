package lanes

import (
	"testing"
	"time"
)

func TestTheFastestCopyIsFoundDespiteNoise(t *testing.T) {
	usual, calls := []time.Duration{115, 130, 100, 115}, 0
	got := fastest(len(usual), func(i int) time.Duration {
		switch calls++; {
		case calls == 2:
			return 50 // a slow copy has one quiet moment
		case calls == 7:
			return 5000 // the fast one is interrupted
		case calls > 12:
			return 2 * usual[i] // the machine gets busy
		}
		return usual[i]
	})
	if got != 2 {
		t.Errorf("chose copy %d of %v", got, usual)
	}
}
