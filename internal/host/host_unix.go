//go:build unix

package host

import (
	"syscall"
	"time"
)

func usage() (cpu time.Duration, peak int64) {
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return 0, 0
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), int64(used.Maxrss) * peakUnit
}
