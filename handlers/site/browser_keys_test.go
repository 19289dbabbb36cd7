package site

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"turnlog/parse"
)

func TestBrowserByKeyboardAlone(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).prompt("a plum and a plum").turns(4, 50).prompt("last").run("ls", "plum.txt").save()
	older := s.transcript(2)
	older.clock = older.clock.AddDate(0, 0, -1)
	older.prompt("something else").run("ls", "one plum").save()
	b := newTab(t, s, true)

	b.press("/plum")
	b.wait(`has(".found", "3 turns") && $("#q").value === "plum" && focused("#q")`)
	b.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowUp + kb.Enter)
	for _, step := range []struct{ keys, outcome string }{
		{"", `focused("#t3-1") && has("#steps", "1 of 3") && has(".hit[aria-current]")`},
		{"n", `has("#t3-1 mark + mark.current") && has("#steps", "2 of 3")`},
		{"n", `inSight("#t51-3 mark.current") && has("#steps", "3 of 3")`},
		{"N", `inSight("#t3-1 mark + mark.current")`},
		{"jj", `focused("#t4-2")`},
		{"j" + kb.Enter, `focused("#t4-3") && has("#t4-3 > [open]")`},
		{"k", `focused("#t4-2")`},
		{"JJ", `focused("#t6") && topOf("#t6") < 100`},
		{"K", `focused("#t5")`},
		{"t", `!has(".thought") && inSight("#t5")`},
		{"o", `!has(".tool_call")`},
		{"l", `has("dialog[open]") && document.activeElement.textContent.includes("Question 5")`},
		{kb.Tab + kb.Enter, `!has("dialog[open]") && focused("#t6")`},
		{"?", `has("dialog[open] .keys")`},
		{kb.Escape, `!has("dialog[open]")`},
		{"G", `inSight("#t51")`},
		{"]", `has("h1", "something else") && address.includes("thoughts=0&tools=0")`},
		{"[", `has("h1", "Question 1")`},
		{kb.Escape, `focused(".hit[aria-current]")`},
		{kb.Escape, `focused("#q")`},
		{kb.Escape + "f" + "Answer 40" + kb.Enter, `has("#t1-5 mark.current") && focused("#find-q")`},
		{kb.Enter, `has("#steps", "2 of") && focused("#find-q")`},
		{kb.Escape, `focused(".item:has(mark.current)") && $("#find-q").value === "Answer 40"`},
		{"h", `has("main.home") && !has("#results *") && $("#q").value === ""`},
		{"j" + kb.Enter, `focused("main.session")`},
	} {
		b.press(step.keys)
		b.wait("%s", step.outcome)
	}
	b.press("y")
	b.waitForClipboard(s.url + tr.url + "/1")
	b.do(chromedp.KeyEvent("k", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.wait(`focused("#q")`)
}

func TestBrowserGoesBackToTheResults(t *testing.T) {
	s := demoSite(t)
	b := newTab(t, s, true)
	b.press("/contour")
	b.wait(`has(".hit mark", "contour")`)
	b.press(kb.ArrowDown + kb.Enter)
	b.wait(`has("main.session")`)
	b.back()
	b.wait(`address === "/search?q=contour" && $("#q").value === "contour" && focused(".hit")`)
	b.back()
	b.wait(`address === "/" && has("main.home") && !has(".hit") && document.title.includes("Sessions")`)

	b.press(`//ontou\w/`)
	b.wait(`has("#results", "Press Enter")`)
	b.press(kb.Enter)
	b.wait(`has("main.search") && has(".hit mark", "ontour") && focused("#q")`)
}

func TestBrowserShowsAPastedLine(t *testing.T) {
	s := newSite(t)
	noise := strings.Repeat("app dashboard\n", 3000)
	s.transcript(1).turns(1, 5).prompt("Build it").run("next build", noise+"Failed in /app/(dashboard)/\n"+noise).turns(7, 9).save()
	b := newTab(t, s, true)
	b.press("//app/(dashboard)/")
	b.wait(`has(".hit", "Failed in /app/(dashboard)/")`)
	b.press(kb.ArrowDown + kb.Enter)
	b.wait(`inSight("mark.current") && $("mark.current").closest(".excerpt").textContent.includes("Failed in")`)
}

func TestBrowserGoesBackToALaterPageOfResults(t *testing.T) {
	s := newSite(t)
	for n := range groupsPerPage + 1 {
		s.transcript(n).prompt("a kumquat").write()
	}
	s.refresh()
	b := newTab(t, s, true)
	b.open("/search?q=kumquat")
	b.wait(`($("#results").scrollTop = 1e6, has(".group[data-page$='page=2']"))`)
	b.click(".group:last-child .hit")
	b.wait(`has("main.session")`)
	b.back()
	b.wait(`address === "/search?q=kumquat&page=2" && focused(".hit")`)
}

func TestBrowserIgnoresALateResponse(t *testing.T) {
	s := demoSite(t)
	b := newTab(t, s, true)
	arrived, abandoned := make(chan struct{}), make(chan struct{})
	s.intercept.Store(new(func(r *http.Request) {
		if r.URL.Query().Get("q") == "rain" {
			close(arrived)
			<-r.Context().Done()
			close(abandoned)
		}
	}))
	hasHappened := func(event chan struct{}) func() bool {
		return func() bool {
			select {
			case <-event:
				return true
			default:
				return false
			}
		}
	}

	b.press("/rain")
	eventually(t, "the slow search is asked for", hasHappened(arrived))
	b.press("bow")
	eventually(t, "the slow search is abandoned", hasHappened(abandoned))
	b.wait(`has("#results", "No hits") && $("#q").value === "rainbow" && focused("#q")`)
}

func TestBrowserRenamesAndHidesByKeyboard(t *testing.T) {
	s := newSite(t)
	s.invent(parse.Session{ID: "older", Cwd: "/home/dev/bank"}, 0, "count the coins")
	s.invent(parse.Session{ID: "newer", Cwd: "/home/dev/shop"}, 1, "fill the cart")
	b := newTab(t, s, true)
	for _, step := range []struct{ keys, outcome string }{
		{"jr", `focused("dialog[open] [name=title]")`},
		{"Basket" + kb.Enter, `!has("dialog[open]") && has("#list-newer", "Basket") && !has("#list-newer .title", "fill") && focused("#list-newer")`},
		{"H", `!has("#list-newer") && has("#to-hidden") && focused("#list-older")`},
		{kb.Enter, `has("main.session h1", "coins")`},
		{"r", `focused("dialog[open] [name=title]")`},
		{"Change" + kb.Enter, `!has("dialog[open]") && has("h1", "Change") && document.title.startsWith("Change")`},
		{"H", `has("#is-hidden") && !has("#tree .entry") && has("#toast", "Hidden")`},
		{"H", `!has("#is-hidden") && has("#tree", "Change")`},
		{"h", `has("main.home")`},
	} {
		b.press(step.keys)
		b.wait("%s", step.outcome)
	}
}

func TestBrowserShowsThatAnAnswerTakesLong(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).save()
	b := newTab(t, s, true)
	b.open(tr.url)
	tr.reply("connected").save()
	b.wait(`has("#t2", "connected")`) // so that no update redraws the controls later
	answer := make(chan bool)
	defer close(answer)
	s.intercept.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/size") || strings.HasSuffix(r.URL.Path, "/export") {
			<-answer
		}
	}))
	const bar = `getComputedStyle(document.body, "::after")`
	for _, control := range []string{".exports [data-copy][href*=export]", "#copy-size"} {
		b.click(control)
		b.poll(`parseFloat(` + bar + `.scale) > 0`)
		answer <- true
		b.wait(`%s.content === "none"`, bar)
	}
}
