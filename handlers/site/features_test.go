package site

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

// exceptions are the features that a format's files do not allow, each with the reason.
var exceptions = map[string]map[string]string{
	"turnlog": {"Resume": "An imported file may come from anyone, so it cannot offer a command to run."},
	"aider": {
		"Titles": "Aider gives none, so the first prompt stands in.",
		"Tests":  "Aider does not save the output of commands.",
		"Resume": "Aider has no command that resumes one launch.",
		"Inbox":  "Aider saves a question only with its answer.",
	},
	"crush": {"Usage": "Crush overwrites its counts at each request."},
	"zed":   {"Inbox": "Zed saves a call only when it is over."},
	"pi":    {"Inbox": "Pi records no approvals, so an open call counts as running. Oh My Pi's questions do show."},
}

// subject is one format, as its fixture in testdata and as a conversation that is written while the site runs.
type subject struct {
	*testSite // has every fixture
	sessions  []*catalog.Session
	live      *testSite
	writer    agentstest.Agent
}

// features report whether they work for a format. They run in this order.
var features = []struct {
	name  string
	works func(f *subject) bool
}{
	{"Titles", onSomePage("", func(s *catalog.Session, p *page) bool { return !s.Untitled && p.text("h1") == s.Title })},
	{"Who spoke", func(f *subject) bool {
		typed := map[*catalog.Session]int{}
		f.eachItem(func(s *catalog.Session, item *parse.Item) {
			if item.Typed() {
				typed[s]++
			}
		})
		s := f.write(agentstest.Turn{Prompt: "Check it", Output: "fine", Reply: "Done."}, agentstest.Turn{Prompt: "Again"})
		return s.Fields().TypedPrompts == 2 && len(typed) > 0 && !slices.ContainsFunc(f.sessions, func(s *catalog.Session) bool { return s.Fields().TypedPrompts != typed[s] })
	}},
	{"Project", onSomePage("", func(s *catalog.Session, p *page) bool {
		return s.Project.Key != "" && p.Find("#session-head .facts a[href*='project=']").Length() > 0
	})},
	{"Failures", func(f *subject) bool { return f.finds("is:error") }},
	{"Diffs", onSomePage("/changes?diffs=1", func(_ *catalog.Session, p *page) bool { return p.text(".change .text") != "" })},
	{"Blame", func(f *subject) (blamed bool) {
		f.eachItem(func(s *catalog.Session, item *parse.Item) {
			for _, edit := range item.Edits {
				for line := range strings.Lines(edit.Diff) {
					if added, is := strings.CutPrefix(line, "+"); is && !blamed {
						p := f.get("/files?" + url.Values{"path": {parse.ResolvePath(s.Cwd, edit.Path)}, "line": {added}}.Encode())
						blamed = strings.HasPrefix(p.href("#blame .to-turn"), s.URL()+"/")
					}
				}
			}
		})
		return blamed
	}},
	{"Commits", func(f *subject) bool {
		f.write(agentstest.Turn{Prompt: "Commit it", Command: "git commit -am Retry", Output: "[main 9f3c2ab] Retry\n 1 file changed\n", Reply: "Done."})
		return f.live.get("/search?q=commit:9f3c2ab").Find(".hit").Length() == 1
	}},
	{"Tests", func(f *subject) bool {
		s := f.write(agentstest.Turn{Prompt: "Check it", Command: "go test ./... | tail", Output: goFailed, Reply: "It fails."})
		return !f.writer.OnlyFailures && strings.Contains(f.live.get(s.URL()).text(".tool_call summary"), "1 test failed")
	}},
	{"Usage", onSomePage("", func(_ *catalog.Session, p *page) bool {
		return strings.Contains(p.text("#session-usage-button"), " tokens")
	})},
	{"Resume", onSomePage("", func(_ *catalog.Session, p *page) bool { return p.Find(".resume").Length() > 0 })},
	{"Inbox", func(f *subject) bool {
		f.write(agentstest.Turn{At: time.Now().Add(-5 * time.Minute), Prompt: "Ship it", Command: "make release", Unanswered: true})
		return f.live.inboxState("make release") == "waiting"
	}},
	{"MCP", func(f *subject) bool {
		return f.holdsPrompts(func(s *catalog.Session) string { return f.readByAgent(s, export.DefaultToggles) })
	}},
	{"Sharing", func(f *subject) bool {
		return f.holdsPrompts(func(s *catalog.Session) string {
			return f.asGuest(f.createFrom(f.get(s.URL() + "/share/preview?turns=all")).text("#link")).Text()
		})
	}},
	{"Restoring", func(f *subject) bool {
		keeper, err := f.lib.Keeper()
		must(f.t, err)
		// A file of one session comes back byte for byte, and one of many as that session's part.
		return f.holdsPrompts(func(s *catalog.Session) (all string) {
			f.fetch(http.MethodPost, s.URL()+"/star", url.Values{"turn": {"-1"}, "on": {"true"}})
			restored, err := archive.Restore(keeper.Zips(f.t.Context(), s), f.t.TempDir())
			must(f.t, err)
			original, err := os.ReadFile(s.File)
			must(f.t, err)
			for _, path := range restored {
				if content, _ := os.ReadFile(path); bytes.Equal(content, original) {
					return f.readByAgent(s, export.DefaultToggles)
				} else if s.Row != "" {
					all += string(content)
				}
			}
			return all
		})
	}},
	{"Live", func(f *subject) bool {
		first := agentstest.Turn{Prompt: "Check it", Output: "fine", Reply: "Done."}
		s := f.write(first)
		f.live.lib.Follow()
		f.writer.Write(f.t, f.live.home, conversation(first, agentstest.Turn{Prompt: "And the medlars?", Output: "fine", Reply: "Ripe."}))
		eventually(f.t, "the new turn shows", func() bool { return strings.Contains(f.live.get(s.URL()).text("#t2"), "Ripe.") })
		return true
	}},
	{"Keeping", func(f *subject) bool {
		s := f.live.lib.Snapshot().Sessions()[0]
		f.live.fetch(http.MethodPost, s.URL()+"/star", url.Values{"turn": {"2"}, "on": {"true"}})
		must(f.t, os.Remove(s.File))
		f.live.refresh()
		p := f.live.get(f.live.get("/search?q=medlars+root:kept").href(".hit"))
		return strings.Contains(p.text("#t2"), "Ripe.") && strings.Contains(p.text("#copy"), "The original is gone")
	}},
}

func onSomePage(suffix string, shows func(*catalog.Session, *page) bool) func(*subject) bool {
	return func(f *subject) bool {
		return slices.ContainsFunc(f.sessions, func(s *catalog.Session) bool { return shows(s, f.get(s.URL()+suffix)) })
	}
}

func (f *subject) finds(query string) bool {
	return slices.ContainsFunc(f.sessions, func(s *catalog.Session) bool {
		return f.get("/search?q="+url.QueryEscape(query+" session:"+s.Key)).Find(".hit").Length() > 0
	})
}

func (f *subject) eachItem(visit func(*catalog.Session, *parse.Item)) {
	for _, s := range f.sessions {
		for _, info := range s.Outline {
			turn, err := f.lib.Turn(s, info.ID)
			must(f.t, err)
			for i := range turn.Items {
				visit(s, &turn.Items[i])
			}
		}
	}
}

// holdsPrompts reports whether some form of each session has the start of each of its typed prompts.
func (f *subject) holdsPrompts(form func(*catalog.Session) string) bool {
	forms, missing := map[*catalog.Session]string{}, false
	f.eachItem(func(s *catalog.Session, item *parse.Item) {
		if !item.Typed() {
			return
		}
		if forms[s] == "" {
			forms[s] = letters(form(s))
		}
		if start := letters(item.Content[:min(len(item.Content), 16)]); !strings.Contains(forms[s], start) {
			f.t.Logf("%s lacks %q", s.Key, item.Content)
			missing = true
		}
	})
	return len(forms) > 0 && !missing
}

func conversation(turns ...agentstest.Turn) agentstest.Conversation {
	for i := range turns {
		turns[i].At = cmp.Or(turns[i].At, agentstest.Start.Add(time.Duration(i)*time.Hour))
	}
	return agentstest.Conversation{ID: someUUID, Turns: turns}
}

func (f *subject) write(turns ...agentstest.Turn) *catalog.Session {
	f.writer.Write(f.t, f.live.home, conversation(turns...))
	f.live.refresh()
	return f.live.lib.Snapshot().Sessions()[0]
}

func TestEveryFeatureForEveryAgent(t *testing.T) {
	all := everyAgentSite(t, nil)
	all.portable(newWork("failing", 2).ask("Deploy").add(parse.Item{Type: parse.ToolCall, Name: "shell", Command: "deploy", Failed: true}).Session)
	agentstest.Each(t, func(t *testing.T, writer agentstest.Agent) {
		f := &subject{testSite: &testSite{t: t, url: all.url, home: all.home, keys: all.keys, lib: all.lib}, live: agentSite(t, writer), writer: writer}
		f.sessions = slices.DeleteFunc(slices.Clone(all.lib.Snapshot().Sessions()), func(s *catalog.Session) bool { return s.Format != writer.Name || s.Unlisted })
		for _, feature := range features {
			if reason := exceptions[writer.Name][feature.name]; feature.works(f) == (reason != "") {
				t.Errorf("%s: it must work unless it is an exception, and the exception is %q", feature.name, reason)
			}
		}
	})
}

func TestTheManualHasTheTableOfFeatures(t *testing.T) {
	table, rule := "| Format |", "|---|"
	for _, feature := range features {
		table, rule = table+" "+feature.name+" |", rule+"---|"
	}
	table += "\n" + rule + "\n"
	var reasons []string
	for _, format := range agents.All {
		table += "| `" + format.Name + "` |"
		for _, feature := range features {
			reason := exceptions[format.Name][feature.name]
			if reason == "" {
				table += " ✓ |"
				continue
			}
			if !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
			table += fmt.Sprintf(" (%d) |", slices.Index(reasons, reason)+1)
		}
		table += "\n"
	}
	table += "\n"
	for i, reason := range reasons {
		table += fmt.Sprintf("%d. %s\n", i+1, reason)
	}
	manual, err := os.ReadFile("../../docs/formats/README.md")
	if must(t, err); !strings.Contains(strings.ReplaceAll(string(manual), "\r\n", "\n"), table) {
		t.Errorf("docs/formats/README.md lacks this:\n%s", table)
	}
	for _, name := range slices.Sorted(maps.Keys(exceptions)) {
		if agents.Named(name) == nil {
			t.Errorf("%s has exceptions, and is no format", name)
		}
	}
}
