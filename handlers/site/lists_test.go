package site

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
)

// invent adds a session with one turn for each prompt. Its minute says when it was last active.
func (s *testSite) invent(session parse.Session, minute int, prompts ...string) {
	must(s.t, os.MkdirAll(filepath.Join(s.home, ".codex", "sessions"), 0o700))
	session.Agent, session.StartedAt = "demo", time.Date(2025, 5, 5, 12, minute, 0, 0, time.Local)
	session.UpdatedAt = session.StartedAt
	for _, prompt := range prompts {
		session.Turns = append(session.Turns, parse.Turn{Items: []parse.Item{{Type: parse.User, Content: prompt}}})
	}
	s.portable(session)
}

func (p *page) sessions() []string { return p.attrs(".sessions a.entry", "href") }

// oneOfEachFormat picks top-level sessions that have a prompt, with a project where the format has one.
func (s *testSite) oneOfEachFormat() map[string]*catalog.Session {
	chosen := map[string]*catalog.Session{}
	for _, session := range s.lib.Snapshot().Sessions() {
		if other := chosen[session.Format]; session.Parent == "" && session.Prompts() > 0 && (other == nil || other.Project.Key == "") {
			chosen[session.Format] = session
		}
	}
	return chosen
}

func TestEveryAgentsSessionsJoinTheirWorktreesAndNoNamesake(t *testing.T) {
	t.Parallel()
	s := everyAgentSite(t, nil)
	for format, session := range s.oneOfEachFormat() {
		if session.Project.Key == "" {
			t.Errorf("no session of %s has a project", format)
			continue
		}
		worktree, namesake := "worktree-"+format, "namesake-"+format
		s.invent(parse.Session{ID: worktree, Cwd: session.Project.Dir + "/.claude/worktrees/fix"}, 1, "quince")
		s.invent(parse.Session{ID: namesake, Cwd: "/srv/" + format + "/" + session.Project.Name}, 1, "quince")

		header := s.get(session.URL())
		list := header.href("#session-head .facts a[href*='project=']")
		listed := s.get(list + "&agent=demo").sessions()
		if !slices.Contains(listed, "/s/"+worktree) || slices.Contains(listed, "/s/"+namesake) {
			t.Errorf("%s lists %v", list, listed)
		}
		if name := header.Find("#session-head .facts a[href*='project=']").First().Text(); !strings.HasPrefix(name, session.Project.Name+" (") {
			t.Errorf("%s's project is called %q beside a namesake", format, name)
		}
		key := fmt.Sprintf(`"project":%q`, projects.PathKey(session.Project.Dir))
		for _, address := range []string{session.URL(), "/s/" + worktree} {
			if export := s.get(address + "/export?format=json").body; !strings.Contains(strings.ReplaceAll(export, `": "`, `":"`), key) {
				t.Errorf("the export of %s lacks %s", address, key)
			}
		}
		s.get("/search?q="+url.QueryEscape("quince project:"+session.Project.Name)).wantCount(fmt.Sprintf(".group h2 a[href^='/s/%s'], .group h2 a[href^='/s/%s']", worktree, namesake), 2)
		for _, id := range []string{worktree, namesake} {
			must(t, os.Remove(filepath.Join(s.home, ".codex", "sessions", id+".turnlog.json")))
		}
	}
}

func TestASessionInSeveralFoldersIsInEachProject(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	moves := s.transcript(1).prompt("hazel").reply("yes").prompt("<command-name>/cd</command-name><command-args>../bank</command-args>")
	moves.cwd = "/home/dev/bank"
	moves.prompt("go on").write()
	const storage = ".config/Code/User/workspaceStorage/0123456789abcdef0123456789abcdef/"
	for name, text := range map[string]string{
		storage + "workspace.json": `{"workspace": "file:///home/dev/both.code-workspace"}`,
		storage + "chatSessions/roots.json": `{"version": 3, "sessionId": "roots", "creationDate": 1750000000000, "responderUsername": "GitHub Copilot", "requests": [{"requestId": "r",
			"message": {"text": "hazel"}, "response": [], "result": {"metadata": {"cacheKey": "file:///home/dev/bank,file:///home/dev/blog"}}}]}`,
		// The repository is the second folder's, and must not draw the first into its project.
		".copilot/session-state/notes/events.jsonl": `{"type": "session.start", "id": "1", "timestamp": "2025-01-01T12:00:00Z", "data": {"sessionId": "notes", "producer": "copilot-agent", "context": {"cwd": "/home/dev/notes"}}}
{"type": "session.context_changed", "id": "2", "parentId": "1", "data": {"cwd": "/home/dev/blog", "repository": "dev/blog"}}
{"type": "user.message", "id": "3", "parentId": "2", "data": {"content": "hazel"}}
`,
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(s.home, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(s.home, name), []byte(text), 0o600))
	}
	s.invent(parse.Session{ID: "blog", Cwd: "/home/dev/blog", Repository: "git@github.com:dev/blog.git"}, 0, "hazel")

	for project, want := range map[string][]string{
		"shop": {moves.url}, "bank": {moves.url, "/s/roots"}, "both": {"/s/roots"}, "blog": {"/s/blog", "/s/notes", "/s/roots"}, "notes": {"/s/notes"},
	} {
		wantList(t, "the sessions of "+project, slices.Sorted(slices.Values(s.get("/?project="+project).sessions())), want...)
		s.get("/search?q=hazel+project:"+project).wantCount(".group", len(want))
	}
	s.get("/projects").wantCount(".sessions a", 5)
	s.get("/").wantText("#list-"+moves.id+" .project", "bank")
	s.get(moves.url).wantText("#session-head .facts", "bank", "shop")
}

func TestEveryProjectIsReachable(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for n := range projectsPerPage + 5 {
		tr := s.transcript(n)
		tr.cwd = fmt.Sprintf("/home/dev/client%d/app%d", n%2, n/2)
		tr.prompt("start").write()
	}
	s.refresh()
	first := s.get(s.get("/").wantText("#to-projects", "All 205 projects").href("#to-projects"))
	links := append(first.sessions(), s.get(first.href("[rel=next]")).wantCount("[rel=next]", 0).sessions()...)
	wantEqual(t, "the number of projects", len(slices.Compact(slices.Sorted(slices.Values(links)))), 205)

	found := s.get("/projects?name=APP77+client1").wantText(".sessions", "app77 (client1)", "1 session").wantCount(".sessions a", 1)
	s.get(found.sessions()[0]).wantText("h1", "app77 (client1)").wantText("#project-folder", "/home/dev/client1/app77").wantCount(".sessions a", 1)
	s.get("/?project=app77").wantCount(".sessions a", 2).wantText(".chip[aria-current]", "app77 (client0)", "app77 (client1)")
}

func TestEveryAgentsSessionsCanBeRenamedAndHidden(t *testing.T) {
	t.Parallel()
	s := everyAgentSite(t, nil)
	for format, session := range s.oneOfEachFormat() {
		own, title, link := s.get(session.URL()).text("h1"), "<b>Zymurgy</b> "+format, fmt.Sprintf("a[href=%q]", session.URL())
		list := "/?agent=" + session.Agent
		action := s.get(s.get(session.URL()).href("#rename-session")).attrs("#rename", "action")[0]
		s.fetch(http.MethodPost, action, url.Values{"title": {" " + title + "\n"}}).wantText("h1", title)
		s.get(list).wantText(".sessions "+link, title)
		s.get("/search?q=zymurgy").wantCount(".group", 1).wantText(".group h2", title)

		action = s.get(list).attrs(".sessions li:has("+link+") .hide", "action")[0]
		if row := s.get(list).Find(".sessions " + link); row.HasClass("work-step") {
			action = session.URL() + "/hide?from=list&agent=" + session.Agent
		}
		after := s.fetch(http.MethodPost, action, url.Values{"on": {"true"}}).wantCount("main.home", 1).wantCount(link, 0).wantText("#to-hidden", "1 hidden")
		wantList(t, "the hidden sessions", s.get(after.href("#to-hidden")).sessions(), session.URL())
		s.get("/?date="+session.StartDate()).wantCount("#tree "+link, 0)
		s.get("/search?q=zymurgy").wantText(".group .facts", "hidden")

		s.fetch(http.MethodPost, session.URL()+"/hide", url.Values{"on": {"false"}}).wantCount("#is-hidden", 0)
		s.get(list).wantCount(".sessions "+link, 1).wantCount("#to-hidden", 0)
		wantEqual(t, "the title", s.fetch(http.MethodPost, session.URL()+"/rename", url.Values{"title": {""}}).text("h1"), own)
		s.get("/search?q=zymurgy").wantCount(".group", 0)
	}
}

func TestTitlesAndHidingOutlastAppendsAndTheIndex(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("first words").save()
	s.fetch(http.MethodPost, tr.url+"/rename", url.Values{"title": {"Mine"}})
	s.fetch(http.MethodPost, tr.url+"/hide", url.Values{"on": {"true"}})
	s.fetch(http.MethodPost, tr.url+"/rename", url.Values{"title": {strings.Repeat("é", 201)}}).wantStatus(http.StatusBadRequest).wantText("main", "200 characters")
	s.fetch(http.MethodPost, tr.url+"/rename", nil).wantStatus(http.StatusBadRequest)
	s.get(tr.prompt("more").save().url).wantText("h1", "Mine")
	for _, lost := range []string{"nothing", "index"} {
		s.stop()
		must(t, os.RemoveAll(filepath.Join(s.data, lost)))
		s.open()
		s.refresh()
		s.get(tr.url).wantText("h1", "Mine").wantCount("#is-hidden", 1)
		s.get(tr.url+"/rename").wantText("#rename-help", "first words")
		s.get("/").wantText("main", "Every session is hidden")
	}
}

func TestScriptedRunsAreFolded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for n := range 3 {
		s.invent(parse.Session{ID: fmt.Sprint("run", n), Scripted: true}, 2*n, "review the walnut")
	}
	s.get("/").wantCount(".sessions a", 3).wantCount("#scripted-runs", 0) // there is nothing that they could bury
	s.invent(parse.Session{ID: "typed"}, 3, "by hand")
	s.invent(parse.Session{ID: "longer", Scripted: true}, 5, "one", "two")

	home := s.get("/").wantText("#scripted-runs", "3 scripted runs").wantText(".page-head", "5 sessions").wantCount("a[href^='/s/run']", 0)
	wantList(t, "the rows", home.sessions(), "/s/longer", "/?show=scripted", "/s/typed")
	for _, link := range []string{"#scripted-runs", "#tree .rest a:contains('3 scripted runs')"} {
		wantList(t, "the runs", s.get(home.href(link)).sessions(), "/s/run2", "/s/run1", "/s/run0")
	}
	s.get("/search?q=walnut").wantCount(".group", 3)
	s.get("/s/run1").wantCount("#tree [aria-current]", 1)
}

func TestAPlanAndItsSessionsAreOnePieceOfWork(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.invent(parse.Session{ID: "step0"}, 0, "think about tax")
	s.invent(parse.Session{ID: "other"}, 1, "something else")
	s.invent(parse.Session{ID: "step1", Continues: "step0"}, 2, "Add tax")
	home := s.get("/").wantCount(".sessions > li", 2).wantText(".sessions .work-step", "Planned in think about tax").wantCount("#tree .work-steps a", 1)
	wantList(t, "the links", home.sessions(), "/s/step1", "/s/step0", "/s/other")
	wantEqual(t, "the plan", s.get("/s/step1").wantText(".relatives", "Planned in think about tax").href(".relatives a"), "/s/step0")
	wantEqual(t, "the work", s.get("/s/step0").wantText(".relatives", "Carried out in Add tax").href(".relatives a"), "/s/step1")

	for n := 2; n < 5; n++ {
		s.invent(parse.Session{ID: fmt.Sprint("step", n), Continues: fmt.Sprint("step", n-1)}, n+1, "go on")
	}
	s.invent(parse.Session{ID: "hen", Continues: "egg"}, -1, "hen")
	s.invent(parse.Session{ID: "egg", Continues: "hen"}, -2, "egg")
	home = s.get("/").wantCount(".sessions > li", 3).wantText(".work-step.rest", "2 more sessions")
	wantList(t, "the steps", s.get(home.href(".work-step.rest")).sessions(), "/s/step4", "/s/step3", "/s/step2", "/s/step1", "/s/step0")
}

func TestAForkLinksToWhereItLeaves(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.invent(parse.Session{ID: "origin"}, 0, "one", "two", "three")
	s.invent(parse.Session{ID: "fork", ForkedFrom: "origin"}, 1, "one", "two", "another")
	s.invent(parse.Session{ID: "bare", ForkedFrom: "origin"}, 1, "another")
	if link := s.get("/s/fork").wantText("#fork-point", "turn 2").href("#fork-point"); !strings.HasPrefix(link, "/s/origin/2") {
		t.Errorf("the fork leads to %s", link)
	}
	s.get("/s/bare").wantText(".relatives", "Forked from one").wantCount("#fork-point", 0)
}

func TestRowsSayWhatCameOfASession(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.transcript(1).prompt("fix it").run("git commit -m Fix", "[main 9f3c2ab] Fix\n 1 file changed").run("go test ./...", "--- FAIL: TestCart (0.00s)\nFAIL\nFAIL\tshop\t0.1s").save()
	s.get("/").wantText(".sessions .facts", "1 commit", "tests failed")
}

func TestTheStartOfAnIDNamesEveryAgentsSessions(t *testing.T) {
	t.Parallel()
	s := everyAgentSite(t, nil)
	for format, session := range s.oneOfEachFormat() {
		start := session.Key[:len(session.Key)-1]
		if len(s.lib.Snapshot().CandidatesOrVersions(start)) > 1 {
			s.fetch(http.MethodGet, "/s/"+start, nil).wantStatus(http.StatusConflict).wantCount(fmt.Sprintf(".sessions a[href=%q]", session.URL()), 1)
		} else {
			wantList(t, format+"'s session", s.get("/s/"+start+"/1?tools=0").attrs("#turns", "data-session"), session.URL())
			s.get("/s/" + start + "/export?format=md")
		}
		s.get("/search?q=session:"+start).wantCount(fmt.Sprintf(".group h2 a[href^='%s?']", session.URL()), 1)
		s.get("/search?q=session:"+session.Key).wantCount(".group", 1)
	}
}

func TestAnAmbiguousIDListsTheCandidates(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.invent(parse.Session{ID: "abc1"}, 0, "first")
	s.invent(parse.Session{ID: "abc2"}, 1, "second")
	wantList(t, "the candidates", s.fetch(http.MethodGet, "/s/abc/1?tools=0", nil).wantStatus(http.StatusConflict).sessions(), "/s/abc2/1?tools=0", "/s/abc1/1?tools=0")
	wantList(t, "the parents", s.fetch(http.MethodGet, "/?parent=abc", nil).sessions(), "/?parent=abc2", "/?parent=abc1")
	s.fetch(http.MethodPost, "/s/abc/hide", url.Values{"on": {"true"}}).wantStatus(http.StatusConflict)
	s.get("/").wantCount(".sessions a", 2)
}
