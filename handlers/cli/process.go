package cli

import (
	"log/slog"
	"os"
	"runtime/debug"
)

// quietLibraries drops what goes to the standard logger. Bleve writes there when
// it meets damage, which turnlog puts in its own words.
func quietLibraries() {
	slog.SetLogLoggerLevel(slog.LevelDebug)
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
}

// limitMemory tells the runtime of the system's limit, which it does not look
// for. It then collects garbage in time, and package parse refuses what cannot fit.
func limitMemory() {
	const least = 64 << 20
	if available, known := availableMemory(); known && os.Getenv("GOMEMLIMIT") == "" {
		// The rest is for gaps between allocations, and for the collector's lag.
		debug.SetMemoryLimit(max(least, available/4*3))
	}
}
