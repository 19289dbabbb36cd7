package cli

import (
	"log/slog"
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// silenceLibraryLogs drops what goes to the standard logger. Bleve writes there when
// it meets damage, which turnlog puts in its own words.
func silenceLibraryLogs() {
	slog.SetLogLoggerLevel(slog.LevelDebug)
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
}

// limitMemory gives the runtime the system's memory limit, which it does not look up itself.
// It then collects garbage in time, and package parse refuses a file that cannot fit.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	available := memoryLeftByRlimits()
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil && limit < math.MaxInt64 {
			available = min(available, int64(limit))
		}
	}
	// The last quarter is left for fragmentation, and for the collector's lag.
	const least = 64 << 20
	if available < math.MaxInt64 {
		debug.SetMemoryLimit(max(least, available/4*3))
	}
}
