package shares

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"

	"turnlog/handlers/access"
	"turnlog/views/transcript"
)

// Prefix starts the path of every link.
const Prefix = access.GuestPrefix

// Guests answers every request below Prefix, whoever sends it.
type Guests struct {
	store *Store

	mu     sync.Mutex // also keeps guests from reading many large snapshots at once
	lastID string
	last   *transcript.Pages
}

// NewGuests serves a Store's shares.
func NewGuests(store *Store) *Guests { return &Guests{store: store} }

// A link that never was, has expired or was revoked gets one and the same answer.
var (
	gone    = transcript.GuestNotice("This link does not work", "It has expired, it was revoked, or it was not copied whole. Ask whoever sent it for a new one.")
	noPage  = transcript.GuestNotice("This share has no such page", "Open the link as you were sent it.")
	damaged = transcript.GuestNotice("This share cannot be read", "Ask whoever sent it for a new link.")
	noWrite = transcript.GuestNotice("A share can only be read", "Open the link as you were sent it.")
)

func (g *Guests) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, page := g.answer(r)
	var html bytes.Buffer
	if page.Render(r.Context(), &html) != nil {
		return // the guest has gone
	}
	header := w.Header()
	header.Set("Allow", "GET, HEAD")
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(html.Len()))
	header.Set("Content-Security-Policy", transcript.StandalonePolicy()+"; frame-ancestors 'none'")
	// The address is the credential, and a revoked share must not linger.
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex, nofollow")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	html.WriteTo(w)
}

func (g *Guests) answer(r *http.Request) (status int, page templ.Component) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return http.StatusMethodNotAllowed, noWrite
	}
	share, found := g.store.find(strings.TrimPrefix(r.URL.Path, Prefix))
	if !found {
		return http.StatusNotFound, gone
	}
	pages, err := g.pages(share.ID)
	if err != nil {
		slog.Error("a share cannot be read", "id", share.ID, "error", err)
		return http.StatusInternalServerError, damaged
	}
	number, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	if err != nil || number < 1 || number > pages.Count() {
		return http.StatusNotFound, noPage
	}
	return http.StatusOK, transcript.GuestPage(pages, number, share.Expires)
}

// pages remembers the last snapshot, whose reader is likely to ask for the next page.
func (g *Guests) pages(id string) (*transcript.Pages, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.lastID != id {
		snapshot, err := g.store.snapshot(id)
		if err != nil {
			return nil, err
		}
		g.lastID, g.last = id, transcript.Paginate(snapshot)
	}
	return g.last, nil
}
