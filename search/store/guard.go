package store

import (
	"fmt"
	"runtime/debug"
)

// Guard turns a panic into ErrDamaged, and so too the fault from reading a
// mapped file that was cut short. Use it as `defer Guard(&err)()`.
func Guard(err *error) func() {
	before := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(before)
		if cause := recover(); cause != nil {
			*err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}
}
