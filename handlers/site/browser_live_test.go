package site

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserFollowsARunningSession(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 9).prompt("Ship it").run("make", "all built").call("Bash", object{"command": "make deploy"}).save()
	s.lib.Follow()
	b := newTab(t, s, true)
	b.open(tr.url + "?end=1")
	b.wait(`inSight("#t10-4") && document.title.startsWith("(1) ")`)

	// At the end, the page follows, and what was opened stays so.
	b.click("#t10-2 summary")
	b.click("#t10-4 summary")
	b.eval(`scrollTo(0, 1e7)`)
	tr.outputOf(tr.calls, "deployed").reply("Shipped").turns(11, 14).write()
	b.wait(`inSight("#t14-5") && has("#t10-2 > [open]") && has("#t10-4 > [open]", "deployed") && !has("#t10-4", "no result")`)
	b.wait(`document.title.startsWith("Question 1") && has("#session-head", "14 turns")`)

	// Elsewhere it stays put, with the selection, and offers what is new.
	b.eval(`($("#t14-1").scrollIntoView(), scrollBy(0, -700), getSelection().selectAllChildren($("#t14-1 .text")))`)
	place := b.eval(`topOf("#t14-1")`)
	tr.reply("One more thing").turns(15, 18).write()
	b.wait(`has("#t18-5") && inSight("#new-turns")`)
	wantEqual(t, "the place and the selection", b.eval(`[topOf("#t14-1"), getSelection().toString().trim()]`), place+",Question 14")
	b.click("#new-turns")
	b.wait(`inSight("#t18-5") && $("#new-turns").hidden && has("#t10-2 > [open]")`)

	// A burst of more than one window is followed to its end too.
	b.eval(`getSelection().removeAllRanges()`)
	tr.turns(19, 70).write()
	b.wait(`inSight("#t70-5")`)
}

func TestBrowserCatchesUpAfterARestartAndARebuild(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 10).save()
	b := newTab(t, s, true)
	b.open(tr.url + "/3?at=3&thoughts=0")
	b.wait(`has("#t1") && has("#t10") && inSight("#t3-3")`)
	place := b.eval(`topOf("#t3-3")`)

	restarted := make(chan struct{})
	s.intercept.Store(new(func(*http.Request) { <-restarted }))
	s.stop()
	s.open()
	tr.turns(11, 11).save()
	close(restarted)
	b.wait(`has("#t11-5") && !has(".thought") && has("#t3-3 > [open]") && staysAt("#t3-3", %s)`, place)

	seen := b.eval(`$("#turns").dataset.seen`)
	_, err := s.lib.Refresh(t.Context(), true)
	must(t, err)
	b.wait(`$("#turns").dataset.seen !== %q && staysAt("#t3-3", %s)`, seen, place)
}

func TestBrowserShowsNewSessionsAndNotifies(t *testing.T) {
	s := newSite(t)
	b := newTab(t, s, true)
	b.wait(`has("#status progress")`)
	first := s.transcript(1).prompt("the first one").save()
	b.wait(`has(".sessions", "the first one") && has("#tree", "the first one") && !has("#status progress")`)

	b.allow("notifications")
	b.press("i")
	b.click("#notify")
	b.wait(`has("#notify[aria-pressed=true]")`)
	b.eval(`window.Notification = class extends Notification { constructor(title, options) { super(title, options); window.notified = title } }`)
	first.call("AskUserQuestion", object{"questions": []object{{"question": "Which database?"}}}).save()
	b.wait(`has(".wait", "Which database?") && document.title.startsWith("(1) Inbox") && window.notified === "Question waiting: the first one"`)

	// A tab out of sight still keeps its count.
	b.eval(`(Object.defineProperty(document, "hidden", {value: true}), document.dispatchEvent(new Event("visibilitychange")))`)
	first.outputOf(1, "SQLite").save()
	b.wait(`document.title.startsWith("Inbox") && has(".wait")`)

	b.expected = "404"
	late := s.transcript(2).prompt("a late arrival")
	b.do(chromedp.Navigate(s.url + late.url))
	late.save()
	b.wait(`has("h1", "a late arrival")`)
}

func TestBrowserResultsFollowNewTranscripts(t *testing.T) {
	s := newSite(t)
	s.transcript(1).prompt("something else").save()
	b := newTab(t, s, true)
	b.press("/kumquat")
	b.wait(`has("#search-again[data-address$=kumquat]") && has("#results", "No hits")`)
	s.transcript(2).prompt("a kumquat").save()
	b.wait(`has(".found", "1 turn") && focused("#q")`)

	b.press(kb.ArrowDown)
	hit := b.eval(`document.activeElement.id`)
	s.transcript(3).prompt("more fruit").run("ls", "kumquat.txt").save()
	b.wait(`has(".found", "2 turns") && focused(".hit") && document.activeElement.id === %q`, hit)
}
