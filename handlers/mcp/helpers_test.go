package mcp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnlog/handlers/cli/clitest"
	"turnlog/handlers/secrets"
	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/summary"
	"turnlog/search/usage"
)

func TestMain(m *testing.M) { clitest.Main(m) }

var must = clitest.Must

const shop = "/home/dev/shop"

var inShop = Scope{Folders: map[string]projects.Checkout{shop: {Top: shop}}}

type args = map[string]any

func prompt(text string) parse.Item { return parse.Item{Type: parse.User, Content: text} }
func reply(text string) parse.Item  { return parse.Item{Type: parse.Assistant, Content: text} }
func output(text string) parse.Item { return parse.Item{Type: parse.ToolOutput, Content: text} }
func edit(path, diff string) parse.Item {
	return parse.Item{Type: parse.ToolCall, Name: "edit", Edits: []parse.Edit{{Path: path, Diff: diff, Added: 1}}}
}

func session(id, cwd string, items ...parse.Item) parse.Session {
	return parse.Session{ID: id, Agent: "demo", Cwd: cwd, StartedAt: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC), Turns: []parse.Turn{{Items: items}}}
}

// save writes sessions in turnlog's own format.
func save(t *testing.T, dir string, sessions ...parse.Session) string {
	must(t, os.MkdirAll(dir, 0o700))
	for _, s := range sessions {
		text, err := json.Marshal(s)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, s.ID+".turnlog.json"), text, 0o600))
	}
	return dir
}

// agent is the SDK's client.
type agent struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, transport sdk.Transport) agent {
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return agent{client, t}
}

func libraryOf(t *testing.T, sessions ...parse.Session) *search.Library {
	lib, err := search.Open(search.Options{Dir: t.TempDir(), Roots: []roots.Root{{Root: parse.Root{Name: "demo", Dir: save(t, t.TempDir(), sessions...)}}}})
	must(t, err)
	t.Cleanup(func() { lib.Close() })
	return lib
}

func agentOf(t *testing.T, lib *search.Library, scope Scope) agent {
	cache := secrets.NewCache(lib)
	ours, theirs := sdk.NewInMemoryTransports()
	_, err := NewServer("test", false, func(ctx context.Context, call Call, _ []string) (string, error) {
		call.Scope, call.Site, call.Serving, call.IndexFor = scope, "http://site", true, time.Hour
		return Answer(ctx, lib, cache, summary.Summarizer{Reader: lib, Usage: usage.NewReporter(lib, "")}, call)
	}).Connect(t.Context(), ours, nil)
	must(t, err)
	return connect(t, theirs)
}

func agentInShop(t *testing.T, sessions ...parse.Session) agent {
	return agentOf(t, libraryOf(t, sessions...), inShop)
}

// try may be called from any goroutine.
func (a agent) try(tool string, arguments args) (text string, refused bool) {
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (a agent) use(tool string, arguments args) string {
	a.t.Helper()
	text, refused := a.try(tool, arguments)
	if refused {
		a.t.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return text
}

func (a agent) refusal(tool string, arguments args) string {
	a.t.Helper()
	text, refused := a.try(tool, arguments)
	if !refused {
		a.t.Fatalf("%s %v was not refused: %s", tool, arguments, text)
	}
	return text
}

var link = regexp.MustCompile(`(?m)^http://[^/]+/s/(\S+)$`)

// links lists where an answer's results lead.
func links(text string) (all []string) {
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

func wantIn(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("%q is not in:\n%s", piece, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if strings.Contains(text, piece) {
			t.Errorf("%q is in:\n%s", piece, text)
		}
	}
}
