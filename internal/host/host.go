package host

import (
	"cmp"
	"runtime"
	"strings"
	"sync"
	"time"
)

var cpuName = sync.OnceValue(func() string {
	return cmp.Or(strings.Join(strings.Fields(cpuModel()), " "), runtime.GOARCH)
})

// CPU names the processor, or only its architecture where the system does not say more.
func CPU() string { return cpuName() }

// CPUTime is the time that all threads of this process have run so far.
func CPUTime() time.Duration {
	cpu, _ := usage()
	return cpu
}

// PeakMemory is the most bytes that this process has had resident.
func PeakMemory() int64 {
	_, peak := usage()
	return peak
}
