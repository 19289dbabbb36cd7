package cli

import (
	"fmt"
	"math"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

// availableMemory returns the least of the machine's memory, the limits of this
// process's control groups, and what its resource limits leave.
func availableMemory() (bytes int64, known bool) {
	bytes = math.MaxInt64
	if total := numberIn("/proc/meminfo", "MemTotal:"); total > 0 {
		bytes = total << 10
	}
	for _, file := range groupLimitFiles() {
		if limit := numberIn(file, ""); limit > 0 {
			bytes = min(bytes, limit)
		}
	}
	for resource, used := range map[int]string{unix.RLIMIT_DATA: "VmData:", unix.RLIMIT_AS: "VmSize:"} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			const step = 256 << 20 // so that every start arrives at the same figure
			bytes = min(bytes, int64(limit.Cur)-(numberIn("/proc/self/status", used)<<10/step+1)*step)
		}
	}
	return bytes, bytes < math.MaxInt64
}

// groupLimitFiles covers both versions of control groups, and every enclosing group.
func groupLimitFiles() (files []string) {
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(rest, ":")
		name, limits := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for ; limits; group, limits = path.Dir(group), group != path.Dir(group) {
			files = append(files, path.Join("/sys/fs/cgroup", controller, group, name))
		}
	}
	return files
}

// numberIn returns the number after a label in a file, or 0.
func numberIn(file, label string) (number int64) {
	text, _ := os.ReadFile(file)
	_, after, _ := strings.Cut(string(text), label)
	fmt.Sscan(after, &number)
	return number
}
