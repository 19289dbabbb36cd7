package site

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/search/roots"
)

func TestHomeListsByLastActivityAndNarrows(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var newestFirst []string
	for n := range sessionsPerPage + 2 {
		tr := s.transcript(n)
		tr.clock = time.Date(2025, 5, 5, 12, 0, -n, 0, time.Local)
		if n == 7 {
			tr.cwd = "/home/dev/garden"
		}
		newestFirst = append(newestFirst, tr.prompt(fmt.Sprint("task ", n)).write().url)
	}
	s.refresh()

	home := s.get("/").wantText(".page-head", "52 sessions").wantText("#tree .rest", "2 more")
	second := s.get(home.href("[rel=next]")).wantCount("[rel=next]", 0)
	wantList(t, "the sessions", append(home.attrs(".sessions a", "href"), second.attrs(".sessions a", "href")...), newestFirst...)
	wantList(t, "the garden's sessions", s.get(home.href(".chip:contains(garden)")).attrs(".sessions a", "href"), newestFirst[7])
	s.get("/?agent=codex").wantText("main", "No sessions here")
	s.get("/?page=99999999999999999999").wantCount(".sessions a", sessionsPerPage)
}

func TestTheTreeOpensAtTheNewestDayAndLoadsTheRest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var all []*sessionFile
	for n, date := range []string{"2024-12-31", "2025-03-01", "2025-03-09", "2025-04-02"} {
		tr := s.transcript(n)
		tr.clock, _ = time.ParseInLocation(time.DateOnly, date, time.Local)
		all = append(all, tr.prompt("on "+date).write())
	}
	s.refresh()

	home := s.get("/")
	wantList(t, "the branches", home.attrs("#tree details", "data-date"), "2025", "2025-04", "2025-04-02", "2025-03", "2024")
	wantList(t, "the open ones", home.attrs("#tree [open]", "data-date"), "2025", "2025-04", "2025-04-02")
	wantList(t, "the sessions", home.attrs("#tree .entry", "href"), all[3].url)

	march := home.href("#branch-2025-03 a")
	wantList(t, "the days of the partial", s.get(march, into("ul#branch-2025-03")...).attrs("details", "data-date"), "2025-03-09", "2025-03-01")
	s.get(march).wantText("h1", "March 2025").wantCount(".sessions a", 2).wantCount("#branch-2025-03 details", 2)
	wantList(t, "the current session", s.get(all[0].url).attrs("#tree [aria-current]", "href"), all[0].url)
}

func TestSubAgentsAreReachedThroughTheirParent(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	link := fmt.Sprintf("a[href=%q]", rainSubAgent)
	s.get("/").wantCount(".sessions "+link, 0).wantText(fmt.Sprintf(".sessions a[href=%q]", rain), "1 sub-agent")
	s.get(rain).wantCount("#tree .sub-agents "+link, 1).wantCount(".relatives "+link, 1).wantCount(".tool_call "+link, 1)
	wantEqual(t, "the parent", s.get(rainSubAgent).wantText(".relatives", "Sub-agent of").href(".relatives a"), rain)
	wantList(t, "the sub-agents", s.get("/?parent="+strings.TrimPrefix(rain, "/s/")).attrs(".sessions a", "href"), rainSubAgent)
}

func TestTheInboxSaysOnlyWhatTranscriptsShow(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	running := s.transcript(1).prompt("deploy").call("Bash", object{"command": "make deploy"}).save()

	inbox := s.get("/inbox").wantText("title", "(1) Inbox").wantText("#inbox-count", "1")
	// This chat's file has just been copied, but its own times are old.
	inbox.wantText("#stale .wait:contains(contour)", "Approval required", "make fetch-elevation YEAR=2026", "/home/dev/trail-map/tiles", "about 230 MB")
	inbox.wantText("#listing > .wait:contains(deploy)", "Likely waiting", "longer than it would usually run", "cd /home/dev/shop && claude --resume "+running.id)
	inbox.wantText("#stale", "probably abandoned", "Clear stale map tiles").wantCount(".wait form", 0)
	s.get(inbox.href(".wait:contains(deploy) .go")).wantText(".target", "make deploy", "no result yet")
	s.get("/").wantCount(".waiting-list a", 1).wantText("#tree", "Likely waiting")
	s.get(contours).wantText("#session-head .wait", "Approval required", "about 230 MB", "/home/dev/trail-map/tiles")
	s.get(running.url).wantText("#session-head .wait", "Likely waiting")

	running.outputOf(1, "done").save()
	s.get("/inbox").wantText("title", "Inbox").wantCount("#inbox-count b", 0).wantCount(".wait:contains(deploy)", 0)

	// A call that has only just begun gets no box in its session.
	running.clock = time.Now().Add(time.Hour)
	s.get(running.call("Bash", object{"command": "ls"}).save().url).wantCount(".wait", 0).wantText("#turns", "no result yet")
}

func TestSettingsAddARoot(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.lib.Follow()
	demo, err := filepath.Abs(filepath.Join("..", "..", "testdata", "claude"))
	must(t, err)

	s.get("/settings").wantText("#sessions-root-help", "Left empty, it is "+filepath.Join(s.home, ".codex", "sessions"))
	refused := s.fetch(http.MethodPost, "/settings", url.Values{"sessionsRoot": {""}, "roots": {"not/absolute"}})
	refused.wantStatus(http.StatusBadRequest).wantText("[role=alert]", "give the whole path").wantCount("[name=roots][value='not/absolute']", 1)

	saved := s.fetch(http.MethodPost, "/settings", url.Values{"sessionsRoot": {""}, "roots": {demo + " ", ""}})
	saved.wantStatus(http.StatusOK).wantText("#settings", "Saved")
	wantList(t, "the roots", saved.attrs("[name=roots]", "value"), demo, "")
	eventually(t, "the new root is read", func() bool { return s.fetch(http.MethodGet, rain, nil).status == http.StatusOK })

	epoch := s.lib.Status().Epoch
	s.fetch(http.MethodPost, "/settings/reindex", url.Values{"full": {"1"}}, into("div#settings")...).wantText("#settings", "Rebuilding").wantCount("main", 0)
	eventually(t, "the index is rebuilt", func() bool { return s.lib.Status().Epoch != epoch && s.lib.Status().Complete })
}

func TestAMissingRootSaysHowToSetIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.stop()
	missing := filepath.Join(s.home, "unplugged")
	s.env[roots.MainVariable] = missing
	s.open()
	s.refresh()
	s.get("/").wantText(".note.warning", "There is no folder "+missing, "Settings", roots.MainVariable)
	s.get("/settings").wantCount("#sessions-root[disabled]", 1)
	s.fetch(http.MethodPost, "/settings", url.Values{"sessionsRoot": {s.home}}).wantStatus(http.StatusConflict).wantText("[role=alert]", "unset it")
}
