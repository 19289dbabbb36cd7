package access

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"turnlog/static"
)

const private = "the private transcript"

var asset = static.URL("icon.svg")

// guarded is a real server behind a Guard.
type guarded struct {
	*httptest.Server
	t     *testing.T
	guard *Guard
}

// serve starts a server. This process is no browser, so it needs a credential unless a change says otherwise.
func serve(t *testing.T, options Options, changes ...func(*httptest.Server)) *guarded {
	t.Helper()
	if options.Keys == nil {
		options.Keys = NewKeys(t.TempDir())
	}
	if options.SignedInFor == 0 {
		options.SignedInFor = time.Hour
	}
	guard, err := NewGuard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, private+" at "+r.URL.RequestURI())
	}), options)
	must(t, err)
	server := httptest.NewUnstartedServer(guard)
	server.Config.ConnContext = ConnContext
	for _, change := range changes {
		change(server)
	}
	server.Start()
	t.Cleanup(server.Close)
	return &guarded{Server: server, t: t, guard: guard}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type answer struct {
	*http.Response
	text string
}

func (a answer) admitted() bool { return strings.Contains(a.text, private) }

// ask makes one request and follows no redirect. Headers are "Name: value".
func (g *guarded) ask(method, path, body string, headers ...string) answer {
	g.t.Helper()
	request, err := http.NewRequest(method, g.URL+path, strings.NewReader(body))
	must(g.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := g.Client().Transport.RoundTrip(request)
	must(g.t, err)
	return read(g.t, response)
}

func read(t *testing.T, response *http.Response) answer {
	t.Helper()
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return answer{response, string(text)}
}

func (g *guarded) get(path string, headers ...string) answer {
	g.t.Helper()
	return g.ask(http.MethodGet, path, "", headers...)
}

func (g *guarded) token() string {
	token, err := g.guard.Keys.Token()
	must(g.t, err)
	return token
}

func (g *guarded) bearer() string { return "Authorization: Bearer " + g.token() }

func public(t *testing.T, address string) Options {
	u, err := ParsePublicURL(address)
	must(t, err)
	return Options{PublicURL: u}
}

func TestStrangerIsToldWhatToDo(t *testing.T) {
	server := serve(t, Options{})
	page := server.get("/s/abc")
	if page.StatusCode != 401 || page.admitted() || !strings.Contains(page.text, "<code>turnlog link</code>") || !strings.Contains(page.text, "turnlog token") {
		t.Errorf("page: %d %s", page.StatusCode, page.text)
	}
	var refusal struct{ Error string }
	data := server.get("/api/status")
	must(t, json.Unmarshal([]byte(data.text), &refusal))
	if data.StatusCode != 401 || !strings.Contains(refusal.Error, "turnlog token") || data.Header.Get("WWW-Authenticate") == "" {
		t.Errorf("API: %d %s", data.StatusCode, data.text)
	}
	if partial := server.get("/search", "HX-Request: true"); partial.Header.Get("HX-Refresh") != "true" {
		t.Error("htmx would swap the refusal into a part of the page")
	}
	if style := server.get(stylePath); style.StatusCode != 200 || !strings.HasPrefix(style.Header.Get("Content-Type"), "text/css") {
		t.Errorf("stylesheet: %d %v", style.StatusCode, style.Header)
	}
}

func TestBearerToken(t *testing.T) {
	server := serve(t, Options{})
	token := server.token()
	for header, want := range map[string]bool{
		"Bearer " + token: true, "bearer  " + token: true,
		"Bearer": false, "Bearer " + token[1:]: false, "Bearer " + token + "x": false, "Basic " + token: false, token: false,
	} {
		if got := server.get("/", "Authorization: "+header).admitted(); got != want {
			t.Errorf("%q: admitted = %v", header, got)
		}
	}
	if server.get("/?token="+token).admitted() || server.get(signInPath+"?code="+token).StatusCode != 401 {
		t.Error("the token works in an address, from where it would reach logs")
	}
}

func TestHost(t *testing.T) {
	server := serve(t, public(t, "https://Logs.example.com"))
	for host, want := range map[string]bool{
		"localhost": true, "LOCALHOST:9000": true, "127.0.0.1:1": true, "[::1]:4777": true, "[::1]": true, "192.0.2.7": true,
		"logs.example.com": true, "logs.example.com:443": true,
		"other.example": false, "localhost.other.example": false, "127.0.0.1.other.example:4777": false, "x.logs.example.com": false,
	} {
		got := server.get("/", "Host: "+host, server.bearer())
		if got.admitted() != want || !want && (got.StatusCode != 403 || !strings.Contains(got.text, "--public-url http://"+host)) {
			t.Errorf("%s: %d %s", host, got.StatusCode, got.text)
		}
	}
	if got := server.get(asset, "Host: other.example"); got.StatusCode != 403 {
		t.Errorf("an asset under a wrong name: %d", got.StatusCode)
	}
}

func TestParsePublicURL(t *testing.T) {
	for text, want := range map[string]string{
		"https://Logs.Example.com:443/": "https://logs.example.com", "http://box:80": "http://box", "http://[::1]:8080": "http://[::1]:8080",
		"https://box:80": "https://box:80",
		"":               "", "box": "", "ftp://box": "", "https://": "", "https://box/logs": "", "https://me@box": "", "https://box?a": "", "https://bücher.example": "",
	} {
		got, err := ParsePublicURL(text)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestCrossSiteWrites(t *testing.T) {
	server := serve(t, public(t, "https://logs.example.com"))
	for header, want := range map[string]bool{
		"Sec-Fetch-Site: same-origin": true, "Origin: " + server.URL: true, "Origin: https://logs.example.com": true, "User-Agent: curl": true,
		"Sec-Fetch-Site: cross-site": false, "Sec-Fetch-Site: same-site": false, "Origin: http://127.0.0.1:1": false, "Origin: null": false,
	} {
		got := server.ask(http.MethodPost, "/api/reindex", "", header, server.bearer())
		if got.admitted() != want || !want && got.StatusCode != 403 {
			t.Errorf("%s: %d %s", header, got.StatusCode, got.text)
		}
	}
	if !server.get("/s/abc", "Sec-Fetch-Site: cross-site", server.bearer()).admitted() {
		t.Error("a link from another site does not open")
	}
}

func TestOnlyAssetsNeedNoCredential(t *testing.T) {
	server := serve(t, Options{})
	for path, want := range map[string]bool{
		asset: true, asset + "?v=1": true,
		static.URL("missing.css"): false, static.URL(""): false, static.URL("js"): false, asset + "/": false, "/static/x": false, "/static/x/icon.svg": false,
		static.URL("../../api/status"): false, static.URL("js/../icon.svg"): false, static.URL("%69con.svg"): false, "/sign-in/x": false,
	} {
		if got := server.get(path); got.admitted() || strings.HasPrefix(got.text, "<svg") != want {
			t.Errorf("%s: %d %.40s", path, got.StatusCode, got.text)
		}
	}
	if server.ask(http.MethodPost, asset, "").StatusCode != http.StatusUnauthorized {
		t.Error("a POST passed as an asset")
	}
}

func TestEveryAnswerHasTheHeaders(t *testing.T) {
	server := serve(t, Options{})
	for _, got := range []answer{
		server.get("/", server.bearer(), "Origin: https://other.example"), server.get("/"), server.get("/api/status"),
		server.get("/", "Host: other.example"), server.get(asset), server.get(signInPath),
	} {
		policy, caching := got.Header.Get("Content-Security-Policy"), got.Header.Get("Cache-Control")
		if !strings.HasPrefix(policy, "default-src 'none';") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") ||
			got.Header.Get("X-Content-Type-Options") != "nosniff" || got.Header.Get("Referrer-Policy") != "same-origin" ||
			got.Header.Get("Cross-Origin-Resource-Policy") != "same-origin" || got.Header.Get("Access-Control-Allow-Origin") != "" ||
			caching != "no-store" && !strings.HasPrefix(caching, "private") {
			t.Errorf("%s: %v", got.Request.URL, got.Header)
		}
	}
}

func listen(t testing.TB, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("this machine cannot listen on %s: %v", address, err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}
