package site

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse/agents/agentstest"
)

// inboxState says where the inbox lists a text, and checks that its count agrees.
func (s *testSite) inboxState(text string) string {
	s.t.Helper()
	inbox := s.get("/inbox")
	counted := inbox.Find("#listing > .wait").Length()
	inbox.wantCount(fmt.Sprintf(`#inbox-count[data-count="%d"]`, counted), 1).wantCount("#inbox-count data", counted)
	for state, selector := range map[string]string{"waiting": "#listing > .wait", "working": "#working", "stale": "#stale"} {
		if strings.Contains(inbox.text(selector), text) {
			return state
		}
	}
	return "absent"
}

func TestEveryAgentsCallCountsOnlyOnceAWaitIsLikely(t *testing.T) {
	t.Parallel()
	// What becomes of a call that is 5 seconds, 5 minutes and 3 days old, where that is not the usual.
	recorded, unsaved := []string{"waiting", "waiting", "stale"}, []string{"absent", "absent", "absent"}
	unusual := map[string][]string{
		"vscode": recorded, "copilot": recorded, "kimi": recorded,
		"pi":  {"working", "working", "absent"}, // it never asks
		"zed": unsaved, "aider": unsaved,
	}
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		s := agentSite(t, agent)
		var got []string
		for i, age := range []time.Duration{5 * time.Second, 5 * time.Minute, 72 * time.Hour} {
			command := fmt.Sprint("make release", i)
			agent.Write(t, s.home, agentstest.Conversation{ID: fmt.Sprint("5b0c7a52-1d3e-4f60-8a97-c2e4d6f81b3", i), Turns: []agentstest.Turn{
				{At: time.Now().Add(-age), Prompt: "Ship it", Command: command, Unanswered: true},
			}})
			s.refresh()
			got = append(got, s.inboxState(command))
		}
		want, isUnusual := unusual[agent.Name]
		if !isUnusual {
			want = []string{"working", "waiting", "stale"}
		}
		wantList(t, "the states", got, want...)
	})
}

func TestTheInboxGoesByWhatACallIs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	bash := func(command string) object { return object{"command": command} }
	edit := object{"file_path": "/home/dev/shop/cart.go", "old_string": "a", "new_string": "b"}
	type call struct {
		tool  string
		input object
	}
	cases := []struct {
		seconds int
		mode    string
		calls   []call
		want    string
	}{
		{15, "", []call{{"Edit", edit}}, "waiting"},
		{15, "", []call{{"Bash", bash("mv a b")}}, "waiting"},
		{40, "", []call{{"Bash", bash("cd web && git push")}}, "waiting"},
		{40, "", []call{{"Bash", bash("go test ./...")}}, "working"},
		{200, "", []call{{"Bash", bash("go test ./...")}}, "waiting"},
		{200, "", []call{{"Bash", object{"command": "go test ./...", "timeout": 600_000}}}, "working"},
		{90, "", []call{{"mcp__tracker__create_issue", object{"title": "Cart"}}}, "waiting"},
		{200, "", []call{{"Read", object{"file_path": "/home/dev/shop/cart.go"}}}, "working"},
		{200, "", []call{{"Grep", object{"pattern": "cart"}}}, "working"},
		{40, "", []call{{"Bash", bash("make")}, {"Edit", edit}}, "working"},
		{40, "", []call{{"Grep", object{"pattern": "cart"}}, {"Edit", edit}}, "waiting"},
		{200, "bypassPermissions", []call{{"Bash", bash("make")}}, "working"},
		{3600, "bypassPermissions", []call{{"Bash", bash("make")}}, "absent"},
		{0, "bypassPermissions", []call{{"AskUserQuestion", object{"questions": []object{{"question": "Which?"}}}}}, "waiting"},
	}
	for n, c := range cases {
		tr, title := s.transcript(n), fmt.Sprintf("case %d.", n)
		tr.clock, tr.mode = time.Now().Add(-time.Duration(c.seconds)*time.Second), c.mode
		var blocks []object
		for i, call := range c.calls {
			blocks = append(blocks, object{"type": "tool_use", "id": fmt.Sprint("call-", i), "name": call.tool, "input": call.input})
		}
		tr.prompt(title).add("assistant", blocks).save()
		wantEqual(t, fmt.Sprintf("the state of %+v", c), s.inboxState(title), c.want)
		badge := map[string][]string{"waiting": {"Waiting", "Likely waiting"}, "working": {"Working"}, "absent": {""}}[c.want]
		if session := s.get(tr.url); !slices.Contains(badge, session.text("#session-head .activity")) || session.Find(".wait").Length() > 0 != (c.want == "waiting") {
			t.Errorf("%+v has the header %q", c, session.text("#session-head"))
		}
	}
}

func TestASubAgentAsksOnlyIfItsParentDoes(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]string{"default": "waiting", "bypassPermissions": "working"} {
		s := newSite(t)
		parent, child := s.transcript(1), s.transcript(1)
		parent.mode, child.clock = mode, time.Now().Add(-5*time.Minute)
		parent.prompt("Delegate").call("Task", object{"description": "Build"}).write()
		child.prompt("Build it").call("Bash", object{"command": "make world"})
		path := filepath.Join(strings.TrimSuffix(parent.path(), ".jsonl"), "subagents", "agent-a1b2c3d.jsonl")
		lines := strings.ReplaceAll(strings.Join(child.lines, "\n"), `"sessionId"`, `"isSidechain":true,"agentId":"a1b2c3d","sessionId"`)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(lines+"\n"), 0o600))
		s.refresh()
		wantEqual(t, "the state under "+mode, s.inboxState("make world"), want)
	}
}

func TestACallBehindOneThatHasStartedIsOnlyQueued(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("Build and tidy").add("assistant", []object{
		{"type": "tool_use", "id": "first", "name": "Bash", "input": object{"command": "make"}},
		{"type": "tool_use", "id": "second", "name": "Bash", "input": object{"command": "mv a b"}},
	})
	tr.lines = append(tr.lines, `{"type":"progress","parentToolUseID":"first","data":{"type":"bash_progress"}}`)
	tr.save()
	s.transcript(2).prompt("Explore and tidy").add("assistant", []object{
		{"type": "tool_use", "id": "first", "name": "Task", "input": object{"description": "Explore"}},
		{"type": "tool_use", "id": "second", "name": "Bash", "input": object{"command": "mv a b"}},
	}).save()
	wantEqual(t, "the state", s.inboxState("and tidy"), "absent")
}

func TestAWaitShowsItsFolderAndReasonEverywhere(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("Tidy").call("Bash", object{"command": "rm -r dist", "description": "Drop the old build"}).save()
	facts := []string{"rm -r dist", "Drop the old build", "/home/dev/shop"}
	s.get(tr.url).wantText(".wait", facts...).wantText("#t1-2 > .waits", facts[1:]...)
	s.get("/inbox").wantText(".wait", facts...)
	home := s.get("/").wantText(".waiting-list", facts...)
	wantList(t, "the notifications", home.attrs("#inbox-count data", "data-body"), "rm -r dist\nDrop the old build\nin /home/dev/shop")
}

func TestAStreamCountsAWaitWhenItBecomesLikely(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1)
	tr.clock = time.Now().Add(-7 * time.Second)
	tr.prompt("Tidy").call("Bash", object{"command": "mv a b"}).save()
	s.listen(s.get("/inbox")).next("count", `data-count="1"`)
}
