package site

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"turnlog/search/query"
	"turnlog/views"
	"turnlog/views/display"
)

func searchFor(text string) string { return "/search?q=" + url.QueryEscape(text) }

func TestAHitOpensAtItsMatchWithTheResultsBeside(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 3).prompt("Install it").run("npm install", "added <react-markdown> 9.0").save()

	results := s.get(searchFor("react-markdown")+"&tools=0", into("div#results")...).wantCount("main", 0).wantCount(".hit", 1)
	results.wantText(".group", "Claude Code", "shop", "Tool output · turn 4", "added <react-markdown> 9.0").wantText("mark", "react-markdown")
	wantEqual(t, "the hit's link", results.href(".hit"), tr.url+"/4?at=3&tools=0&q=react-markdown&t="+s.lib.Snapshot().Session(tr.id).Token(4))

	opened := s.get(results.href(".hit")).wantCount("#results .hit", 1).wantCount(".tool_call", 1).wantCount("[autofocus]", 1)
	opened.wantText("details[open] #t4-3 mark[autofocus]", "react-markdown").wantText("#steps", "1 of 1")
}

func TestResultsSayHowTheQueryWasRead(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.transcript(1).prompt("the handshake timed out").save()

	s.get(searchFor("handshake")).wantCount(".reading code", 0).wantText(".found", "1 turn")
	s.get(searchFor("zebra")).wantText("#results", "No hits")
	excluding := s.get(searchFor("handshake -timed")).wantText(".reading", "not timed").wantCount(".hit", 0)
	s.get(excluding.href(".reading a:contains(literally)")).wantText(".reading", "“handshake -timed”").wantCount(".negated", 0)
	wantEqual(t, "the results of nothing", s.get(searchFor("  "), into("div#results")...).body, "")
	s.fetch(http.MethodGet, searchFor(strings.Repeat("a", query.MaxBytes+1)), nil).wantStatus(http.StatusBadRequest).wantText("#results", "longer than 16 KB")

	pattern := searchFor("/andshak/")
	s.get(pattern, append(into("div#results"), views.TypingHeader, "1")...).wantText("body", "Press Enter").wantCount(".hit", 0)
	s.get(s.get(pattern).wantText("#results mark", "andshak").href(".hit")).wantText("main mark", "andshak").wantCount("#results [hx-trigger^=load]", 1)
}

func TestResultsArePagedSortedAndNarrowed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var newestFirst []string
	for n := range groupsPerPage + 3 {
		tr := s.transcript(n)
		tr.clock, tr.cwd = tr.clock.AddDate(0, 0, -n), fmt.Sprint("/home/dev/project", n%2)
		newestFirst = append(newestFirst, tr.prompt("a kumquat").write().url+"?q=kumquat&sort=newest")
		if n >= groupsPerPage {
			newestFirst[n] += "&results=2"
		}
	}
	s.refresh()

	newest := s.get(s.get(searchFor("kumquat")).href(".chip:contains(Newest)"))
	more := s.get(newest.href("#more-results"), into("a#more-results")...).wantCount(".found, #more-results", 0)
	wantList(t, "the sessions", slices.Concat(newest.attrs(".group h2 a", "href"), more.attrs(".group h2 a", "href")), newestFirst...)
	s.get(newest.href("#more-results")).wantCount(".group", 3).wantCount("#results [rel=prev]", 1)
	s.get(newest.href(".narrowing .chip:contains(project1)")).wantCount(".group", 7).wantText(".reading", "project: project1")

	beside := s.get(more.href(".hit")).wantCount(".group", 3).wantText(".found [aria-current]", "Newest").wantText("#results", "Newest needs every word")
	s.get(beside.href(".narrowing .chip:contains(project0)")).wantText(".found [aria-current]", "Newest").wantCount(".group", 8)
	last := s.get(searchFor("kumquat")+"&page=9").wantCount(".group", 3)
	wantEqual(t, "the page before the last", last.href("[rel=prev]"), searchFor("kumquat"))
}

func TestEveryProjectWithAHitCanBeChosen(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for n := range 110 {
		tr := s.transcript(n)
		tr.cwd = fmt.Sprint("/home/dev/project", n)
		tr.prompt(map[bool]string{true: "exit code", false: "code exit"}[n > 0]).write()
	}
	s.refresh()
	some := s.get(searchFor(`"exit code"`)).wantCount(".narrowing .chip", 100)
	s.get(some.href(".narrowing a:contains(more)")).wantText(".narrowing[open]", "project109", "project93")
	s.get(searchFor(`"code exit"`)).wantCount(".hit", 1).wantCount(".narrowing", 0)
}

func TestResultsShowHowWellEachHitMatches(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("the webhook fired twice")
	day := display.Date(tr.clock)
	tr.clock = tr.clock.AddDate(0, 0, 6)
	tr.prompt("it fired twice, that webhook, and much else besides").turns(3, 4).write()
	for n := range 5 {
		s.transcript(2 + n).prompt("a webhook").write()
	}
	s.refresh()

	p := s.get(searchFor("why did the wbehook fire twice")).wantText(".found", "2 turns with every word").wantText(".corrected", "wbehook", "webhook")
	p.wantCount(".weaker", 1).wantCount(".weaker ~ .group", 5).wantCount(".missing", 5).wantText(".missing", "Without fire twice")
	p.wantText(".group:first-of-type time, .narrowing + .group time, .reading + .group time", day).wantText(".hit + .hit small", display.Date(tr.clock))
	s.get(p.href(".hit")).wantText("#t1-1 mark[autofocus]", "webhook").wantText("#steps", "1 of 6 for “webhook”")

	strict := s.get(p.href(".reading a:contains(Require)")).wantText("#results", "No hits", "Every word is required")
	s.get(strict.href(".reading a:contains(close)")).wantCount(".group", 6)
	s.get(searchFor("webhook zebra")).wantText(".found", "Closest turns")
	s.get(s.get(searchFor("webhook fired")+"&strict=1").wantCount(".group", 1).href(".hit")).wantCount(".group", 1)
	s.fetch(http.MethodGet, searchFor("a")+"&strict=maybe", nil).wantStatus(http.StatusBadRequest)
}

func TestAHitOpensAtItsBestPassage(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	noise := strings.Repeat("the connection to a host\n"+strings.Repeat("nothing\n", 60), 400)
	s.transcript(1).prompt("Fetch it").run("fetch", noise+"fatal: connection refused by host\n"+noise).save()
	for text, want := range map[string]string{"fatal: connection refused by host": "fatal: connection refused by host", "host refused connection": "connection"} {
		opened := s.get(s.get(searchFor(text)).href(".hit")).wantText(".excerpt:has(mark[autofocus])", "fatal: connection refused by host")
		wantEqual(t, "the mark", opened.text("mark[autofocus]"), want)
		wantEqual(t, "only the line being stepped to", opened.text("#steps") == "1 of 1", text == want)
	}
}

func TestLinksStepThroughEveryMatchOfASession(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("about a quince").turns(2, 50).
		prompt("more").think("a quince again").run("ls", strings.Repeat("apple\n", 20_000)+"quince\n"+strings.Repeat("pear\n", 20_000)).save()

	p := s.get(tr.url + "?q=quince&thoughts=0")
	for i, item := range []string{"#t1-1", "#t51-2", "#t51-4", "#t1-1"} {
		p.wantText(item+" mark[autofocus]", "quince").wantText("#steps", fmt.Sprint(i%3+1, " of 3"))
		p = s.get(p.href("#next-match"))
	}
	s.get(s.get(p.href("#prev-match")).href("#prev-match")).wantText(".excerpt", "apple quince pear").wantText(".cut", "of 220 kB")
	s.get(tr.url+"?q=medlar").wantText("#steps", "No matches").wantCount("#t1-1", 1)

	again := s.get(tr.url + "?q=quince").Find("#find noscript").Text()
	if !strings.Contains(again, `name="again" value="t51-2 quince"`) {
		t.Errorf("with no script, Find sends %s", again)
	}
	s.get(tr.url+"?q=quince&again=t51-2+quince").wantText("#steps", "2 of 3")
	s.get(tr.url+"?q=about&again=t51-2+quince").wantText("#t1-1 mark[autofocus]", "about")

	tr.reply("one last quince").save()
	s.get(tr.url+"?q=quince").wantText("#steps", "1 of 4")
}
