package search

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/raw"
	"turnlog/search/results"
	"turnlog/search/roots"
	"turnlog/search/status"
)

var seeds = flag.Int("seeds", 2, "how many times each property of keeping is tried for each agent")

// script is a conversation to be written as a Claude Code transcript.
type script struct {
	id, title, project string
	turns              []scriptTurn
}

type scriptTurn struct {
	day                    int // of March 2026
	prompt, thought, reply string
	tool, file, output     string
	failed                 bool
}

func says(id string, prompts ...string) script {
	s := script{id: id, project: "shop"}
	for _, prompt := range prompts {
		s.turns = append(s.turns, scriptTurn{day: 1, prompt: prompt})
	}
	return s
}

func (s script) String() string {
	type object = map[string]any
	var text strings.Builder
	count := 0
	for n, turn := range s.turns {
		write := func(role string, content any) {
			count++
			line, _ := json.Marshal(object{
				"type": role, "uuid": fmt.Sprint("u", count), "parentUuid": fmt.Sprint("u", count-1), "sessionId": s.id,
				"cwd": "/home/dev/" + s.project, "timestamp": time.Date(2026, 3, turn.day, 12, n, 0, 0, time.Local),
				"message": object{"role": role, "content": content},
			})
			text.WriteString(string(line) + "\n")
		}
		write("user", turn.prompt)
		if turn.thought != "" {
			write("assistant", []object{{"type": "thinking", "thinking": turn.thought}})
		}
		if call := fmt.Sprint("call", n); turn.tool != "" {
			write("assistant", []object{{"type": "tool_use", "id": call, "name": turn.tool, "input": object{"file_path": turn.file}}})
			write("user", []object{{"type": "tool_result", "tool_use_id": call, "content": turn.output, "is_error": turn.failed}})
		}
		if turn.reply != "" {
			write("assistant", []object{{"type": "text", "text": turn.reply}})
		}
	}
	if s.title != "" {
		line, _ := json.Marshal(object{"type": "custom-title", "customTitle": s.title, "sessionId": s.id})
		text.WriteString(string(line) + "\n")
	}
	return text.String()
}

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t failer, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s script) save(t failer, dir string) string {
	t.Helper()
	return writeFile(t, filepath.Join(dir, s.id+".jsonl"), s.String())
}

func rootsAt(dirs ...string) (all []roots.Root) {
	for i, dir := range dirs {
		all = append(all, roots.Root{Root: parse.Root{Name: filepath.Base(dir), Dir: filepath.FromSlash(dir)}, Main: i == 0})
	}
	return all
}

func open(t *testing.T, indexDir string, dirs ...string) *Library {
	t.Helper()
	return openWith(t, Options{Dir: indexDir, Roots: rootsAt(dirs...)})
}

func openWith(t *testing.T, opts Options) *Library {
	t.Helper()
	l, err := Open(opts)
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

const someUUID = "11111111-1111-4111-8111-111111111111"

// rootsOfHome returns every agent's usual folders, and one for the portable format.
func rootsOfHome(t *testing.T, home string) []roots.Root {
	t.Helper()
	settings := writeFile(t, filepath.Join(home, "settings.json"), toJSON(roots.Settings{Roots: []string{filepath.Join(home, agentstest.ImportedRoot)}}))
	setup, err := roots.Load(agentstest.Env(home), settings)
	must(t, err)
	return setup.Roots()
}

func keeperOf(t *testing.T, l *Library) *archive.Keeper {
	t.Helper()
	keeper, err := l.Keeper()
	must(t, err)
	return keeper
}

// readWhole returns a session with all its turns, and with the bytes of its images.
func readWhole(l *Library, s *catalog.Session) (*parse.Session, error) {
	session := *s.Fields()
	for _, info := range s.Outline {
		turn, err := l.Turn(s, info.ID)
		if err != nil {
			return nil, err
		}
		for _, item := range turn.Items {
			for i, image := range item.Images {
				content, err := raw.Image(s, image)
				if err != nil {
					return nil, err
				}
				item.Images[i] = parse.Image{MediaType: image.MediaType, Data: string(content)}
			}
		}
		session.Turns = append(session.Turns, turn)
	}
	return &session, nil
}

func whole(t *testing.T, l *Library, s *catalog.Session) *parse.Session {
	t.Helper()
	session, err := readWhole(l, s)
	must(t, err)
	return session
}

func rawItem(l *Library, s *catalog.Session, id, seq int) (string, error) {
	turn, err := l.Turn(s, id)
	if err != nil {
		return "", err
	}
	return raw.Item(s, id, &turn.Items[seq-1])
}

func refresh(t *testing.T, l *Library) status.Refresh {
	t.Helper()
	report, err := l.Refresh(t.Context(), false)
	must(t, err)
	return report
}

func indexed(t *testing.T, dirs ...string) *Library {
	t.Helper()
	l := open(t, t.TempDir(), dirs...)
	refresh(t, l)
	return l
}

func libraryOf(t *testing.T, scripts ...script) *Library {
	t.Helper()
	dir := t.TempDir()
	for _, s := range scripts {
		s.save(t, dir)
	}
	return indexed(t, dir)
}

// request requires every word, so that a test can say exactly which turns it expects.
func request(text string) engine.Request { return requestAs(text, query.Options{Strict: true}) }

func requestAs(text string, how query.Options) engine.Request {
	q, err := query.Parse(text, time.Now(), how)
	if err != nil {
		panic(err)
	}
	return engine.Request{Query: q, Limit: 10_000, WithEarlier: true}
}

func names(hits []results.Hit) string {
	var list []string
	for _, hit := range hits {
		list = append(list, fmt.Sprintf("%s/%d", hit.Session.Key, hit.Turn))
	}
	return strings.Join(list, " ")
}

func search(t *testing.T, l *Library, text string) *results.Page {
	t.Helper()
	return searchWith(t, l, request(text))
}

func searchWith(t *testing.T, l *Library, r engine.Request) *results.Page {
	t.Helper()
	found, err := l.Engine.Search(t.Context(), r)
	must(t, err)
	return found
}

func expectHits(t *testing.T, l *Library, text, want string) {
	t.Helper()
	if got := names(search(t, l, text).Hits); got != want {
		t.Errorf("%s found %q, want %q", text, got, want)
	}
}

func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// shown describes all that a library shows, for comparing it with another.
func shown(t *testing.T, l *Library, queries ...string) string {
	var text strings.Builder
	for _, s := range l.Snapshot().Sessions() {
		whole, err := readWhole(l, s)
		fmt.Fprintf(&text, "%s %s %d %s %v\n", s.Key, s.FileID(), s.Size, toJSON(whole), err)
	}
	for _, q := range queries {
		if found, err := l.Engine.Search(t.Context(), request(q)); err == nil {
			fmt.Fprintln(&text, q, found.Total.Turns, found.Total.Exact, names(found.Hits))
		}
	}
	fmt.Fprintln(&text, l.Skipped())
	return text.String()
}

// eventually allows far more time than anything needs, but less than the
// periodic scan, which would hide a missed event.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(25 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}
