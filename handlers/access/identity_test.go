package access

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
)

func TestDialReachesOnlyTheWantedServer(t *testing.T) {
	keys := NewKeys(t.TempDir())
	ours := serve(t, Options{Keys: keys, Instance: "a"})
	transport := &http.Transport{DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
		return keys.Dial(ctx, "a", address)
	}}
	defer transport.CloseIdleConnections()
	request, err := http.NewRequest(http.MethodGet, ours.URL, nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+ours.token())
	response, err := transport.RoundTrip(request)
	must(t, err)
	if !read(t, response).admitted() {
		t.Error("the connection is of no use after the proof")
	}

	target, err := url.Parse(ours.URL)
	must(t, err)
	relay, unrelated := httptest.NewServer(httputil.NewSingleHostReverseProxy(target)), httptest.NewServer(http.NotFoundHandler())
	defer relay.Close()
	defer unrelated.Close()
	for what, server := range map[string]*httptest.Server{
		"another program":        unrelated,
		"a relay to ours":        relay,
		"another instance":       serve(t, Options{Keys: keys, Instance: "b"}).Server,
		"another user's turnlog": serve(t, Options{Instance: "a"}).Server,
	} {
		if _, err := keys.Dial(t.Context(), "a", server.Listener.Addr().String()); !errors.Is(err, ErrWrongServer) {
			t.Errorf("%s: %v", what, err)
		}
	}
}

func TestDialGivesUpOnASilentListener(t *testing.T) {
	silent := listen(t, "127.0.0.1:0")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if conn, err := silent.Accept(); err == nil {
			defer conn.Close()
			cancel()
			<-t.Context().Done()
		}
	}()
	if _, err := NewKeys(t.TempDir()).Dial(ctx, "a", silent.Addr().String()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
