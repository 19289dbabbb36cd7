package site

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"turnlog/search/changes/changestest"
	"turnlog/views"
)

const (
	cartTotal  = "function total(items) {\n  return sum(items, \"<b>price</b>\");\n}\n"
	cartCoupon = "function applyCoupon(cart) {\n  cart.discount = lookUpCoupon(cart);\n}\n"
	cartFile   = "/w/shop/src/cart.js"
)

// changedSite has a session, "shop", that edits a cart with a sub-agent's help.
func changedSite(t *testing.T, more ...changestest.Edit) *testSite {
	s := newSite(t)
	adds := changestest.Edit{Path: cartFile, Before: cartTotal, After: cartTotal + cartCoupon}
	fails := adds
	fails.Failed = true
	changestest.Save(t, s.home, changestest.Claude,
		changestest.Session{ID: "shop", Cwd: "/w/shop", Turns: []changestest.Turn{
			{Minute: 1, Prompt: "Add a <i>cart</i>", Edits: append(more, changestest.Edit{Path: cartFile, After: cartTotal})},
			{Minute: 2, Prompt: "Try coupons", Edits: []changestest.Edit{fails}, Rewound: true},
			{Minute: 3, Prompt: "Delegate it"},
		}},
		changestest.Session{ID: "agent-coupons", Parent: "shop", Cwd: "/w/shop", Turns: []changestest.Turn{
			{Minute: 4, Prompt: "Support coupons", Edits: []changestest.Edit{adds, {Path: "/w/shop/src/coupon.js", After: "x\n"}}},
		}})
	s.refresh()
	return s
}

func TestChangesPage(t *testing.T) {
	s := changedSite(t)
	session := s.get("/s/shop").wantText(".changed", "2 files", "+7")
	p := s.get(session.href("#to-changes"))
	p.wantText(".totals", "2 files changed", "+7", "1 marked edit not counted").wantText(".caveat", "shell commands")
	p.wantText(".edits > header > *", "src/cart.js created +6", "src/coupon.js created +1")
	p.wantText(".prompt", "Add a <i>cart</i>").wantText(".uncounted em", "failed rewound").wantCount(".by-sub-agent", 2).wantCount(".diff", 0)
	wantList(t, "turns", p.attrs(".to-turn", "href"), "/s/shop/1?at=2", "/s/shop/2?at=2", "/s/agent-coupons/1?at=2", "/s/agent-coupons/1?at=4")

	s.get(p.href(".change .cut a")).wantText(".diff .added", "<b>price</b>").wantCount(".diff b", 0)
	s.get(p.href("#all-diffs")).wantCount(".change:not(.net) details[open] .diff", 4).wantCount(".net details[open] .diff", 1)
	s.fetch(http.MethodGet, "/s/shop/diff?turn=1&seq=2&edit=2", nil).wantStatus(http.StatusNotFound)
	s.fetch(http.MethodGet, "/s/nobody/changes", nil).wantStatus(http.StatusNotFound)
}

func TestLongListsAndDiffsArePaged(t *testing.T) {
	long := strings.Repeat("é<", 40_000) + "\n" + strings.Repeat("line\n", 2000)
	edits := []changestest.Edit{{Path: "/w/shop/a.txt", After: long}}
	for i := range views.FilesPerPage + 10 {
		edits = append(edits, changestest.Edit{Path: fmt.Sprint("/w/shop/b", i), After: "x\n"}, changestest.Edit{Path: "/w/shop/hot", Before: "x\n", After: "y\n"})
	}
	s := changedSite(t, edits...)
	// collect follows a link to the end, and returns what the pages hold.
	collect := func(address, next, selector string) (all []string) {
		for address != "" {
			p := s.get(address)
			if len(p.body) > 300_000 {
				t.Errorf("%s has %d bytes", address, len(p.body))
			}
			for _, element := range p.Find(selector).EachIter() {
				all = append(all, element.Text())
			}
			address = p.href(next)
		}
		return all
	}
	wantEqual(t, "edits", len(collect("/s/shop/changes?diffs=1", "[rel=next]", ".change:not(.net) .diff")), len(edits)+4)
	wantEqual(t, "files", len(collect("/files", "[rel=next]", "main .entry")), views.FilesPerPage+14)
	wantEqual(t, "history", len(collect("/files?path=hot", "[rel=next]", ".change")), views.FilesPerPage+10)
	pieces := collect("/s/shop/diff?turn=1&seq=2&edit=1", ".cut a", ".diff .added")
	if strings.NewReplacer("+", "", "…", "").Replace(strings.Join(pieces, "")) != long {
		t.Error("the pieces of the diff do not add up to the file")
	}
	s.get("/s/shop/changes?page=99").wantText(".edits > header", "src/cart.js")
}

func TestFilesAndPastedLines(t *testing.T) {
	s := changedSite(t)
	list := s.get("/files?path=src+.JS").wantText("main .entry .title", "src/coupon.js src/cart.js")
	s.get(list.attrs("main .entry", "href")[1]).wantText("h1", "src/cart.js").wantText("#history .prompt", "Support coupons Try coupons Add a")
	s.get("/files?path=basket").wantText("main .note", "No changed file")

	paste := func(text string) string { return "/files?path=cart.js&line=" + url.QueryEscape(text) }
	p := s.get(paste("return sum(items, \"<b>price</b>\");\r\nmine();\r\n")).wantCount("#blame b", 0)
	p.wantText("#blame .prompt", "Add a <i>cart</i>").wantText(".passage:last-child > *", "mine(); Not attributed")
	wantList(t, "turns", p.attrs("#blame .to-turn", "href"), "/s/shop/1?at=2")
	s.fetch(http.MethodGet, paste(strings.Repeat("x", views.MaxPastedBytes+1)), nil).wantStatus(http.StatusBadRequest)

	changestest.Save(t, s.home, changestest.Codex, changestest.Session{ID: "later", Cwd: "/w/shop", Turns: []changestest.Turn{
		{Minute: 9, Prompt: "Add a basket", Edits: []changestest.Edit{{Path: "basket.js", After: "x\n"}}},
	}})
	s.refresh()
	s.get("/files?path=basket").wantText("main .entry", "basket.js")
}

func TestBrowserFromChangesToAnAuthor(t *testing.T) {
	s := changedSite(t, changestest.Edit{Path: "/w/shop/z.txt", After: strings.Repeat("line\n", 1000) + "the end\n"})
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.open("/s/shop")
		b.click("#to-changes")
		b.wait(`has("h1", "Changes") && !has(".diff")`)
		b.click(".edits:last-of-type summary")
		if !script {
			b.click("[open] .cut a")
		}
		b.wait(`has(".diff", "line") && !has(".diff", "the end")`)
		b.click(".text + .cut a")
		b.wait(`has(".diff", "the end") && address.endsWith("/changes") == %[1]v && focused("[open] > summary") == %[1]v`, script)

		b.open("/files")
		b.click("#find-path")
		b.press("cart.js\r")
		b.click("#pasted")
		b.press("cart.discount = lookUpCoupon(cart);")
		b.click(".ask button")
		b.wait(`has("#blame .prompt", "Support coupons") && address.includes("line=cart.discount")`)
		b.click("#blame .to-turn")
		b.wait(`address == "/s/agent-coupons/1?at=2" && has("#t1-2 .diff", "applyCoupon")`)
	})
}
