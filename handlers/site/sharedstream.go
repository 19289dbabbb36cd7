package site

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
)

const (
	sharedStreamPath = "/live/shared"
	maxSubscriptions = 200 // one for each window in sight
)

// sharedStream carries the streams of all of a browser's windows over one connection.
// js/worker.js opens it, and then posts the addresses that the windows follow.
type sharedStream struct {
	wanted chan map[string]*url.URL // by the key that the window chose
	events chan relayedEvent
	closed <-chan struct{}
}

type relayedEvent struct {
	Key string `json:"key"`
	event
}

// liveShared announces the stream's id, and relays the events of its subscriptions.
func (s *site) liveShared(r *request) error {
	st := openStream(r)
	if r.Request().Method == http.MethodHead {
		return nil
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, closeAll := context.WithCancel(r.ctx())
	defer closeAll()
	id, shared := rand.Text(), &sharedStream{make(chan map[string]*url.URL), make(chan relayedEvent), ctx.Done()}
	s.sharedStreams.Store(id, shared)
	defer s.sharedStreams.Delete(id)

	cancels := map[string]context.CancelFunc{}
	for st.event("opened", "", id); ; {
		if err := st.flush(); err != nil {
			return err
		}
		select {
		case relayed := <-shared.events:
			data, _ := json.Marshal(relayed) // of strings
			st.event("relay", "", string(data))
		case wanted := <-shared.wanted:
			for key, cancel := range cancels {
				if wanted[key] == nil {
					cancel()
					delete(cancels, key)
				}
			}
			for key, address := range wanted {
				if cancels[key] == nil {
					sub := &subscription{key: key, events: shared.events, header: http.Header{}}
					sub.ctx, cancels[key] = context.WithCancel(ctx)
					running.Go(func() { sub.serve(r.Echo(), r.Request(), address) })
				}
			}
		case <-ctx.Done():
			return nil
		case <-s.stopping:
			return nil
		}
	}
}

// setSubscriptions takes all that a shared stream is to carry. A key that it has already goes on undisturbed.
func (s *site) setSubscriptions(r *request) error {
	form, err := r.FormParams()
	if err != nil {
		return errBadForm
	}
	if len(form) > maxSubscriptions {
		return badRequest("Too many windows are open", fmt.Sprintf("At most %d can be kept current.", maxSubscriptions))
	}
	wanted := map[string]*url.URL{}
	for key := range form {
		if wanted[key], err = url.ParseRequestURI(form.Get(key)); err != nil || !isPageStream(wanted[key].Path) {
			return badRequest("That is not a page’s live stream", "Reload the page.")
		}
	}
	found, ok := s.sharedStreams.Load(r.Param("stream"))
	if !ok {
		return r.NoContent(http.StatusNotFound)
	}
	shared := found.(*sharedStream)
	select {
	case shared.wanted <- wanted:
		return r.NoContent(http.StatusNoContent)
	case <-shared.closed:
		return r.NoContent(http.StatusNotFound)
	}
}

func isPageStream(address string) bool {
	return address == path.Clean(address) && strings.HasPrefix(address+"/", "/live/") && !strings.HasPrefix(address, sharedStreamPath)
}

// subscription is one window's stream within a shared one. It stands in for the
// response of that stream's handler, whose events it takes through send.
type subscription struct {
	ctx    context.Context
	key    string
	events chan<- relayedEvent
	header http.Header
}

// serve runs the address's handler with the shared stream's headers, and tells the window when it has ended.
func (sub *subscription) serve(site http.Handler, shared *http.Request, address *url.URL) {
	request := shared.Clone(sub.ctx)
	request.URL, request.Form = address, nil
	site.ServeHTTP(sub, request)
	sub.send(event{Name: "end"})
}

func (sub *subscription) send(events ...event) {
	for _, e := range events {
		select {
		case sub.events <- relayedEvent{sub.key, e}:
		case <-sub.ctx.Done():
			return
		}
	}
}

func (sub *subscription) Header() http.Header { return sub.header }
func (sub *subscription) WriteHeader(int)     {}

// Write discards an error page: the window learns only that its stream has ended.
func (sub *subscription) Write(page []byte) (int, error) { return len(page), nil }
