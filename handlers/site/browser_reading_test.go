package site

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserFindsReadsCopiesAndLinks(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 30).prompt("Render the notes").think("A library would do").
		run("npm install", strings.Repeat("fetching\n", 5_000)+"added react-markdown\n").reply("It **works** now").turns(32, 60).save()
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.click("#q")
		b.press("react-markdown")
		if !script {
			b.press(kb.Enter)
		}
		b.wait(`has(".hit mark", "react-markdown")`)
		b.click(".hit")
		b.wait(`inSight("#t31-4 mark.current") && has("#results .hit") && document.title.startsWith("Question 1")`)

		for _, flip := range []struct{ toggle, outcome string }{
			{"thoughts", `!has(".thought")`},
			{"tools", `!has(".tool_call:not(.target)") && inSight("mark.current")`},
			{"meta", `address.includes("thoughts=0&tools=0&meta=1")`},
			{"full", `has("#toggle-full[aria-checked=true]") && !has(".target .cut")`},
		} {
			b.click("#toggle-" + flip.toggle)
			b.wait(`has("#toggle-%s[aria-checked=%v]") && %s`, flip.toggle, flip.toggle == "meta" || flip.toggle == "full", flip.outcome)
		}

		link := b.eval(`$("#t31 h2 a").getAttribute("href")`)
		b.click("#t31-5 [href$='as=md']")
		if script {
			b.waitForClipboard("It **works** now")
			b.click("#t31 > header [data-copy]")
			b.waitForClipboard(s.url + link)
			b.click("#to-start")
			b.wait(`has("#t1") && scrollY === 0`)
			b.click(".exports [data-copy]")
			b.waitForClipboard("<CONVERSATION-" + tr.id)
		} else {
			b.wait(`document.body.textContent === "It **works** now"`)
		}

		fresh := newTab(b.t, s, script)
		fresh.open(link)
		fresh.wait(`inSight("#t31-1") && !has(".thought")`)
	})
}

func TestBrowserLandsInsideALongTurn(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr, _ := longSession(s)
	withAndWithoutScript(t, s, func(b *tab, _ bool) {
		for _, width := range []int64{1440, 390} {
			b.do(chromedp.EmulateViewport(width, 800))
			b.open(tr.url + "/31?at=601")
			b.wait(`inSight("#t31-601") && document.documentElement.scrollWidth <= innerWidth`)
			b.open(tr.url + "/70?at=5")
			b.wait(`inSight("#t70-5")`)
		}
	})
}

func TestBrowserLoadsTurnsByScrollingWithoutAJump(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	tr, rows := longSession(s)
	b := newTab(t, s, true)
	b.open(tr.url + "/32")
	b.wait(`has("#t31-1000") && staysAt("#t32", 56)`)

	b.wait(`(scrollTo(0, 0), !has("#earlier a"))`)
	b.wait(`(scrollTo(0, 1e7), !has("#later a"))`)
	wantList(t, "the rows", strings.Split(b.eval(`[...document.querySelectorAll(".item")].map((item) => item.id)`), ","), rows...)
	wantEqual(t, "the cards", b.eval(`document.querySelectorAll(".turn").length`), "70")

	// The reader's place outlasts a toggle, and leaving and coming back.
	b.eval(`$("#t10-1").scrollIntoView()`)
	place := b.eval(`topOf("#t10-1")`)
	b.click("#toggle-thoughts")
	b.wait(`!has(".thought") && staysAt("#t10-1", %s) && focused("#toggle-thoughts")`, place)
	b.wait(`(scrollTo(0, 1e7), has("#t31-600"))`)
	b.eval(`$("#t31-600").scrollIntoView()`)
	place = b.eval(`topOf("#t31-600")`)
	b.click(".top [data-key=i]")
	b.wait(`has("main.inbox") && address === "/inbox?thoughts=0"`)
	b.back()
	b.wait(`staysAt("#t31-600", %s)`, place)

	b.click("#t31-600 summary")
	b.click("#t31-600 .cut a")
	b.wait(`has("#t31-600 > [open]") && !has("#t31-600 .cut") && focused("#t31-600") && staysAt("#t31-600", %s)`, place)
}

func TestBrowserOpensBranchesAndSettings(t *testing.T) {
	s := demoSite(t)
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.click(`[data-date="2026-03"] > summary`)
		if !script {
			b.click("#branch-2026-03 a")
			b.wait(`has("h1", "March 2026")`)
		}
		b.click("#branch-2026-03 summary")
		if !script {
			b.click("#branch-2026-03 ul a")
		}
		b.click("#branch-2026-03 .entry")
		b.wait(`has("#branch-2026-03 [aria-current]") && has("#turns")`)

		b.expected = "400"
		b.click(".top [href='/settings']")
		b.click("#roots")
		b.press("nowhere")
		b.click("#save")
		b.wait(`has("#settings [role=alert]", "whole path") && has("dialog[open]") === %v`, script)
		b.click("#reindex")
		b.wait(`has("#settings [role=status]", "Looking for changes") && inSight("#settings [role=status]")`)
	})
}

func TestBrowserOpensTheDownloadsWithinTheWindow(t *testing.T) {
	s := demoSite(t)
	withAndWithoutScript(t, s, func(b *tab, _ bool) {
		for _, width := range []int64{1440, 390} {
			b.do(chromedp.EmulateViewport(width, 800))
			b.open(rain)
			b.click("#downloads-button")
			b.wait(`inSight("#downloads") && $("#downloads").getBoundingClientRect().left >= 0 && $("#downloads").getBoundingClientRect().right <= innerWidth`)
			b.press(kb.Tab)
			b.wait(`focused("#downloads a")`)
			b.press(kb.Escape)
			b.wait(`!inSight("#downloads") && focused("#downloads-button")`)
		}
	})
}
