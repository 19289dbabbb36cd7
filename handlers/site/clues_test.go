package site

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"turnlog/parse/parsetest"
)

// withField adds a field to each of the file's records so far that lacks it.
func (tr *sessionFile) withField(key, value string) *sessionFile {
	for i, line := range tr.lines {
		if !strings.Contains(line, `"`+key+`":`) {
			tr.lines[i] = fmt.Sprintf("{%q:%q,%s", key, value, line[1:])
		}
	}
	return tr
}

func TestAPlanLinksTwoSessionsWhicheverIsReadFirst(t *testing.T) {
	const plan, secret = "# Cache the prices\n\nAdd a map.", "tr0ub4dor-Xk29"
	s := newSite(t)
	worker := s.transcript(2).prompt("Implement the following plan:\n\n"+plan).withField("planContent", plan).reply("I signed in with " + secret).save()
	wantEqual(t, "the planner, before it is read", s.exported(worker.url).Continues, "")
	s.get(worker.url).wantText("h1", "Cache the prices").wantText(".user.machine .approved", "approved")

	planner := s.transcript(1).prompt("Plan it. DB_PASSWORD="+secret).call("ExitPlanMode", object{"plan": plan}).refuse(refusal).save()
	wantEqual(t, "the planner", s.exported(worker.url).Continues, planner.id)
	if text := s.get(worker.url + "/export?format=md").body; strings.Contains(text, secret) {
		t.Errorf("the planner's secret is in %s", text)
	}

	must(t, os.Remove(planner.path()))
	s.refresh()
	wantEqual(t, "the planner, once it is gone", s.exported(worker.url).Continues, "")
}

func TestABackgroundCopyShowsWhereItLeavesItsOrigin(t *testing.T) {
	s := newSite(t)
	origin, background := s.transcript(1).turns(1, 2), s.transcript(2)
	for i, line := range origin.lines {
		origin.lines[i] = strings.ReplaceAll(line, `"line-0"`, `"99999999-0000-4000-8000-000000000000"`)
		background.lines = append(background.lines, strings.ReplaceAll(origin.lines[i], origin.id, background.id))
	}
	origin.write()
	background.withField("sessionKind", "bg").prompt("Go on alone").reply("Done").save()
	wantEqual(t, "the origin", s.get(background.url).wantCount(".leaves-origin", 1).href("#t3 .leaves-origin a"), origin.url)
}

func TestBranchFilterHoldsForTheTurnsOnABranch(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1)
	for _, branch := range []string{"main", "fix/cart", "docs"} {
		tr.prompt("Polish on "+branch).reply("Done").withField("gitBranch", branch)
	}
	tr.save()
	for query, hits := range map[string]int{"branch:cart": 1, "-branch:cart": 2, "branch:cart+branch:docs": 2, `branch:"fix"`: 0} {
		s.get("/search?q=in:user+polish+"+query).wantCount(".hit", hits)
	}
}

// rollout saves a paginated Codex thread of answered prompts. Its records are numbered from first.
func (s *testSite) rollout(name, header string, first int, prompts ...string) {
	lines := []string{`"type":"session_meta","payload":{"cwd":"/work",` + header + `}`}
	for _, prompt := range prompts {
		lines = append(lines, fmt.Sprintf(`"type":"event_msg","payload":{"type":"user_message","message":%q}`, prompt),
			`"type":"event_msg","payload":{"type":"agent_message","message":"Done"}`)
	}
	var text strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&text, `{"timestamp":"2026-03-10T12:00:%02dZ","ordinal":%d,%s}`+"\n", first+i, first+i, line)
	}
	parsetest.Write(s.t, s.home, ".codex/sessions/2026/03/10/rollout-2026-03-10T12-00-00-"+name+".jsonl", text.String())
	s.refresh()
}

const thread, laterThread = "019cd79e-4600-7000-8000-000000000000", "019cd79e-9420-7000-8000-000000000000"

func TestTurnsThatCodexRevertedAreWithdrawn(t *testing.T) {
	s := newSite(t)
	s.rollout(thread, `"id":"`+thread+`"`, 0, "One", "Two", "Three")
	s.get("/s/"+thread).wantCount(".withdrawn", 0)
	s.rollout(thread+"_"+laterThread, `"id":"`+thread+`","history_base":{"thread_id":"`+thread+`","end_ordinal_exclusive":3}`, 3, "Two again")
	wantList(t, "the withdrawn turns", s.get("/s/"+thread).attrs(".withdrawn", "id"), "t2", "t3")
	wantEqual(t, "the origin", s.get("/s/"+laterThread).wantCount(".withdrawn", 0).href(".fork > a"), "/s/"+thread)
}

func TestCopiesOfOtherSessionsAreSearchedOnlyByID(t *testing.T) {
	s := newSite(t)
	original := s.transcript(1).prompt("Count the puffins").reply("Done").save()
	s.rollout(laterThread, `"id":"`+laterThread+`","thread_source":"guardian_review"`, 0, "Assess: Count the puffins")
	parsetest.Write(t, s.home, ".codex/external_agent_session_imports.json",
		`{"records":[{"imported_thread_id":"`+thread+`","source_path":"C:\\Users\\dev\\.claude\\projects\\shop\\`+original.id+`.jsonl"}]}`)
	s.rollout(thread, `"id":"`+thread+`"}}`+"\n"+`{"type":"event_msg","payload":{"type":"task_started","turn_id":"external-import-turn-1"`, 0, "Count the puffins")

	found := func(query, id string) {
		t.Helper()
		if link := s.get("/search?q="+query).wantCount(".hit", 1).href(".hit"); !strings.HasPrefix(link, "/s/"+id) {
			t.Errorf("%s finds %s, want %s", query, link, id)
		}
	}
	found("puffins", original.id)
	found("puffins+session:"+laterThread, laterThread)
	s.get("/s/"+laterThread+"?q=puffins").wantText("mark.current", "puffins")

	must(t, os.Remove(original.path()))
	s.refresh()
	found("puffins", thread)
}
