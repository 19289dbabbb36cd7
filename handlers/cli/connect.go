package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/instance"
)

const (
	retryEvery = 50 * time.Millisecond
	// patience is how long a wait goes unremarked.
	patience = 500 * time.Millisecond
)

// lockOrServer returns either the instance's lock or a client of the server that
// holds it. Any other holder is awaited.
func lockOrServer(ctx context.Context, in *instance.Instance) (*instance.Lock, *client, error) {
	notice := time.AfterFunc(patience, func() {
		say("Waiting for another turnlog, which is using the index in %s. Ctrl-C gives up.", in.Dir())
	})
	defer notice.Stop()
	for {
		lock, err := in.TryLock()
		if err != nil {
			return nil, nil, instance.WithRemedy(fmt.Errorf("the index cannot be written: %w", err))
		}
		if lock != nil {
			return lock, nil, nil
		}
		if server, err := findServer(ctx, in); server != nil || err != nil {
			return nil, server, err
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(retryEvery):
		}
	}
}

// openApp needs the instance's lock.
func openApp(in *instance.Instance) (*app.App, error) {
	setup, err := in.Setup()
	if err != nil {
		return nil, err
	}
	opts := app.Options{
		Setup: setup, IndexDir: in.IndexDir(), PriceFile: filepath.Join(in.Config, "prices.json"),
		OnDamage: func() { say("The index was damaged, so it is being rebuilt.") },
	}
	if in.Kind != instance.Paths {
		opts.DataDir, opts.OwnsData = in.Data, in.Kind == instance.Main
	}
	services, err := app.Open(opts)
	return services, instance.WithRemedy(err)
}

// ask runs work against the instance's API: the running server's, or else one in
// this process. Work may be run again if the server stops under it, and others
// wait while it runs, so it should leave the printing until afterwards.
func ask(in *instance.Instance, work func(context.Context, *client) error) error {
	ctx, release := untilSignal(exitInterrupted)
	defer release()
	return askUntil(ctx, in, work)
}

// askFor decodes the answer to one GET into value, from an index that is up to date.
func askFor(in *instance.Instance, path string, value any) (where links, err error) {
	err = ask(in, func(ctx context.Context, client *client) error {
		where = client.links
		return client.getFresh(ctx, path, value)
	})
	return where, err
}

// askUntil is ask for a caller that has a context of its own.
func askUntil(ctx context.Context, in *instance.Instance, work func(context.Context, *client) error) error {
	for attempt := 1; ; attempt++ {
		err := askOnce(ctx, in, work)
		if ctx.Err() != nil {
			return context.Canceled
		}
		// An index that is being repaired is whole after the next attempt's refresh.
		refusal, refused := errors.AsType[*api.Error](err)
		if passing := errors.Is(err, errServerGone) || refused && refusal.Status == http.StatusServiceUnavailable; !passing || attempt == 3 {
			return err
		}
	}
}

func askOnce(ctx context.Context, in *instance.Instance, work func(context.Context, *client) error) error {
	lock, server, err := lockOrServer(ctx, in)
	if err != nil {
		return err
	}
	if server != nil {
		return work(ctx, server)
	}
	defer lock.Release()
	services, err := openApp(in)
	if err != nil {
		return err
	}
	defer services.Close()
	return work(ctx, localClient(api.New(services), in))
}
