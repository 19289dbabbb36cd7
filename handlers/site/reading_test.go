package site

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/views/display"
)

// pages returns a session as the site, an HTML file and a share show it.
func (s *testSite) pages(url, params string) []*page {
	guest := s.asGuest(s.createFrom(s.get(url + "/share/preview?" + params)).text("#link"))
	return []*page{s.get(url + "?" + params), s.get(url + "/export?format=html&" + params), guest}
}

func TestParallelCallsOpenToTheirOwnOutputs(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).prompt("Look").call("Bash", object{"command": "ls north"}).call("Bash", object{"command": "ls south"}).
		outputOf(2, "penguins").outputOf(1, "walruses").reply("Seen").save()
	for _, p := range s.pages(tr.url, "") {
		p.wantText("#t1-2 .output", "walruses").wantText("#t1-3 .output", "penguins").wantCount(".item.tool_output", 0)
	}
	s.get(tr.url+"/1?at=5&tools=0").wantText("#t1-2.target [open] #t1-5", "walruses").wantCount(".tool_call", 1)
	s.get(tr.url+"/1?before=3").wantText("#t1-2 .output", "walruses")
	s.get(tr.url+"/1?from=3").wantCount(".output", 1)
	wantInOrder(t, s.get(tr.url+"/export?format=md").body, "ls north", "walruses", "ls south", "penguins")
	wantInOrder(t, s.get(tr.url+"/export?format=json").body, "ls north", "ls south", "penguins", "walruses")
}

const refusal = "The user doesn't want to proceed with this tool use."

func (tr *sessionFile) refuse(text string) *sessionFile {
	return tr.add("user", []object{{"type": "tool_result", "tool_use_id": fmt.Sprint("call-", tr.calls), "content": text, "is_error": true}})
}

func (tr *sessionFile) ask(question, answer string, options ...string) *sessionFile {
	tr.call("AskUserQuestion", object{"questions": []object{{"question": question, "options": options}}})
	return tr.outputOf(tr.calls, fmt.Sprintf(`User has answered your questions: %q=%q. You can now continue.`, question, answer))
}

func TestPlansAndQuestionsAreDrawnAsSuch(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).prompt("Plan it").ask("Where <b>to</b>?", "Disk, but only at night", "Memory", "Disk").
		call("ExitPlanMode", object{"plan": "# Use a map\n\nIt is **fast**"}).refuse(refusal+" To tell you how to proceed, the user said:\nNo maps").
		call("ExitPlanMode", object{"plan": "# Use a list\n\n<script>x</script>"}).outputOf(3, "User has approved your plan.").save()
	for _, p := range s.pages(tr.url, "") {
		p.wantText(".question", "Where <b>to</b>?", "Memory").wantText(".chosen", "Disk").wantCount(".chosen", 1).wantText(".question .answer", "but only at night")
		p.wantText(".asks:has(.refused) strong", "fast").wantText(".asks:has(.refused) > .answer", "No maps").wantText(".asks:has(.approved) [open]", "Use a list")
		p.wantCount(".item.failed, .item.notice, .item script", 0)
	}
	wantInOrder(t, s.get(tr.url+"/export?format=md").body, "### Question", "- [ ] Memory\n- [x] Disk\n", "Answer: `but only at night`",
		"### Plan", "**plan refused**", "\n# Use a map\n\nIt is **fast**\n", "The user said: `No maps`", "**plan approved**")
	wantEqual(t, "the copy of a plan", s.get(tr.url+"/1/4?as=md").body, "# Use a map\n\nIt is **fast**")
	s.get(tr.url+"?tools=0").wantCount(".asks", 0).wantText(".notice", "No maps")
	s.get(tr.url+"?q=night").wantText(".asks mark.current", "night")
}

func TestAnAnswerThatIsASecretIsMasked(t *testing.T) {
	s := newSite(t)
	const secret = "tr0ub4dor-Xk29"
	tr := s.transcript(1).prompt("Connect").ask("What is the database password?", secret).reply("Thanks").save()
	for _, params := range []string{"format=md", "format=xml", "format=html", "format=md&reading=1"} {
		if text := s.get(tr.url + "/export?" + params).body; strings.Contains(text, secret) || !strings.Contains(text, "database password") {
			t.Errorf("with %s: %.1500s", params, text[max(0, strings.Index(text, "Connect")):])
		}
	}
}

func TestReadingModeHoldsEverywhere(t *testing.T) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		s := newSite(t)
		path := agent.Write(t, s.home, agentstest.Conversation{ID: "00000000-0000-4000-8000-000000000001", Turns: []agentstest.Turn{
			{At: agentstest.Start, Prompt: "Count the birds", Output: "eleven puffins", Reply: "There are some"},
		}})
		if strings.Contains(path, agentstest.ImportedRoot) { // a format with no folder of its own
			must(t, os.CopyFS(filepath.Join(s.home, ".codex", "sessions"), os.DirFS(filepath.Dir(path))))
		}
		s.refresh()
		url := s.lib.Snapshot().Sessions()[0].URL()
		forms := s.pages(url, "reading=1")
		for _, format := range []string{"md", "xml", "json"} {
			forms = append(forms, s.get(url+"/export?reading=1&format="+format))
		}
		for i, form := range forms {
			if !strings.Contains(form.body, "Count the birds") || !strings.Contains(form.body, "There are some") || strings.Contains(form.body, "puffins") {
				t.Errorf("form %d is %.900s", i, form.text("main"))
			}
		}
		s.get(forms[0].href(".show-work")).wantText(".tool_call", "puffins")
	})
}

func TestCopySizesAreThoseOfTheCopies(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 9).prompt("More").reply(strings.Repeat("Looking. ", 300)).run("ls", "a.go").reply("Done").save()
	sizes := s.get(s.get(tr.url).href("#copy-size")).wantCount("#copy-sizes tr", 3)
	for i, link := range sizes.attrs("#copy-sizes a", "href") {
		masked := len(s.get(link).body)
		sizes.wantText(fmt.Sprintf("#copy-sizes tr:nth-child(%d)", i+1), display.Size(masked))
	}
}

func TestBrowserReadsAndCopiesInReadingMode(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 3).save()
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		if b.open(tr.url); script {
			b.press("R")
		} else {
			b.click("#toggle-reading")
		}
		b.wait(`has("#toggle-reading[aria-checked=true]") && has("#toggle-tools[aria-checked=false]") && !has(".tool_call") && has(".assistant", "Answer 3")`)
		if script {
			b.click(".exports [data-copy]")
			b.waitForClipboard("closing replies")
			b.wait(`has("#toast", "kB, about") && has("#toast", "tokens")`)
		}
		b.click("#toggle-tools")
		b.wait(`has("#toggle-reading[aria-checked=false]") && has(".tool_call")`)
	})
}

func (s *testSite) exported(url string) (session parse.Session) {
	must(s.t, json.Unmarshal([]byte(s.get(url+"/export?format=json").body), &session))
	return session
}
