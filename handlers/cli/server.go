package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"turnlog/handlers/access"
	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
	"turnlog/handlers/site"
	"turnlog/search"
)

// drainFor is how long requests get to end once the server is told to stop.
const drainFor = 500 * time.Millisecond

// serve answers on the listeners until ctx ends, and indexes meanwhile. The first
// is the one that commands use. It needs the instance's lock. It calls ready, in
// the background, once it answers.
func serve(ctx context.Context, in *instance.Instance, lock *instance.Lock, listeners []net.Listener, public publicURL, ready func(instance.Server)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	services, err := openApp(in)
	if err != nil {
		return err
	}
	defer services.Close()
	address := instance.ServerOn(listeners[0], public.String())
	sharing := site.Sharing{
		Shares: shares.Open(in.Data), Keys: access.NewKeys(in.Data),
		URL: cmp.Or(address.TeamURL, address.URL()), LocalOnly: address.TeamURL == "",
	}
	guard, err := access.NewGuard(routes(ctx, services, sharing), access.Options{
		Keys: sharing.Keys, Instance: in.Name, PublicURL: public.url, SignedInFor: signedInFor(in), Guests: shares.NewGuests(sharing.Shares),
	})
	if err != nil {
		return instance.WithRemedy(err)
	}
	server := &http.Server{
		Handler:           guard,
		ConnContext:       access.ConnContext,
		BaseContext:       func(net.Listener) context.Context { return ctx }, // so that stopping ends searches and streams
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { failed <- server.Serve(listener) }()
	}
	services.Library.Follow()

	var background sync.WaitGroup
	if err := in.Announce(address); err != nil {
		say("Commands will wait until this is put right: %v.", instance.WithRemedy(err))
	}
	background.Go(func() { stayFindable(ctx, in, lock, address) })
	background.Go(func() { reportTrouble(ctx, services.Library) })
	background.Go(func() { sweepShares(ctx, sharing.Shares) })
	go ready(address)

	select {
	case <-ctx.Done():
	case cause := <-failed:
		err = fmt.Errorf("the server stopped: %w; start it again", cause)
	}
	stop()
	background.Wait()
	in.Withdraw()
	draining, cancel := context.WithTimeout(context.Background(), drainFor)
	defer cancel()
	server.Shutdown(draining)
	server.Close()
	return err
}

func routes(ctx context.Context, services *app.App, sharing site.Sharing) http.Handler {
	forPrograms, forPeople := api.New(services), site.New(ctx, services, sharing)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if access.IsAPI(r) {
			forPrograms.ServeHTTP(w, r)
		} else {
			forPeople.ServeHTTP(w, r)
		}
	})
}

// signedInFor is short for named paths, or each file ever opened would leave a
// cookie in the browser.
func signedInFor(in *instance.Instance) time.Duration {
	const day = 24 * time.Hour
	if in.Kind == instance.Paths {
		return 7 * day
	}
	return 400 * day // the most that browsers allow
}

// stayFindable puts back the lock and the address if a cleaning tool takes them,
// and writes the address if that failed before.
func stayFindable(ctx context.Context, in *instance.Instance, lock *instance.Lock, address instance.Server) {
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

// reportTrouble tells the terminal when the index cannot be written, and when a
// root that was asked for is missing.
func reportTrouble(ctx context.Context, lib *search.Library) {
	var failing, scanned bool
	for {
		changed, status := lib.Changed(), lib.Status()
		if failing != (status.Problem != "") { // each try may fail on another file
			if failing = !failing; failing {
				say("The index cannot be written: %s (turnlog keeps trying)", status.Problem)
			} else {
				say("The index is being written again.")
			}
		}
		if status.Searchable && !scanned {
			scanned = true
			for _, root := range lib.Roots() {
				if root.Missing && root.Asked {
					say("There is no folder %s (%s). Correct the path there; `turnlog doctor` lists the roots.", root.Dir, root.Why)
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
