package site

import (
	"net/http"
	"strings"
	"testing"

	"turnlog/parse/agents/agentstest"
	"turnlog/search/changes/changestest"
)

func TestNetChanges(t *testing.T) {
	long := strings.Repeat("line\n", 900)
	s := changedSite(t,
		changestest.Edit{Path: "/w/shop/by hand&.js", After: "a\n"}, changestest.Edit{Path: "/w/shop/by hand&.js", Before: "b\n", After: "c\n"},
		changestest.Edit{Path: "/w/shop/long#.txt", After: "a\n"}, changestest.Edit{Path: "/w/shop/long#.txt", Before: "a\n", After: long},
		changestest.Edit{Path: "/home/dev/.claude/plans/cart.md", After: "plan\n"})
	edits := s.get("/s/shop/changes").wantText(".totals", "4 files changed").wantText(".agents-own + .edits h2", "cart.md")
	edits.wantText(".net", "The net change is unknown", "Net change of 2 edits +900", "Net change of 2 edits +6").wantCount(".diff", 0)
	start := s.get(edits.href("#file-2 .net .cut a")).wantText("h1", "long#.txt").wantCount(".diff .removed", 0)
	s.get(start.href(".cut a")).wantCount(".diff .added", 301)

	net := s.get(edits.href("#net-change")).wantCount(".prompt", 0).wantCount(".totals .count", 0).wantCount(".agents-own", 1)
	net.wantText(".diff .added", "<b>price</b>", "applyCoupon").wantCount(".diff b", 0)
	wantEqual(t, "the link to the edits", net.href(".edits > header a"), "/s/shop/changes#file-1")
	s.get("/s/shop/diff?file=src/cart.js", into("p")...).wantCount("h1", 0).wantCount(".diff .added", 6)
	s.fetch(http.MethodGet, "/s/shop/diff?file=/etc/passwd", nil).wantStatus(http.StatusNotFound)
	changedSite(t).get("/s/shop/changes?net=1").wantText(".totals", "2 files changed", "+7")
}

func TestCommitsAndTestsShowBesideTheirWork(t *testing.T) {
	s := newSite(t)
	changestest.Save(t, s.home, changestest.Claude, changestest.Session{ID: "shop", Cwd: "/w/shop", Turns: []changestest.Turn{
		{Prompt: "Add a cart", Edits: []changestest.Edit{{Path: cartFile, After: cartCoupon}}, Commit: "9f3c2ab"},
	}})
	tested := agentstest.Conversation{ID: "11111111-1111-4111-8111-111111111111", Turns: []agentstest.Turn{
		{At: agentstest.Start, Prompt: "Test", Command: "pytest | tail", Output: "2 failed, 41 passed in 0.5s"},
	}}
	agentstest.Named(t, "claude").Write(t, s.home, tested)
	s.refresh()
	blamed := s.get("/files?path=cart.js&line=cart.discount+%3D+lookUpCoupon(cart)%3B").wantText("#blame .to-commit", "9f3c2ab")
	s.get(blamed.href("#blame .to-commit")).wantText(".target summary .achieved", "commit 9f3c2ab")
	s.get("/s/"+tested.ID+"/1?at=2").wantText(".failed summary em", "2 tests failed")
}
