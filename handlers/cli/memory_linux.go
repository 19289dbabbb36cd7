package cli

import (
	"fmt"
	"math"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// memoryLeftByRlimits returns how much more the process may allocate under ulimit -d and -v.
func memoryLeftByRlimits() int64 {
	left := int64(math.MaxInt64)
	for resource, label := range map[int]string{unix.RLIMIT_DATA: "VmData:", unix.RLIMIT_AS: "VmSize:"} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) != nil || limit.Cur >= math.MaxInt64 {
			continue
		}
		status, _ := os.ReadFile("/proc/self/status")
		_, after, _ := strings.Cut(string(status), label)
		var usedKiB int64
		fmt.Sscan(after, &usedKiB)
		const step = 256 << 20 // the use is rounded up to this, so that every start gets the same limit
		left = min(left, int64(limit.Cur)-(usedKiB<<10/step+1)*step)
	}
	return left
}
