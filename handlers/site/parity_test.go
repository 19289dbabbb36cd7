package site

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/PuerkitoBio/goquery"

	"turnlog/handlers/mcp"
	"turnlog/handlers/secrets"
	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// everyAgentSite has read the transcripts of every agent in testdata, each at its
// usual path. change, if not nil, may alter each file first.
func everyAgentSite(t *testing.T, change func(path, content string) string) *testSite {
	s := newSite(t)
	for from, to := range map[string]string{
		"pi": "", "kimi": "", "aider": "", "crush": ".codex/sessions",
		"codex": ".codex", "claude": ".claude", "vscode": ".config/Code/User", "gemini": ".gemini", "copilot": ".copilot",
		"opencode": ".local/share/opencode", "portable": ".codex/sessions",
		"droid": ".factory", "cline": ".cline/data", "roo": ".config/Code/User/globalStorage",
		"qwen": ".qwen", "goose": ".local/share/goose",
		"cursor": ".cursor", "cursor/User": ".config/Cursor/User", "zed": ".local/share/zed/threads",
	} {
		source := os.DirFS(filepath.Join("..", "..", "testdata", from))
		must(t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(source, name)
			if must(t, err); change != nil {
				content = []byte(change(name, string(content)))
			}
			path := filepath.Join(s.home, to, name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			return os.WriteFile(path, content, 0o600)
		}))
	}
	s.refresh()
	for _, format := range agents.All {
		if !slices.ContainsFunc(s.lib.Snapshot().Sessions(), func(session *catalog.Session) bool { return session.Format == format.Name }) {
			t.Fatalf("no session of %s was read", format.Name)
		}
	}
	return s
}

// portable adds a session in turnlog's own format.
func (s *testSite) portable(session parse.Session) {
	text, err := json.Marshal(session)
	must(s.t, err)
	must(s.t, os.WriteFile(filepath.Join(s.home, ".codex", "sessions", session.ID+".turnlog.json"), text, 0o600))
	s.refresh()
}

// readByAgent returns all that MCP's read_session gives of a session.
func (s *testSite) readByAgent(session *catalog.Session, toggles export.Toggles) (all string) {
	more := regexp.MustCompile(`\nThere is more: call again with (.*)\.\n$`)
	args := mcp.ReadArgs{Session: session.Key, Full: true, NoTools: !toggles.Tools, Thoughts: toggles.Thoughts, Budget: mcp.Budget{MaxBytes: 40_000}}
	for {
		text, err := mcp.Answer(s.t.Context(), s.lib, secrets.NewCache(s.lib), summary.Summarizer{}, mcp.Call{Scope: mcp.Scope{All: true}, IndexFor: patience, Read: &args})
		must(s.t, err)
		all += text
		next := more.FindStringSubmatch(text)
		if next == nil {
			return all
		}
		args.Turn = new(0)
		_, err = fmt.Sscanf(next[1], "turn=%d item=%d offset=%d", args.Turn, &args.Item, &args.Offset)
		must(s.t, err)
	}
}

// wholePage follows a session's page to its end.
func (s *testSite) wholePage(session *catalog.Session, toggles export.Toggles) *page {
	var html string
	for address := (transcript.Options{Toggles: toggles, Full: true}).Link(session.URL()); address != ""; {
		p := s.get(address)
		for _, part := range []string{"#session-head", "#turns"} {
			inside, err := p.Find(part).Html()
			must(s.t, err)
			html += inside
		}
		address = p.href("#later-link")
	}
	return newPage(s.t, html)
}

// layout is what the forms write differently: JSON's escapes, and home folders.
var layout = strings.NewReplacer(`\n`, "", `\t`, "", `\r`, "", "/home/dev", "")

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, layout.Replace(text))
}

// lines returns each line of each piece of text within the selection.
func lines(selection *goquery.Selection) (all []string) {
	selection.Find("*").AddBack().Contents().Each(func(_ int, node *goquery.Selection) {
		if goquery.NodeName(node) == "#text" {
			all = append(all, strings.Split(node.Text(), "\n")...)
		}
	})
	return all
}

// signs pairs what a page shows with the words that say so in an export.
var signs = map[string]string{
	".turn.withdrawn":                        "Withdrawn",
	"#parse-errors":                          "damaged",
	".relatives:contains('Forked from')":     "a fork",
	".relatives:contains('Sub-agent of')":    "a sub-agent",
	".item.failed":                           "failed",
	".waits:contains('Approval required')":   "waiting for approval",
	".item summary em:contains('no result')": "no result yet",
}

func TestExportsHoldWhatThePageShows(t *testing.T) {
	s := everyAgentSite(t, func(path, content string) string {
		if strings.HasSuffix(path, ".jsonl") {
			return strings.Replace(content, "\n", "\n{broken\n", 1)
		}
		return content
	})
	s.portable(parse.Session{ID: "eventful", Agent: "demo", ForkedFrom: "another", Turns: []parse.Turn{{Items: []parse.Item{
		{Type: parse.User, Content: "Tidy up", Paths: []string{"/src/attached.go"}},
		{Type: parse.ToolCall, Name: "sh", CallID: "c", Command: "rm -r old", Subject: "Clear out", Content: `{"cmd":"rm -r old","workdir":"/srv/elsewhere","timeout":4500}`},
		{Type: parse.ToolOutput, CallID: "c", Content: "Refused", Failed: true},
		{Type: parse.Meta, Name: "feedback", Content: "Keep the old folder", Notice: true},
		{Type: parse.ToolCall, Name: "edit", Content: `{"file":"a.go"}`, Edits: []parse.Edit{{Path: "a.go", Diff: "@@\n-before\n+afterwards\n", Status: parse.EditUndone}}},
		{Type: parse.Meta, Name: "error", Content: "The quota is used up", Notice: true, Failed: true},
	}}}})
	everything, seen := export.Toggles{Thoughts: true, Tools: true, Meta: true}, map[string]bool{}
	for _, session := range s.lib.Snapshot().Sessions() {
		hideable := lines(s.wholePage(session, everything).Find(".item .text"))
		for _, toggles := range []export.Toggles{{}, {Thoughts: true}, {Tools: true}, {Meta: true}, everything} {
			forms := map[string]string{}
			for _, format := range []string{"xml", "md", "html"} {
				file := s.get(transcript.Options{Toggles: toggles}.Link(session.URL()+"/export", "format", format, "secrets", "1"))
				if forms[format] = file.body; format == "html" {
					forms[format] = file.Find("main").Text() + strings.Repeat(" failed", file.Find(".item.failed").Length())
				}
			}
			if !toggles.Meta {
				forms["mcp"] = s.readByAgent(session, toggles)
			}

			page := s.wholePage(session, toggles)
			page.Find(".diff > :not(.added, .removed)").Remove()                       // a call's arguments may stand for its diff
			page.Find(".item:has(.edit, .plan) .arguments, .asks .arguments").Remove() // and the other way round
			want := lines(page.Find(".item").Find(".text, .plan, .options, .files, .edit > p > em, .body > p:not([class])"))
			for selector, words := range signs {
				if page.Find(selector).Length() > 0 {
					want, seen[selector] = append(want, words), true
				}
			}
			shown := letters(s.wholePage(session, toggles).Text())
			for form, text := range forms {
				text = letters(text)
				for _, line := range want {
					if !strings.Contains(text, letters(line)) {
						t.Errorf("%s as %s with %+v lacks %q", session.Key, form, toggles, line)
					}
				}
				for _, line := range hideable {
					if line := letters(strings.TrimPrefix(line, session.Cwd)); len(line) > 12 && !strings.Contains(shown, line) && strings.Contains(text, line) {
						t.Errorf("%s as %s with %+v has the hidden %q", session.Key, form, toggles, line)
					}
				}
			}
		}
	}
	wantEqual(t, "the number of signs that were met", len(seen), len(signs))
}

// awkward is a prompt of which Markdown would take or change many characters.
const awkward = "rm *.o *.a; SELECT COUNT(*), SUM(*) FROM __t__ _x_\n" +
	`C:\work\x\.config \\host\d+\.\d+ &amp; <b> [a](b) \` + "\n" +
	"- old\n+ new\n\n\n# note\n>  two  spaces\n\ttab\n1. a\n1. b\n```go\n  var a\n```\n\n```\n\n```\nc\n\n~~~\n~~~\n| a |\n|---|\n**end**"

// awkwardSite has that prompt in place of the first of a session of each format.
func awkwardSite(t *testing.T) (*testSite, []*catalog.Session) {
	inJSON := func(text string) string {
		quoted, err := json.Marshal(text)
		must(t, err)
		return string(quoted[1 : len(quoted)-1])
	}
	var pairs, markdownPairs, keys []string
	plain := everyAgentSite(t, nil)
	for _, session := range plain.lib.Snapshot().Sessions() {
		if words := strings.Fields(session.Fields().Preview); session.Parent == "" && len(words) > 8 {
			start := strings.Join(words[2:8], " ")
			pairs, keys = append(pairs, start, start+inJSON("\n"+awkward+"\n")), append(keys, session.Key)
			markdownPairs = append(markdownPairs, start, start+strings.ReplaceAll("\n"+awkward+"\n", "\n", "  \n#### "))
		}
	}
	replacer := strings.NewReplacer(pairs...)
	s := everyAgentSite(t, func(path, content string) string {
		if strings.Contains(path, ".json") {
			return replacer.Replace(content)
		}
		if strings.HasSuffix(path, ".history.md") {
			return strings.NewReplacer(markdownPairs...).Replace(content)
		}
		return content
	})
	var sessions []*catalog.Session
	for _, format := range agents.All {
		i := slices.IndexFunc(keys, func(key string) bool { return s.lib.Snapshot().Session(key).Format == format.Name })
		sessions = append(sessions, s.lib.Snapshot().Session(keys[i]))
	}
	return s, sessions
}

func TestAPromptKeepsEveryCharacter(t *testing.T) {
	s, sessions := awkwardSite(t)
	for _, session := range sessions {
		address := session.URL()
		var model parse.Session
		must(t, json.Unmarshal([]byte(s.get(address+"/export?format=json&turns=1").body), &model))
		for form, text := range map[string]string{
			"page":     s.get(address).Find("#t1-1 .text").Text(),
			"text":     s.get(address + "/1/1?as=text").body,
			"Markdown": s.get(address + "/1/1?as=md").body,
			"xml":      s.get(address + "/export?format=xml").body,
			"md":       s.get(address + "/export?format=md").body,
			"html":     s.get(address + "/export?format=html").Find("#t1-1 .text").Text(),
			"json":     model.Turns[0].Items[0].Content,
			"share":    s.asGuest(s.createFrom(s.get(address + "/share/preview?turns=1")).text("#link")).Find("#t1-1 .text").Text(),
			"mcp":      strings.ReplaceAll(s.readByAgent(session, export.Toggles{}), "\n> ", "\n"),
		} {
			if !strings.Contains(text, awkward) {
				t.Errorf("%s as %s is %.900q", session.Format, form, text)
			}
		}
		s.get(address+"/outline").wantText(".outline", awkward[:50])
		s.get(address+"/export?format=html&turns=1").wantText("h1", awkward[:30])
	}
	s.get("/search?q=SELECT+SUM").wantText("#results", "COUNT(*), SUM(*) FROM __t__ _x_")
}

func TestBrowserSelectsAPromptAsItWasTyped(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).prompt(awkward).save()
	withAndWithoutScript(t, s, func(b *tab, _ bool) {
		b.open(tr.url)
		wantEqual(t, "the selection", b.eval(`(getSelection().selectAllChildren($(".typed")), getSelection().toString())`), awkward)
	})
}
