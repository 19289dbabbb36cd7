package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"turnlog/handlers/access"
	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/instance"
)

const (
	// PollInterval is how often a waiting process tries the instance's lock.
	PollInterval = 50 * time.Millisecond
	// noticeDelay is how long it waits before it says so.
	noticeDelay = 500 * time.Millisecond
	maxAttempts = 3
)

// Logf takes a message for the person.
type Logf = func(format string, args ...any)

// Connect returns a client of the instance's running server, or nil if none answers.
func Connect(ctx context.Context, in *instance.Instance) (*Client, error) {
	server, announced := in.Announced()
	if !announced {
		return nil, nil
	}
	keys := access.NewKeys(in.Data)
	token, err := keys.Token()
	if err != nil {
		return nil, instance.WithRemedy(err)
	}
	// The transport dials only this server, and never a proxy, because requests carry the token.
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return keys.Dial(ctx, in.Name, server.Address)
	}
	conn, err := dial(ctx, "", "")
	if err != nil {
		return nil, nil
	}
	conn.Close()
	return &Client{Site: Site{Server: server, Running: true}, transport: &http.Transport{DialContext: dial}, token: token}, nil
}

// LockOrConnect returns either the instance's lock, or a client of the server that
// holds it. If another command holds it, LockOrConnect waits.
func LockOrConnect(ctx context.Context, in *instance.Instance, logf Logf) (*instance.Lock, *Client, error) {
	notice := time.AfterFunc(noticeDelay, func() {
		logf("Waiting for another turnlog, which is using the index in %s. Ctrl-C gives up.", in.Dir())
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
		if server, err := Connect(ctx, in); server != nil || err != nil {
			return nil, server, err
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(PollInterval):
		}
	}
}

// Run calls work with a client of the instance, and calls it again if the server stops
// or the index is being repaired. work should print nothing: it may run more than
// once, and other processes wait for the index while it runs.
func Run(ctx context.Context, in *instance.Instance, logf Logf, work func(context.Context, *Client) error) error {
	for attempt := 1; ; attempt++ {
		err := runOnce(ctx, in, logf, work)
		if ctx.Err() != nil {
			return context.Canceled
		}
		transient := errors.Is(err, errServerGone) || Status(err) == http.StatusServiceUnavailable
		if !transient || attempt == maxAttempts {
			return err
		}
	}
}

func runOnce(ctx context.Context, in *instance.Instance, logf Logf, work func(context.Context, *Client) error) error {
	lock, server, err := LockOrConnect(ctx, in, logf)
	if err != nil {
		return err
	}
	if server != nil {
		return work(ctx, server)
	}
	defer lock.Release()
	services, err := app.OpenInstance(in, true, logf)
	if err != nil {
		return err
	}
	defer services.Close()
	return work(ctx, &Client{Site: Site{Server: in.NextServer()}, transport: inProcess{api.New(services)}})
}

// inProcess is a transport that calls a handler directly.
type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}
