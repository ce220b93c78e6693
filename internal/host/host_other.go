//go:build unix && !linux && !darwin

package host

// peakUnit is the bytes in one unit of getrusage's ru_maxrss.
const peakUnit = 1024

func cpuModel() string { return "" }
