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

	s.get(searchFor("handshake")).wantCount(".reading", 0).wantText(".found", "1 turn")
	s.get(searchFor("zebra")).wantText("#results", "No hits")
	excluding := s.get(searchFor("handshake -timed")).wantText(".reading", "not timed").wantCount(".hit", 0)
	s.get(excluding.href(".reading a")).wantText(".reading", "“handshake -timed”").wantCount(".negated", 0)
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
		newestFirst = append(newestFirst, tr.prompt("a kumquat").write().url+"?q=kumquat")
	}
	s.refresh()

	newest := s.get(s.get(searchFor("kumquat")).href(".chip:contains(Newest)"))
	more := s.get(newest.href("#more-results"), into("a#more-results")...).wantCount(".found, #more-results", 0)
	wantList(t, "the sessions", slices.Concat(newest.attrs(".group h2 a", "href"), more.attrs(".group h2 a", "href")), newestFirst...)
	s.get(newest.href("#more-results")).wantCount(".group", 3).wantCount("#results [rel=prev]", 1)
	s.get(newest.href(".narrowing .chip:contains(project1)")).wantCount(".group", 7).wantText(".reading", "project: project1")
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

	tr.reply("one last quince").save()
	s.get(tr.url+"?q=quince").wantText("#steps", "1 of 4")
}
