package host

import (
	"bytes"
	"testing"
	"time"
)

func TestUsageGrowsWithWork(t *testing.T) {
	const size = 32 << 20
	before := CPUTime()
	for deadline := time.Now().Add(time.Minute); CPUTime() < before+20*time.Millisecond; {
		if len(bytes.Repeat([]byte{1}, size)) != size || time.Now().After(deadline) {
			t.Fatal("a minute of work took no CPU time")
		}
	}
	if peak := PeakMemory(); peak < size || peak > 1000*size {
		t.Errorf("peak memory is %d bytes after filling %d", peak, size)
	}
}
