// Package server serves an instance's site and API over HTTP, behind the access guard.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"turnlog/handlers/access"
	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
	"turnlog/handlers/site"
)

// Options say where to listen, and whom to tell.
type Options struct {
	Listen          string   // host:port, or "" for the instance's usual address
	PublicURL       *url.URL // nil if the site is reached at its own address
	TLSCert, TLSKey string   // files; they need Listen

	// Logf takes messages for the person.
	Logf func(format string, args ...any)
	// Ready is called in a goroutine of its own once the server answers.
	Ready func(instance.Server)
}

// shutdownTimeout is how long requests get to end once the server is told to stop.
const shutdownTimeout = 500 * time.Millisecond

// Run serves until ctx ends, and keeps the index current meanwhile.
func Run(ctx context.Context, in *instance.Instance, lock *instance.Lock, opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listeners, listening, err := listen(in, opts)
	if err != nil {
		return err
	}
	for _, listener := range listeners {
		defer listener.Close()
	}
	services, err := app.OpenInstance(in, false, opts.Logf)
	if err != nil {
		return err
	}
	defer services.Close()
	publicURL := ""
	if opts.PublicURL != nil {
		publicURL = opts.PublicURL.String()
	}
	address := instance.ServerOn(listeners[0], publicURL)
	sharing := site.Sharing{
		Shares: shares.Open(in.Data), Keys: access.NewKeys(in.Data),
		URL: cmp.Or(address.TeamURL, address.URL()), LocalOnly: address.TeamURL == "",
	}
	pages := routes(ctx, services, sharing)
	guard, err := access.NewGuard(pages, access.Options{
		Keys: sharing.Keys, Instance: in.Name, PublicURL: opts.PublicURL, SignedInFor: signedInFor(in), Guests: shares.NewGuests(sharing.Shares),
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
		opts.Logf("Commands will wait until this is put right: %v.", instance.WithRemedy(err))
	}
	background.Go(func() { renewLock(ctx, in, lock, address) })
	background.Go(func() { logProblems(ctx, services.Library, opts.Logf) })
	background.Go(func() { preload(ctx, services.Library, pages, manySessions) })
	background.Go(func() { sweepShares(ctx, sharing.Shares) })
	if publicURL != "" {
		opts.Logf("Listening on %s.", listening)
	}
	go opts.Ready(address)

	select {
	case <-ctx.Done():
	case cause := <-failed:
		err = fmt.Errorf("the server stopped: %w; start it again", cause)
	}
	stop()
	background.Wait()
	in.Withdraw()
	draining, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	server.Shutdown(draining)
	server.Close()
	return err
}

func routes(ctx context.Context, services *app.App, sharing site.Sharing) http.Handler {
	apiHandler, siteHandler := api.New(services), site.New(ctx, services, sharing)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if access.IsAPI(r) {
			apiHandler.ServeHTTP(w, r)
		} else {
			siteHandler.ServeHTTP(w, r)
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
