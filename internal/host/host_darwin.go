package host

import "golang.org/x/sys/unix"

// peakUnit is the bytes in one unit of getrusage's ru_maxrss.
const peakUnit = 1

func cpuModel() string {
	model, _ := unix.Sysctl("machdep.cpu.brand_string") // without it the model is unknown
	return model
}
