//go:build !linux

package cli

import "math"

func memoryLeftByRlimits() int64 { return math.MaxInt64 }
