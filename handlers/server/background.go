package server

import (
	"context"
	"time"

	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
	"turnlog/search"
)

// renewLock writes the lock file and the server's address again whenever they are
// missing, since cache cleaners delete them and commands need them to find the server.
func renewLock(ctx context.Context, in *instance.Instance, lock *instance.Lock, address instance.Server) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if _, announced := in.Announced(); lock.Renew() && !announced {
			_ = in.Announce(address) // tried again at the next tick
		}
	}
}

// sweepShares deletes the copies behind links as they expire.
func sweepShares(ctx context.Context, store *shares.Store) {
	for ticks := time.Tick(time.Minute); ; {
		store.Sweep()
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// logProblems says when the index cannot be written, and when a
// root that was asked for is missing.
func logProblems(ctx context.Context, lib *search.Library, logf func(string, ...any)) {
	var failing, scanned bool
	for {
		changed, status := lib.Changed(), lib.Status()
		if failing != (status.Problem != "") { // each try may fail on another file
			if failing = !failing; failing {
				logf("The index cannot be written: %s (turnlog keeps trying)", status.Problem)
			} else {
				logf("The index is being written again.")
			}
		}
		if status.Searchable && !scanned {
			scanned = true
			for _, root := range lib.Roots() {
				if root.Missing && root.Asked {
					logf("There is no folder %s (%s). Correct the path there; `turnlog doctor` lists the roots.", root.Dir, root.Why)
				}
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}
