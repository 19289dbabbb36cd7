package site

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"turnlog/views"
)

const (
	// A stream pauses after each update: for minInterval, or for throttleFactor times as
	// long as the update took, so that no page can keep a core busy.
	minInterval    = 250 * time.Millisecond
	throttleFactor = 10
	writeTimeout   = 30 * time.Second
)

// stream is the server-sent events of one tab. An event's data is HTML whose
// pieces name their targets; js/live.js hands it to htmx.
type stream struct {
	*request
	sent    map[string]string // by target
	edition int64             // of the index, as last sent
	pending []event
	ended   bool
}

type event struct {
	Name string `json:"name"`
	ID   string `json:"id,omitempty"` // where the page would resume from
	Data string `json:"data"`
}

func openStream(r *request) *stream {
	r.Response().Header().Set("Content-Type", "text/event-stream")
	r.Response().Header().Set("Cache-Control", "no-store")
	r.Response().Header().Set("X-Accel-Buffering", "no") // for nginx
	r.Response().WriteHeader(http.StatusOK)
	return &stream{request: r, sent: map[string]string{}}
}

// serveStream calls update at once and after each change, and sends what it queues.
func (s *site) serveStream(r *request, update func(*stream) error) error {
	st := openStream(r)
	for r.Request().Method != http.MethodHead {
		changed := s.lib.Changed()
		r.now = time.Now()
		if err := update(st); err != nil {
			return err
		}
		pause := max(minInterval, throttleFactor*time.Since(r.now))
		if err := st.flush(); err != nil || st.ended {
			return err
		}
		if !s.await(r, nil, time.After(pause)) || !s.await(r, changed, s.ageTimer(r.now)) {
			break
		}
	}
	return nil
}

// await reports false if the stream is to end instead. A nil channel is not awaited.
func (s *site) await(r *request, changed <-chan struct{}, timer <-chan time.Time) bool {
	select {
	case <-changed:
	case <-timer:
	case <-r.ctx().Done():
		return false
	case <-s.stopping:
		return false
	}
	return true
}

// ageTimer returns a timer if time alone can change what pages show, and else nil.
func (s *site) ageTimer(now time.Time) <-chan time.Time {
	if soonest, can := s.lib.Snapshot().NextChange(now); can {
		return time.After(soonest - time.Since(now))
	}
	return nil
}

// event queues an event.
func (st *stream) event(name, id, data string) {
	st.pending = append(st.pending, event{name, id, data})
}

// String is the event as it goes over the wire.
func (e event) String() string {
	head := "event: " + e.Name + "\n"
	if e.ID != "" {
		head += "id: " + e.ID + "\n"
	}
	// A carriage return would end a line of the stream; in HTML it is a line feed anyway.
	data := strings.ReplaceAll(strings.ReplaceAll(e.Data, "\r\n", "\n"), "\r", "\n")
	return head + "data: " + strings.ReplaceAll(data, "\n", "\ndata: ") + "\n\n"
}

func (st *stream) html(content templ.Component) (string, error) {
	var html strings.Builder
	err := content.Render(st.ctx(), &html)
	return html.String(), err
}

// regions are parts of a page, by the id of their outermost element.
type regions map[string]templ.Component

// morph queues those regions that differ from what the page was last sent.
func (st *stream) morph(event string, parts regions) error {
	var changes strings.Builder
	for id, content := range parts {
		html, err := st.html(views.Swap("#"+id, "outerMorph", content))
		if err != nil {
			return err
		}
		if html != st.sent[id] {
			st.sent[id] = html
			changes.WriteString(html)
		}
	}
	if changes.Len() > 0 {
		st.event(event, "", changes.String())
	}
	return nil
}

// reload tells the page to ask for its address again, and ends the stream.
func (st *stream) reload() {
	st.event("reload", "", "")
	st.ended = true
}

func (st *stream) flush() error {
	events := st.pending
	st.pending = nil
	if sub, isShared := st.Response().Writer.(*subscription); isShared {
		sub.send(events...)
		return nil
	}
	control := http.NewResponseController(st.Response())
	control.SetWriteDeadline(time.Now().Add(writeTimeout)) // where there can be none, the client's leaving ends the write
	defer control.SetWriteDeadline(time.Time{})
	for _, e := range events {
		if _, err := io.WriteString(st.Response(), e.String()); err != nil {
			return err
		}
	}
	return control.Flush()
}
