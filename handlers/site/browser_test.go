package site

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const noBrowser = "The browser tests need Chromium or Chrome: install it (for example `apt install chromium`), or set TURNLOG_BROWSER to its path."

var (
	stopBrowser = func() {}
	// sharedBrowser starts the one browser of all tests. It is nil if there is none.
	sharedBrowser = sync.OnceValues(func() (context.Context, error) {
		path := findBrowser()
		if path == "" {
			return nil, nil
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
			chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.WSURLReadTimeout(patience),
			chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP "+otherMachine+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, _ := chromedp.NewContext(allocator)
		stopBrowser = func() {
			chromedp.Cancel(ctx)
			stopAllocator()
		}
		return ctx, chromedp.Do(ctx)
	})
)

func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	m.Run()
}

func findBrowser() string {
	if path := os.Getenv("TURNLOG_BROWSER"); path != "" {
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// tab is a browser window that is signed in to a site. Tests that use one do not
// run in parallel, since they share the focus and the clipboard.
type tab struct {
	t    *testing.T
	ctx  context.Context
	site *testSite
	// expected is a part of the console messages that do not fail the test.
	expected string
}

func newTab(t *testing.T, s *testSite, script bool) *tab {
	parent, err := sharedBrowser()
	must(t, err)
	if parent == nil && os.Getenv("CI") == "true" {
		t.Fatal(noBrowser)
	} else if parent == nil {
		t.Skip(noBrowser)
	}
	ctx, closeTab := chromedp.NewContext(parent)
	b := &tab{t: t, ctx: ctx, site: s}
	messages, complaints := chromedp.Console(ctx), make(chan []string)
	go func() {
		var all []string
		for message, err := range messages {
			if err == nil && message.Type != "info" && message.Type != "debug" {
				all = append(all, message.String())
			}
		}
		complaints <- all
	}()
	t.Cleanup(func() {
		closeTab()
		for _, message := range <-complaints {
			if b.expected == "" || !strings.Contains(message, b.expected) {
				t.Errorf("the console says: %s", message)
			}
		}
	})

	_, err = chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !script})
	must(t, err)
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(t, err)
	signIn, err := s.keys.NewLink(s.url)
	must(t, err)
	b.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(signIn))
	b.wait(`has("#sidebar")`)
	return b
}

func (b *tab) allow(permission string) {
	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: permission}, Setting: browser.PermissionSettingGranted, Origin: b.site.url,
	})
	must(b.t, err)
}

func (b *tab) beforeEachPage(script string) {
	_, err := chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	must(b.t, err)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site.url + path))
}

// pageHelpers are in scope for the expressions of eval and wait.
const pageHelpers = `
	const $ = (selector) => document.querySelector(selector);
	const has = (selector, text = "") => [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text));
	const focused = (selector) => document.activeElement.matches(selector);
	const topOf = (selector) => Math.round($(selector).getBoundingClientRect().top);
	const staysAt = (selector, top) => Math.abs(topOf(selector) - top) <= 2;
	const inSight = (selector) => $(selector).checkVisibility() && topOf(selector) >= 0 && topOf(selector) < innerHeight - 20;
	const loadsTurns = () => window.htmx && [...document.querySelectorAll(".edge > a[hx-get]")].some((link) => {
		const {top, bottom} = link.getBoundingClientRect();
		return bottom > -1200 && top < innerHeight + 1200;
	});
	const address = location.pathname + location.search;`

func evaluate[T any](b *tab, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T]("{"+pageHelpers+expression+"}"))
}

func (b *tab) eval(format string, args ...any) string {
	b.t.Helper()
	result, err := evaluate[string](b, "String("+fmt.Sprintf(format, args...)+")")
	must(b.t, err)
	return result
}

// wait polls from outside the page, which may have no script or be on its way to another.
// It also waits for htmx's requests to end. A condition can hold early, as of the results
// for half a word, and the next step would then act on elements that are about to be replaced.
func (b *tab) wait(format string, args ...any) {
	b.t.Helper()
	b.poll(`document.readyState === "complete" && Boolean(` + fmt.Sprintf(format, args...) + `) && !has(".htmx-request")`)
}

// poll is wait for a condition that holds while a request is under way.
func (b *tab) poll(condition string) {
	b.t.Helper()
	deadline := time.After(patience)
	for ticks := time.Tick(20 * time.Millisecond); ; {
		holds, err := evaluate[bool](b, condition)
		if holds {
			return
		}
		select {
		case <-ticks:
		case <-deadline:
			b.t.Fatalf("it never came true: %s (error: %v)\n%s", condition, err,
				b.eval(`[address, "scrolled " + scrollY, "focus " + document.activeElement.cloneNode().outerHTML]`))
		}
	}
}

// click presses an element with the mouse, where it is on the screen.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.wait(`$(%q)?.checkVisibility()`, selector)
	// Turns that are about to load would move the element between measuring and clicking.
	b.wait(`(inSight(%[1]q) || $(%[1]q).scrollIntoView({block: "center"}), !loadsTurns())`, selector)
	point, err := evaluate[[2]float64](b, fmt.Sprintf(`
		const box = $(%[1]q).getBoundingClientRect();
		[box.left + Math.min(box.width / 2, 40), box.top + Math.min(box.height / 2, 10)]`, selector))
	must(b.t, err)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, point[0], point[1]), chromedp.MouseClickXY(point[0], point[1]))
}

// press types as a keyboard does. chromedp's own KeyEvent enters a key's
// character even if the page has cancelled the key.
func (b *tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(events) == 3 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event)
			must(b.t, err)
		}
	}
}

func (b *tab) back() { b.eval(`history.back()`) }

func (b *tab) waitForClipboard(text string) {
	b.t.Helper()
	b.allow("clipboard-read")
	b.wait(`(navigator.clipboard.readText().then((text) => window.clipboard = text), window.clipboard?.includes(%q))`, text)
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes several seconds")
	}
}

func withAndWithoutScript(t *testing.T, s *testSite, test func(b *tab, script bool)) {
	t.Run("script", func(t *testing.T) { test(newTab(t, s, true), true) })
	t.Run("no script", func(t *testing.T) { test(newTab(t, s, false), false) })
}
