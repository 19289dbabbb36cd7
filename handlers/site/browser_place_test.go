package site

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// workedSession has turns of several screens each. Turn n has a prompt at seq 1, then in each of
// 12 steps k a thought at 2+4k, a remark at 3+4k and a call at 4+4k, and a closing reply at 50.
func workedSession(s *testSite) *sessionFile {
	tr := s.transcript(1)
	for turn := 1; turn <= 12; turn++ {
		tr.prompt(fmt.Sprint("Question ", turn))
		for step := range 12 {
			tr.think(strings.Repeat("Weighing it up. ", 20)).reply(fmt.Sprint("On to step ", step)).
				run(fmt.Sprint("make step", step), strings.Repeat("compiling a package\n", 5+step/11*200))
		}
		tr.reply(fmt.Sprint("Answer ", turn))
	}
	return tr.save()
}

// scrollTo loads turns until the page has an element, and puts that at a height in the window.
func (b *tab) scrollTo(selector string, top int) {
	b.t.Helper()
	b.wait(`has(%q) || (scrollTo(0, 1e7), false)`, selector)
	b.wait(`(scrollBy(0, topOf(%q) - %d), staysAt(%[1]q, %[2]d) && !loadsTurns())`, selector, top)
}

// wantPlace waits until the page has settled with an element at a height.
func (b *tab) wantPlace(selector, top, condition string) {
	b.t.Helper()
	b.wait(`%s && !loadsTurns() && staysAt(%q, %s)`, condition, selector, top)
}

func (b *tab) toggleNames() []string {
	return strings.Split(b.eval(`[...document.querySelectorAll("#toolbar .toggles a")].map((link) => link.id.slice("toggle-".length))`), ",")
}

func (b *tab) reload() {
	b.t.Helper()
	b.eval(`(window.isOld = true, location.reload())`)
	b.wait(`!window.isOld`)
}

func TestBrowserKeepsThePlaceAndTheOpenCalls(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr := workedSession(s)
	const bothOpen = `has("#t7-20 > [open]") && has("#t7-24 > [open]") && !has("#t7-28 > [open]")`
	for _, width := range []int64{1440, 390} {
		b := newTab(t, s, true)
		b.do(chromedp.EmulateViewport(width, 900))
		b.open(tr.url)
		b.scrollTo("#t7-20", 250)
		b.click("#t7-20 summary")
		b.click("#t7-24 summary")
		top := b.eval(`topOf("#t7-24")`)

		for _, name := range b.toggleNames() {
			was := b.eval(`$("#toggle-%s").ariaChecked`, name)
			b.click("#toggle-" + name)
			flipped := fmt.Sprintf(`$("#toggle-%s").ariaChecked !== %q`, name, was)
			switch name {
			case "tools":
				b.wait(`%s && !has(".tool_call") && inSight("#t7-23") && !loadsTurns()`, flipped)
			case "reading":
				b.wait(`%s && !has("#t7-23") && inSight("#t7-50") && !loadsTurns()`, flipped)
			default:
				b.wantPlace("#t7-24", top, flipped+` && has("#t7-24 > [open]")`)
			}
			b.click("#toggle-" + name)
			b.wantPlace("#t7-24", top, "!("+flipped+") && "+bothOpen)
		}

		b.click("#toggle-thoughts")
		b.wantPlace("#t7-24", top, `!has(".thought")`)
		b.back()
		b.wantPlace("#t7-24", top, `has(".thought") && `+bothOpen)
		b.eval(`history.forward()`)
		b.wantPlace("#t7-24", top, `!has(".thought") && `+bothOpen)
		b.reload()
		b.wantPlace("#t7-24", top, `!has(".thought") && `+bothOpen)
	}
}

func TestBrowserReturnsToTheMiddleOfALongOutput(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr := workedSession(s)
	b := newTab(t, s, true)
	b.open("/inbox")
	b.click("#tree .entry")
	b.wait(`address === %q`, tr.url)
	b.scrollTo("#t9-48", 300)
	b.click("#t9-48 summary")
	b.click("#t9-48 .cut a")
	const whole = `has("#t9-48 > [open]") && !has("#t9-48 .cut")`
	b.wait(whole)

	// Leaving in the very moment of scrolling.
	b.eval(`(scrollBy(0, topOf("#t9-48") + 2000), history.back())`)
	b.wait(`has("main.inbox")`)
	b.eval(`history.forward()`)
	b.wantPlace("#t9-48", "-2000", whole)
	b.reload()
	b.wantPlace("#t9-48", "-2000", whole+fmt.Sprintf(` && address === %q`, tr.url))
	b.press("t")
	b.wantPlace("#t9-48", "-2000", whole+` && !has(".thought")`)
}

func TestBrowserKeepsThePlaceAtEitherEnd(t *testing.T) {
	s := newSite(t)
	tr := workedSession(s)
	b := newTab(t, s, true)
	b.open(tr.url + "?end=1")
	b.wait(`inSight("#t12-50") && !loadsTurns()`)
	b.click("#t12-35")
	top := b.eval(`topOf("#t12-35")`)
	b.press("t")
	b.wantPlace("#t12-35", top, `!has(".thought")`)

	// The address names turn 6, and the reader has gone up to the heading.
	b.open(tr.url + "/6")
	b.wait(`(scrollTo(0, 0), !has("#earlier a") && inSight("h1"))`)
	b.press("t")
	b.wait(`!has(".thought") && inSight("h1") && inSight("#t1-1") && address === %q`, tr.url+"?thoughts=0")
}

func TestBrowserTogglesReturnToTheTurnWithNoScript(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr := s.transcript(1).turns(1, 18).save()
	b := newTab(t, s, false)
	for _, width := range []int64{1440, 1000, 390} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.open(tr.url)
		names := b.toggleNames()
		for _, name := range []string{names[0], names[len(names)-1]} {
			b.open(tr.url)
			b.eval(`scrollBy(0, topOf("#t7-2") - $("#toolbar").offsetHeight)`)
			b.click("#toggle-" + name)
			b.wait(`address.startsWith(%q) && inSight("#t7-1")`, tr.url+"/7?"+name+"=")
		}
	}
}

func TestBrowserShowsThatATurnIsGone(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr := workedSession(s)
	withAndWithoutScript(t, s, func(b *tab, _ bool) {
		b.expected = "404"
		for _, width := range []int64{1440, 390} {
			b.do(chromedp.EmulateViewport(width, 700))
			for _, c := range []struct{ link, shown string }{{"/99", "#t12-50"}, {"/3?t=0badc0de", "#t12-50"}, {"/6?at=900", "#t6-1"}} {
				b.open(tr.url + c.link)
				b.wait(`!loadsTurns() && inSight("#gone") && inSight(%q)`, c.shown)
			}
		}
	})
}

func TestBrowserLabelsSaySomethingOnAPhone(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).prompt("Look around").
		call("Read", object{"file_path": "/home/dev/shop/internal/checkout/strategy/manual_commit_hooks.go"}).outputOf(1, "package strategy").
		call("mcp__issue-tracker__create_issue_comment", object{"title": "The cart forgets its items"}).outputOf(2, "done").
		run("go test ./internal/checkout/...", goFailed).save()
	b := newTab(t, s, true)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(tr.url)
	cut := b.eval(`[...document.querySelectorAll(".item summary > *, .toggles a")].filter((e) => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2).map((e) => e.textContent)`)
	wantEqual(t, "what is cut", cut, "")
	wantEqual(t, "whether the page fits", b.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
}
