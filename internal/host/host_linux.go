package host

import (
	"os"
	"strings"
)

// peakUnit is the bytes in one unit of getrusage's ru_maxrss.
const peakUnit = 1024

func cpuModel() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // without it the model is unknown
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return value
		}
	}
	return ""
}
