package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"turnlog/handlers/access"
	"turnlog/handlers/api"
	"turnlog/handlers/cli/clitest"
	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
	"turnlog/search/query"
	"turnlog/search/userfile"
)

func TestTheSiteAndTheAPIGiveOneStatusForOneError(t *testing.T) {
	t.Parallel()
	home, data := newHome(t, "Hello"), t.TempDir()
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "huge", Prompts: []string{strings.Repeat("long ", shares.MaxBytes/5)}})
	named := home.Add("elsewhere", clitest.Transcript{ID: "b", Prompts: []string{"Hello"}})
	clitest.Must(t, os.WriteFile(filepath.Join(data, "prices.json"), []byte(`{"prices": 1}`), 0o600))
	usual, ofPaths := home.Serve("--data-dir", data).Indexed(), home.Serve(named).Indexed()
	long := strings.Repeat("x", query.MaxBytes+1)
	for _, c := range []struct {
		server             *clitest.Server
		want               int
		method, page, call string
		body               string // of the call
	}{
		{usual, 404, "GET", "/s/none", "/api/export?session=none", ""},
		{usual, 404, "GET", "/s/none/changes", "/api/changes?session=none", ""},
		{usual, 404, "POST", "/s/none/forget", "/api/forget?session=none", ""},
		{usual, 404, "POST", "/s/a/star?turn=9&on=1", "/api/star?session=a&turn=9", ""},
		{usual, 400, "POST", "/s/a/star?turn=1&on=maybe", "/api/star?session=a&on=maybe", ""},
		{usual, 400, "GET", "/s/a/export?turns=9", "/api/export?session=a&turns=9", ""},
		{usual, 400, "GET", "/s/a/share/preview?turns=9", "/api/snapshot?session=a&turns=9", ""},
		{usual, 400, "GET", "/s/a/export?tools=no", "/api/export?session=a&tools=no", ""},
		{usual, 400, "GET", "/s/a/export?format=pdf", "/api/export?session=a&format=pdf", ""},
		{usual, 400, "GET", "/search?q=" + long, "/api/search?q=" + long, ""},
		{usual, 400, "GET", "/usage?from=soon", "/api/usage?from=soon", ""},
		{usual, 400, "POST", "/settings?roots=nowhere", "/api/config", `{"roots": ["nowhere"]}`},
		{usual, 405, "PUT", "/usage", "/api/usage", ""},
		{usual, 409, "GET", "/usage?format=csv", "/api/usage", ""},
		{usual, 413, "GET", "/s/huge/share/preview", "/api/snapshot?session=huge", ""},
		{ofPaths, 409, "POST", "/settings?roots=", "/api/config", `{"roots": []}`},
		{ofPaths, 409, "POST", "/settings/keeping?on=1", "/api/keeping?on=1", ""},
		{ofPaths, 409, "POST", "/s/b/star?turn=1&on=1", "/api/star?session=b", ""},
		{ofPaths, 409, "POST", "/s/b/forget", "/api/forget?session=b", ""},
	} {
		page, _ := c.server.Ask(c.method, c.page, "")
		if call, text := c.server.Ask(c.method, c.call, c.body); page != c.want || call != c.want {
			t.Errorf("%s %.50s is %d, and %.50s is %d (%s), want %d", c.method, c.page, page, c.call, call, text, c.want)
		}
	}
}

// A real server answers 503 only for a moment, so the test stands in for one.
func TestACommandReportsA503AsTheServerWordsIt(t *testing.T) {
	t.Parallel()
	home, data := newHome(t, "Hello"), t.TempDir()
	home.Output("index", "--data-dir", data)
	holdLock(t, data)
	var refusals atomic.Int32
	var message atomic.Value
	dir := instances(t, data)[0]
	guard, err := access.NewGuard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusals.Add(-1) >= 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			api.Encode(w, api.Error{Message: message.Load().(string)})
		} else {
			io.WriteString(w, "{}")
		}
	}), access.Options{Keys: access.NewKeys(data), Instance: filepath.Base(dir)})
	clitest.Must(t, err)
	server := httptest.NewServer(guard)
	defer server.Close()
	clitest.Must(t, userfile.Write(filepath.Join(dir, "server.json"), instance.ServerOn(server.Listener, "")))

	const repairing = "the index is being repaired"
	for _, c := range []struct {
		refusals, code int
		message, said  string
	}{
		{2, 0, repairing, "Nothing is waiting for you.\n"},
		{100, 1, repairing, "turnlog: " + repairing + "\n"},
		{100, 1, api.Stopping, "turnlog: the server stopped answering: run the command again\n"},
	} {
		refusals.Store(int32(c.refusals))
		message.Store(c.message)
		if got := home.Run("inbox", "--data-dir", data); got.Code != c.code || got.Stderr != c.said {
			t.Errorf("after %d times %q: %+v", c.refusals, c.message, got)
		}
	}
}
