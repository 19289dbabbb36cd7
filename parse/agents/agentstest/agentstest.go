// Package agentstest writes one invented conversation in any agent's format, at
// that agent's real path, so that a feature can be tested for all of them.
package agentstest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
)

// Conversation is a session that every format can hold.
type Conversation struct {
	ID    string // a UUID, which every agent accepts
	Turns []Turn
}

// Turn is a prompt, then a shell call with its output, then a reply. It stops at
// the first of those that is empty.
type Turn struct {
	At                    time.Time
	Prompt, Output, Reply string
	Command               string // of the call, "make check" by default
	Unanswered            bool   // the turn stops at the call, which has no Output yet
}

// Start is when each Conversation began.
var Start = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

const cwd = "/home/dev/shop"

// ImportedRoot is the further root in a home that holds the portable format.
const ImportedRoot = "imported"

// Env describes a home folder in which no variable is set.
func Env(home string) parse.Env {
	return parse.Env{OS: runtime.GOOS, Home: home, Getenv: func(name string) string {
		if name == "APPDATA" && runtime.GOOS == "windows" {
			return filepath.Join(home, "AppData", "Roaming")
		}
		return ""
	}}
}

// Agent writes conversations for one format.
type Agent struct {
	Name string
	// Untimed says that the agent saves no times for its turns, so a turn whose prompt changes is another turn.
	Untimed bool
	// OnlyFailures says that the agent saves a command's output only if that failed, so each call is written as failed.
	OnlyFailures bool
	// below is the file's path below the format's first root, with ID for the conversation's.
	below  string
	render func(t testing.TB, c Conversation) []byte

	// These are optional.
	inHome  bool                                  // below starts at the home folder, for an agent that writes in projects
	id      func(id string) string                // for an agent that has no ids of its own
	written func(t testing.TB, home, path string) // does what else the agent does for a new session
}

// Each runs a parallel subtest for every format.
func Each(t *testing.T, test func(t *testing.T, agent Agent)) {
	for _, format := range agents.All {
		t.Run(format.Name, func(t *testing.T) {
			t.Parallel()
			test(t, Named(t, format.Name))
		})
	}
}

// Named returns the writer of a format.
func Named(t testing.TB, name string) Agent {
	t.Helper()
	agent, known := writers[name]
	if !known {
		t.Fatalf("agentstest cannot write %s's format: add it to writers", name)
	}
	agent.Name = name
	return agent
}

// Path returns where the agent keeps a conversation in a home.
func (a Agent) Path(home, id string) string {
	root := filepath.Join(home, ImportedRoot)
	if a.inHome {
		root = home
	} else if roots := agents.Named(a.Name).Roots(Env(home)); len(roots) > 0 {
		root = roots[0].Dir
	}
	return filepath.Join(root, filepath.FromSlash(strings.ReplaceAll(a.below, "ID", id)))
}

// Write replaces the conversation's file in one step, and returns its path.
func (a Agent) Write(t testing.TB, home string, c Conversation) string {
	t.Helper()
	path, draft := a.Path(home, c.ID), filepath.Join(home, "draft")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(draft, a.render(t, c), 0o600))
	err := os.Rename(draft, path)
	for tries := 0; err != nil && runtime.GOOS == "windows" && tries < 100; tries++ { // it cannot replace a file that is being read
		time.Sleep(50 * time.Millisecond)
		err = os.Rename(draft, path)
	}
	must(t, err)
	if a.written != nil {
		a.written(t, home, path)
	}
	return path
}

// SessionID returns the id under which a conversation is read. For most agents that is its own.
func (a Agent) SessionID(id string) string {
	if a.id != nil {
		return a.id(id)
	}
	return id
}

// Render returns what Write would put into the file.
func (a Agent) Render(t testing.TB, c Conversation) []byte { return a.render(t, c) }

type object = map[string]any

// lines collects JSON records.
type lines []byte

func (l *lines) add(record any) { *l = append(append(*l, toJSON(record)...), '\n') }

func toJSON(value any) string {
	text, _ := json.Marshal(value) // of maps, strings and times
	return string(text)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
