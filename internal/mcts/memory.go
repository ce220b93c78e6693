package mcts

import (
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"strconv"
	"strings"
)

// DefaultMemory is 2 GiB, or a quarter of what the process may use if that is
// less. The rest is for the compiler, the solver and garbage.
func DefaultMemory() int64 {
	return min(2<<30, memoryLimit(os.DirFS("/"), debug.SetMemoryLimit(-1))/4)
}

// memoryLimit lowers limit to that of the machine, of the process's control
// group and of each group above it, as far as Linux shows them.
func memoryLimit(root fs.FS, limit int64) int64 {
	lower := func(text string, scale int64) {
		if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil && n > 0 && n < limit/scale {
			limit = n * scale
		}
	}
	read := func(name string) string {
		text, _ := fs.ReadFile(root, name) // what is absent sets no limit
		return string(text)
	}
	if total := strings.Fields(read("proc/meminfo")); len(total) > 1 && total[0] == "MemTotal:" {
		lower(total[1], 1024)
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 || fields[1] != "" && fields[1] != "memory" {
			continue
		}
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			lower(read(path.Join("sys/fs/cgroup", group, "memory.max")), 1)
			lower(read(path.Join("sys/fs/cgroup/memory", group, "memory.limit_in_bytes")), 1)
			if group == "/" {
				break
			}
		}
	}
	return limit
}
