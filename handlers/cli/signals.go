package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// exitTimeout bounds the tidying up after a signal. Exiting sooner loses nothing,
// since the index recovers from being cut off at any point.
const exitTimeout = 1700 * time.Millisecond

// untilSignal returns a context that ends when the process is told to stop. If
// release is not called soon after that, the process exits with timeoutCode.
func untilSignal(timeoutCode int) (ctx context.Context, release func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	disarm := context.AfterFunc(ctx, func() {
		time.Sleep(exitTimeout)
		os.Exit(timeoutCode)
	})
	return ctx, func() {
		disarm()
		stop()
	}
}
