package site

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"turnlog/handlers/mcp"
	"turnlog/handlers/secrets"
	"turnlog/search/summary"
)

func TestLinksAndStarsOutliveAShortenedOriginal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 1)
	firstTurn := len(tr.lines)
	tr.turns(2, 2).prompt("Peel the quince").reply("Done").save()
	page := s.get(tr.url).wantCount("#versions, #lost-ending", 0)
	link, star := page.href("#t3 [data-copy=link]"), page.Find("#star-3").AttrOr("action", "")
	s.fetch(http.MethodPost, star, url.Values{"on": {"true"}})

	tr.lines = tr.lines[:firstTurn]
	tr.save()
	now := s.get(tr.url).wantCount(".turn", 1).wantText("#versions", "1 earlier version", "turns 2 to 3")
	for _, address := range []string{link, tr.url + "/3", s.get("/").wantText("#starred", "Peel the quince", "earlier version").href("#starred .entry")} {
		s.get(address).wantText("#version", "Earlier version").wantText("#t3", "quince", "only in the kept copy").wantCount("#star-3 [aria-pressed=true]", 1)
	}
	s.get(now.href("#lost-ending a")).wantCount(".turn", 2)
	s.get(searchFor("is:starred")).wantCount(".group", 1).wantText(".hit", "turn 3 · earlier version", "quince")
	s.get("/").wantCount(".sessions li", 1)
	for _, call := range []mcp.Call{{Search: &mcp.SearchArgs{Query: "peel OR done"}}, {Read: &mcp.ReadArgs{Session: tr.id}}, {Read: &mcp.ReadArgs{Session: tr.id + "~v1"}}} {
		call.Scope.All = true
		if answer, _ := mcp.Answer(t.Context(), s.lib, secrets.NewCache(s.lib), summary.Summarizer{}, call); strings.Contains(answer, "quince") {
			t.Errorf("MCP answered %s", answer)
		}
	}

	// Other turns take the numbers, but neither the star nor the link.
	tr.turns(4, 5).save()
	s.get(tr.url+"/2").wantCount("#t3", 1).wantCount("#version, .turn [aria-pressed=true]", 0).wantCount("#t2 .earlier-version", 1)
	s.get(link).wantText("#t3", "quince")

	forget := s.get(link).href("#version [href$=forget]")
	s.get(forget).wantText("#forget", "earlier versions", "stays kept")
	s.fetch(http.MethodPost, forget, nil).wantCount("#versions, .earlier-version", 0).wantCount(".turn", 3)
	s.fetch(http.MethodGet, link, nil).wantStatus(http.StatusNotFound).wantText("#gone", "is gone")
	s.get("/").wantCount("#starred", 0)
}

func TestALinkFollowsItsTurnWithNoCopy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 1).prompt("Peel the quince").reply("Done").save()
	page := s.get(tr.url + "?thoughts=0")
	first, item, star := page.href("#t1 [data-copy=link]"), page.href("#t2-2 [data-copy=link]"), page.Find("#star-2").AttrOr("action", "")
	tr.lines = tr.lines[len(tr.lines)-2:]
	tr.save()
	s.get(item).wantCount("#t1-2 [autofocus]", 1).wantText("#t1", "quince").wantCount("#toggle-thoughts[aria-checked=false]", 1)
	s.fetch(http.MethodGet, first, nil).wantStatus(http.StatusNotFound).wantText("#gone", "is gone")
	// A page from before the change stars the turn that it shows.
	s.fetch(http.MethodPost, star, url.Values{"on": {"true"}}).wantCount("#star-1 [aria-pressed=true]", 1)
}
