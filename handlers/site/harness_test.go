package site

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnlog/handlers/access"
	"turnlog/handlers/app"
	"turnlog/handlers/shares"
	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/roots"
)

// patience is how long a test waits for a condition before it fails.
const patience = 60 * time.Second

// Sessions of testdata.
const (
	tides        = "/s/01a0ae87-0fa4-7735-a156-9969e58b0810"
	rain         = "/s/f38b2ffc-80a4-4f5a-91c9-bc701e7ea419"
	rainSubAgent = "/s/agent-a7c41e90b25d3f68"
	contours     = "/s/9db5f8c9-ab0e-4b17-b055-1e4ddcf2c87f"
)

// testSite is the site behind its guard, over a home folder and index of its own.
type testSite struct {
	t    testing.TB
	url  string
	home string
	data string
	env  map[string]string
	keys *access.Keys
	lib  *search.Library
	stop func()

	// These take effect at the next open.
	localOnly bool
	publicURL *url.URL

	handler atomic.Pointer[access.Guard]
	// intercept, if set, sees each request first, and may hold it up.
	intercept atomic.Pointer[func(*http.Request)]
}

// newSite is a site that has not read anything yet.
func newSite(t testing.TB) *testSite {
	s := &testSite{t: t, home: t.TempDir(), data: t.TempDir(), env: map[string]string{}}
	s.keys = access.NewKeys(s.data)
	s.open()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := s.intercept.Load(); intercept != nil {
			(*intercept)(r)
		}
		s.handler.Load().ServeHTTP(w, r)
	}))
	s.url = server.URL
	t.Cleanup(func() {
		s.stop()
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// demoSite has read the transcripts of testdata.
func demoSite(t testing.TB) *testSite {
	s := newSite(t)
	for from, to := range map[string]string{"codex": ".codex", "claude": ".claude", "vscode": ".config/Code/User"} {
		must(t, os.CopyFS(filepath.Join(s.home, to), os.DirFS(filepath.Join("..", "..", "testdata", from))))
	}
	s.refresh()
	return s
}

// open starts the program's part, as a restart would.
func (s *testSite) open() {
	env := parse.Env{OS: "linux", Home: s.home, Getenv: func(name string) string { return s.env[name] }}
	setup, err := roots.Load(env, filepath.Join(s.data, "settings.json"))
	must(s.t, err)
	services, err := app.Open(app.Options{Setup: setup, IndexDir: filepath.Join(s.data, "index"), PriceFile: filepath.Join(s.data, "prices.json"), DataDir: s.data, OwnsData: true})
	must(s.t, err)
	lib := services.Library
	ctx, cancel := context.WithCancel(context.Background())
	guard, err := access.NewGuard(New(ctx, services, s.sharing()), access.Options{Keys: s.keys, Guests: shares.NewGuests(shares.Open(s.data)), Instance: "test", PublicURL: s.publicURL, SignedInFor: time.Hour})
	must(s.t, err)
	s.handler.Store(guard)
	s.lib, s.stop = lib, func() {
		cancel()
		lib.Close()
	}
}

// reachAs restarts the site with another host in its address.
func (s *testSite) reachAs(host string) {
	var err error
	s.url = strings.Replace(s.url, "127.0.0.1", host, 1)
	s.publicURL, err = url.Parse(s.url)
	must(s.t, err)
	s.stop()
	s.open()
}

// teamURL stands for the address at which colleagues reach the site.
const teamURL = "https://turnlog.example.com"

func (s *testSite) sharing() Sharing {
	return Sharing{Shares: shares.Open(s.data), Keys: s.keys, URL: teamURL, LocalOnly: s.localOnly}
}

func (s *testSite) refresh() {
	s.t.Helper()
	_, err := s.lib.Refresh(s.t.Context(), false)
	must(s.t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.After(patience)
	for ticks := time.Tick(10 * time.Millisecond); !holds(); {
		select {
		case <-ticks:
		case <-deadline:
			t.Fatalf("it never came true: %s", what)
		}
	}
}

// send makes a request as the owner, with headers given as names and values.
func (s *testSite) send(method, path string, form url.Values, headers ...string) *http.Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(form.Encode()))
	must(s.t, err)
	token, err := s.keys.Token()
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	must(s.t, err)
	return response
}

// page is an answer, read as HTML.
type page struct {
	*goquery.Document
	t      testing.TB
	status int
	header http.Header
	body   string
}

func newPage(t testing.TB, html string) *page {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	must(t, err)
	return &page{Document: document, t: t, body: html}
}

func (s *testSite) fetch(method, path string, form url.Values, headers ...string) *page {
	s.t.Helper()
	response := s.send(method, path, form, headers...)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	p := newPage(s.t, string(body))
	p.status, p.header = response.StatusCode, response.Header
	return p
}

// get fetches a page that must be there.
func (s *testSite) get(path string, headers ...string) *page {
	s.t.Helper()
	return s.fetch(http.MethodGet, path, nil, headers...).wantStatus(http.StatusOK)
}

// into gives the headers with which htmx asks for an element's content.
func into(target string) []string {
	return []string{"HX-Request", "true", "HX-Request-Type", "partial", "HX-Target", target}
}

func (p *page) wantStatus(status int) *page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("status %d, want %d: %s", p.status, status, p.text("main"))
	}
	return p
}

// text is that of all matching elements, with white space as a browser shows it.
func (p *page) text(selector string) string {
	texts := p.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

func (p *page) attrs(selector, name string) []string {
	return p.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.AttrOr(name, "") })
}

// href is the address of the first matching link, or "".
func (p *page) href(selector string) string { return p.Find(selector).AttrOr("href", "") }

func (p *page) wantText(selector string, pieces ...string) *page {
	p.t.Helper()
	for _, piece := range pieces {
		if text := p.text(selector); !strings.Contains(text, piece) {
			p.t.Errorf("%s lacks %q; it has %.600q", selector, piece, text)
		}
	}
	return p
}

func (p *page) wantCount(selector string, n int) *page {
	p.t.Helper()
	if got := p.Find(selector).Length(); got != n {
		p.t.Errorf("%d of %s, want %d", got, selector, n)
	}
	return p
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func wantList(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are\n%.900s\nwant\n%.900s", what, strings.Join(got, " "), strings.Join(want, " "))
	}
}

// drain fetches a page without reading it as HTML.
func (s *testSite) drain(path string) {
	response := s.send(http.MethodGet, path, nil)
	defer response.Body.Close()
	_, err := io.Copy(io.Discard, response.Body)
	must(s.t, err)
}
