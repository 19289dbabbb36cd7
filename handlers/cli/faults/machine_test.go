package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/handlers/cli/clitest"
	"turnlog/search/bench/corpus"
)

var (
	seed     = flag.Uint64("seed", 1, "decides the transcripts, and the moments and kinds of harm")
	thorough = flag.Bool("thorough", false, "try every case instead of a few")
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		fmt.Println("These tests take long, so -short leaves them out.")
		return
	}
	clitest.Main(m)
}

func dice() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }

// scaled picks a size or a count for the kind of run.
func scaled[T any](racing, usual, inThorough T) T {
	switch {
	case *thorough:
		return inThorough
	case clitest.Racing():
		return racing
	}
	return usual
}

// machine is a home with transcripts, and a data folder whose settings add a root.
type machine struct {
	*clitest.Home
	t        *testing.T
	corpus   *corpus.Corpus
	data     string
	settings string
	added    int // sessions, since the corpus
}

const extraRoot = "synced"

func newMachine(t *testing.T, corpusBytes int64) *machine {
	m := &machine{Home: clitest.NewHome(t), t: t}
	var err error
	m.corpus, err = corpus.Write(t.Context(), m.Dir, corpus.Options{Seed: *seed, Bytes: corpusBytes})
	clitest.Must(t, err)
	m.Add(extraRoot, clitest.Transcript{ID: "synced", Prompts: []string{"A quince from the other laptop"}})
	m.settings = fmt.Sprintf(`{"version": 1, "roots": [%q]}`, m.Path(extraRoot))
	m.keepDataIn(t.TempDir())
	return m
}

func (m *machine) keepDataIn(dir string) {
	m.data = dir
	clitest.Must(m.t, os.WriteFile(filepath.Join(dir, "settings.json"), []byte(m.settings), 0o600))
}

// addSession writes a session, and returns a word that only it has.
func (m *machine) addSession() (word string) {
	m.added++
	word = fmt.Sprintf("zq%dadded", m.added)
	m.Add(clitest.MainRoot, clitest.Transcript{ID: word, Prompts: []string{"The quince " + word}})
	return word
}

func (m *machine) command(args ...string) *exec.Cmd {
	return m.Command(append(args, "--data-dir", m.data)...)
}

func (m *machine) run(args ...string) clitest.Result {
	return m.StartCommand(m.command(args...)).Wait()
}

func (m *machine) mustRun(args ...string) string {
	m.t.Helper()
	return m.Output(append(args, "--data-dir", m.data)...)
}

func (m *machine) serverCommand() *exec.Cmd { return m.command("--no-open", "--listen", "127.0.0.1:0") }

// serve starts a server, after any changes to its command.
func (m *machine) serve(changes ...func(*exec.Cmd)) *clitest.Server {
	m.t.Helper()
	token, command := strings.TrimSpace(m.mustRun("token")), m.serverCommand()
	for _, change := range changes {
		change(command)
	}
	p := m.StartCommand(command)
	return &clitest.Server{Process: p, URL: p.Address(), Token: token}
}

// queries reach both of Bleve's indexes, the store and the catalog.
var queries = []string{"quince", "error in:user", "err in:tool", `"returns the"`, "func -nil", "tool:bash", `/andle\w/`, "too"}

// addresses are those at which two indexes are compared.
func (m *machine) addresses() []string {
	paths := []string{"/api/sessions", "/s/" + m.corpus.Largest().ID + "/export?format=json"}
	for _, q := range queries {
		paths = append(paths, searchFor(q))
	}
	return paths
}

func searchFor(q string) string { return "/api/search?limit=10000&q=" + url.QueryEscape(q) }

// answers holds a server's answer at each address.
type answers map[string]string

// fresh returns the answers from a new index of the transcripts as they are now.
func (m *machine) fresh(changes ...func(*exec.Cmd)) answers {
	m.t.Helper()
	other := *m
	other.keepDataIn(m.t.TempDir())
	server := other.serve(changes...).Indexed()
	defer server.Stop(os.Interrupt)
	return m.answersOf(server)
}

func (m *machine) answersOf(server *clitest.Server) answers {
	m.t.Helper()
	all := answers{}
	for _, path := range m.addresses() {
		all[path] = page(m.t, server, path)
	}
	return all
}

// admitsGaps reports whether a search's answer says that hits may be missing.
func admitsGaps(answer string) bool {
	return strings.Contains(answer, `"unfinished":true`) || strings.Contains(answer, `"timedOut":true`)
}

// expectWhole is how every test ends.
func (m *machine) expectWhole(server *clitest.Server, want answers) {
	m.t.Helper()
	server.Indexed()
	for path, text := range want {
		if got := page(m.t, server, path); got != text {
			m.t.Errorf("%s differs from a fresh index: %s", path, difference(got, text))
		}
	}
	if saved, err := os.ReadFile(filepath.Join(m.data, "settings.json")); string(saved) != m.settings {
		m.t.Errorf("the settings are now %q (%v)", saved, err)
	}
}

func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-60)
	return fmt.Sprintf("at byte %d\n got %.200s\nwant %.200s", same, got[from:], want[from:])
}

func page(t *testing.T, server *clitest.Server, path string) string {
	t.Helper()
	code, text := server.Ask(http.MethodGet, path, "")
	if code != http.StatusOK {
		t.Fatalf("GET %s: %d %.300s", path, code, text)
	}
	return text
}

type status struct {
	Searchable, Complete bool
	Problem              string
}

func statusOf(server *clitest.Server) (s status) {
	server.GetJSON("/api/status", &s)
	return s
}

// awaitHits waits until a search has so many. It may fail meanwhile.
func awaitHits(t *testing.T, server *clitest.Server, q string, want int) {
	t.Helper()
	clitest.Eventually(t, fmt.Sprintf("%d hits for %s", want, q), func() bool {
		var answer struct{ Total int }
		code, text := server.Ask(http.MethodGet, searchFor(q), "")
		return code == http.StatusOK && json.Unmarshal([]byte(text), &answer) == nil && answer.Total == want
	})
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q: %.1500s", what, part, text)
		}
	}
}
