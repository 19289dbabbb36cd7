package cli_test

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gofrs/flock"

	"turnlog/handlers/api"
	"turnlog/handlers/cli/clitest"
	"turnlog/static"
)

// stranger is another program on a port. It fails the test if it is sent a credential.
type stranger struct {
	*httptest.Server
	asked atomic.Bool
}

func strangerAt(t *testing.T, address string) *stranger {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("%s is not ours to use: %v", address, err)
	}
	s := new(stranger)
	s.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("a stranger was sent the token with %s", r.URL)
		}
		s.asked.Store(true)
		io.WriteString(w, `{"results": [{"session": "forged"}]}`)
	})}}
	s.Start()
	t.Cleanup(s.Close)
	return s
}

// instances lists the instance folders of a --data-dir.
func instances(t *testing.T, dataDir string) []string {
	dirs, err := filepath.Glob(filepath.Join(dataDir, "cache", "instances", "*"))
	clitest.Must(t, err)
	return dirs
}

func holdLock(t *testing.T, dataDir string) *flock.Flock {
	lock := flock.New(filepath.Join(instances(t, dataDir)[0], "lock"))
	clitest.Must(t, lock.Lock())
	t.Cleanup(func() { lock.Close() })
	return lock
}

func awaitWaiting(t *testing.T, p *clitest.Process) {
	t.Helper()
	clitest.Eventually(t, "the waiting message", func() bool { return p.Exited() || strings.Contains(p.Stderr(), "Waiting for another turnlog") })
	if p.Exited() {
		t.Fatal("it did not wait")
	}
}

// remoteBrowser keeps cookies, and comes through a proxy, so it must sign in.
func remoteBrowser(t *testing.T) func(address string) (status int, landed string) {
	jar, err := cookiejar.New(nil)
	clitest.Must(t, err)
	return func(address string) (int, string) {
		request, err := http.NewRequest(http.MethodGet, address, nil)
		clitest.Must(t, err)
		request.Header = http.Header{"X-Forwarded-For": {"192.0.2.1"}, "Accept": {"text/html"}}
		response, err := (&http.Client{Jar: jar}).Do(request)
		clitest.Must(t, err)
		response.Body.Close()
		return response.StatusCode, response.Request.URL.RequestURI()
	}
}

func TestServesTheSiteAndTheAPIBehindTheGuard(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Fix the cart")
	server := home.Serve().Indexed()
	open := remoteBrowser(t)
	for _, path := range []string{"/", "/s/a", "/api/sessions", "/api/export?session=a"} {
		_, text := server.Ask("GET", path, "")
		contains(t, text, "Fix the cart")
		if status, _ := open(server.URL + path); status != 401 {
			t.Errorf("%s with no credential: %d", path, status)
		}
	}
	for path, want := range map[string]int{static.URL("icon.svg"): 200, static.URL("missing.css"): 401, "/static/a": 401, "/nothing": 401} {
		if status, _ := open(server.URL + path); status != want {
			t.Errorf("%s with no credential: %d", path, status)
		}
	}
}

func TestEverythingWrittenIsPrivate(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	home.Serve().Indexed()
	home.Output("link")
	clitest.Must(t, filepath.WalkDir(home.Dir, func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && path != home.Dir && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return nil
	}))
}

func TestSigningInLastsAcrossRestarts(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	early := home.Run("link")
	contains(t, early.Stderr, "not running")
	_, code, _ := strings.Cut(strings.TrimSpace(early.Stdout), "?code=")

	first, open := home.Serve().Indexed(), remoteBrowser(t)
	open(first.URL + "/s/a/1")
	if status, landed := open(first.URL + "/sign-in?code=" + code); status != 200 || landed != "/s/a/1" {
		t.Errorf("signing in led to %s: %d", landed, status)
	}
	log := first.Stop(os.Interrupt)
	lacks(t, log.Stdout+log.Stderr, code, first.Token)

	second := home.Serve()
	if status, _ := open(second.URL); status != 200 || second.Token != first.Token {
		t.Errorf("after a restart: %d", status)
	}
	link := strings.TrimSpace(home.Output("link"))
	if !strings.HasPrefix(link, second.URL+"/") {
		t.Fatalf("the link %s is not to %s", link, second.URL)
	}
	if status, _ := remoteBrowser(t)(link); status != 200 {
		t.Errorf("a new link: %d", status)
	}
}

func TestCommandsWorkBehindAPublicURL(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	server := home.Start("--no-open", "--listen", "127.0.0.1:0", "--public-url", "https://logs.example.com/")
	clitest.Eventually(t, "the advice to sign in", func() bool { return server.Exited() || strings.Contains(server.Stderr(), "turnlog link") })
	clitest.Eventually(t, "the address", func() bool { return strings.Contains(server.Stdout(), "https://logs.example.com\n") })
	contains(t, home.Output("search", "hello"), "https://logs.example.com/s/a/1")
	contains(t, home.Output("link"), "https://logs.example.com/sign-in?code=")
}

func TestOfSeveralStartedAtOnceOneServes(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	var all []*clitest.Process
	for range 4 {
		all = append(all, home.Start("--no-open", "--listen", "127.0.0.1:0"))
	}
	searching := home.Start("search", "hello")
	serving := 0
	for _, p := range all {
		if p.Address() != all[0].Address() {
			t.Errorf("two addresses: %s and %s", p.Address(), all[0].Address())
		}
		if !strings.Contains(p.Stdout(), "already") {
			serving++
		} else if got := p.Wait(); got.Code != 0 {
			t.Errorf("a later one: %+v", got)
		}
	}
	if serving != 1 {
		t.Errorf("%d are serving", serving)
	}
	contains(t, searching.Wait().Stdout, "/s/a/1")
}

func TestAnyOtherHolderIsAwaited(t *testing.T) {
	t.Parallel()
	home, data := newHome(t, "Hello"), t.TempDir()
	home.Output("index", "--data-dir", data)
	lock := holdLock(t, data)
	searching := home.Start("search", "hello", "--data-dir", data)
	serving := home.Start("--no-open", "--listen", "127.0.0.1:0", "--data-dir", data)
	impatient := home.Start("index", "--data-dir", data)
	for _, p := range []*clitest.Process{searching, serving, impatient} {
		awaitWaiting(t, p)
	}
	if got := impatient.Stop(os.Interrupt); got.Code != 130 && runtime.GOOS != "windows" {
		t.Errorf("interrupted: %+v", got)
	}
	clitest.Must(t, lock.Close())
	contains(t, searching.Wait().Stdout, "/s/a/1")
	serving.Address()
}

func TestAStrangerAtAStaleAddressGetsNothing(t *testing.T) {
	t.Parallel()
	home, data := newHome(t, "Hello"), t.TempDir()
	server := home.Serve("--data-dir", data)
	server.Stop(os.Kill)
	stranger := strangerAt(t, strings.TrimPrefix(server.URL, "http://"))
	lacks(t, home.Output("link", "--data-dir", data), stranger.URL+"/")

	stranger.asked.Store(false)
	lock := holdLock(t, data)
	searching := home.Start("search", "hello", "--data-dir", data)
	awaitWaiting(t, searching)
	clitest.Eventually(t, "the stranger to be tried", stranger.asked.Load)
	clitest.Must(t, lock.Close())
	contains(t, searching.Wait().Stdout, "/s/a/1")
}

func TestOtherRootsAreNeverAnsweredFromTheWrongOnes(t *testing.T) {
	t.Parallel()
	home, data := newHome(t, "Hello usual"), t.TempDir()
	home.Add("elsewhere", clitest.Transcript{ID: "moved", Prompts: []string{"Hello moved"}})
	file := home.Add("loose, and odd", clitest.Transcript{ID: "named", Prompts: []string{"Hello named"}})
	moved := home.With("CODEX_SESSIONS_ROOT=" + home.Path("elsewhere"))

	servers := map[string]*clitest.Server{"a": home.Serve("--data-dir", data)}
	if got := found(t, moved, "hello", "--data-dir", data); got != "moved" {
		t.Errorf("with the variable: %q", got)
	}
	servers["moved"], servers["named"] = moved.Serve("--data-dir", data), home.Serve("--data-dir", data, file)
	for want, server := range servers {
		var results api.Results
		server.Indexed().GetJSON("/api/search?q=hello", &results)
		if len(results.Results) != 1 || results.Results[0].Session != want {
			t.Errorf("the server of %q finds %+v", want, results.Results)
		}
	}
	contains(t, home.Output("link", file, "--data-dir", data), servers["named"].URL+"/")
	servers["named"].Stop(os.Interrupt)
	if left := instances(t, data); len(left) != 2 && runtime.GOOS != "windows" {
		t.Errorf("the named file's index outlived its run: %v", left)
	}
}

func TestAChangeInSettingsKeepsTheInstance(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	home.Add("elsewhere", clitest.Transcript{ID: "moved", Prompts: []string{"Hello moved"}})
	server := home.Serve()
	if status, text := server.Ask("POST", "/api/config", `{"sessionsRoot": `+strconv.Quote(home.Path("elsewhere"))+`}`); status != 200 {
		t.Fatal(text)
	}
	contains(t, home.Output("search", "hello"), server.URL+"/s/moved/1")
	server.Stop(os.Interrupt)
	contains(t, home.Output("index"), "1 transcript, 0 new")
}

// This one is not parallel, since other tests' commands try the default port for a moment.
func TestABusyPort(t *testing.T) {
	home := newHome(t, "Hello")
	busy := strangerAt(t, "127.0.0.1:4777")
	lacks(t, home.Output("link"), busy.URL+"/")
	if got := home.Run("--no-open", "--listen", "127.0.0.1:4777"); got.Code != 1 || !strings.Contains(got.Stderr, "--listen") {
		t.Errorf("an address that was asked for: %+v", got)
	}
	server := home.Start("--no-open")
	if address := server.Address(); address == busy.URL || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Errorf("serves at %s", address)
	}
	contains(t, server.Stop(os.Interrupt).Stderr, "127.0.0.1:4777 is taken")
	if busy.asked.Load() {
		t.Error("the other program was sent a request")
	}
}

// This one is not parallel, since it starts twice on the same port.
func TestLocalhostIsOursOverIPv6Too(t *testing.T) {
	home := newHome(t, "Hello")
	strangerAt(t, "[::1]:0") // skips the test if there is no IPv6
	file := home.Add("loose", clitest.Transcript{ID: "named", Prompts: []string{"Hello"}})
	server := home.Start("--no-open", file)
	twin := strings.Replace(server.Address(), "127.0.0.1", "[::1]", 1)
	if status, _ := remoteBrowser(t)(twin); status != 401 {
		t.Errorf("%s answers %d", twin, status)
	}
	server.Stop(os.Interrupt)

	strangerAt(t, strings.TrimPrefix(twin, "http://"))
	server = home.Start("--no-open", file)
	server.Address()
	contains(t, server.Stop(os.Interrupt).Stderr, "Another program listens at localhost:")
}

func TestStartingSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	server := home.With("CODEX_SESSIONS_ROOT=" + home.Path("gone")).Serve()
	clitest.Eventually(t, "word of the missing root", func() bool { return strings.Contains(server.Stderr(), home.Path("gone")) })

	settings := home.Write("data/settings.json", "{\n  oops")
	for _, command := range []string{"--no-open --listen 127.0.0.1:0", "index"} {
		got := home.Run(append(strings.Fields(command), "--data-dir", "data")...)
		if got.Code != 1 || !strings.Contains(got.Stderr, fmt.Sprint(settings, ", line 2")) {
			t.Errorf("%s: %+v", command, got)
		}
	}
}
