//go:build !linux

package cli

// availableMemory is unknown on systems that page rather than refuse.
func availableMemory() (bytes int64, known bool) { return 0, false }
