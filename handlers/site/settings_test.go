package site

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (s *testSite) folder(name string) string {
	dir := filepath.Join(s.home, name)
	must(s.t, os.MkdirAll(dir, 0o700))
	return dir
}

func TestSettingsMarkEachMistakeAtItsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a, b, c := s.folder("a"), s.folder("b"), s.folder("c")
	form := url.Values{
		"sessionsRoot": {"nowhere"},
		"roots":        {a, a + "/", b, c, filepath.Join(s.home, "absent"), s.folder(".claude/projects"), ""},
		"names":        {"one", "two", "no spaces", "one", "", "mine", "pathless"},
	}
	refused := s.fetch(http.MethodPost, "/settings", form).wantStatus(http.StatusBadRequest).wantText("#settings-note", "Not saved")
	for id, text := range map[string]string{
		"sessions-root": "whole path", "name-0": "another root has it", "root-1": "listed above", "name-2": "start with a letter",
		"name-3": "another root has it", "root-4": "no such folder", "root-5": "looks in this folder already", "root-6": "clear its name",
	} {
		refused.wantText("[aria-errormessage="+id+"-mistake] ~ #"+id+"-mistake", text)
	}
	refused.wantCount(".mistake", 8).wantCount("[autofocus]", 1).wantCount("#sessions-root[autofocus][value=nowhere]", 1)
	wantList(t, "the paths", refused.attrs("[name=roots]", "value"), append(form["roots"], "")...)
	wantList(t, "the names", refused.attrs("[name=names]", "value"), append(form["names"], "")...)

	// A mistake that only the form can have also keeps the rest from being saved.
	s.fetch(http.MethodPost, "/settings", url.Values{"roots": {a, a}}).wantStatus(http.StatusBadRequest).wantCount(".mistake", 1)
	wantList(t, "the saved paths", s.get("/settings").attrs("[name=roots]", "value"), "")
}

func TestSettingsTakePathsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a, b := s.folder("a"), s.folder("my b")
	saved := s.fetch(http.MethodPost, "/settings", url.Values{"roots": {"~/a", ` "` + b + `" `}, "names": {"First", ""}}).wantStatus(http.StatusOK)
	wantList(t, "the paths", saved.attrs("[name=roots]", "value"), a, b, "")
	wantList(t, "the names", saved.attrs("[name=names]", "value"), "first", "my-b", "")

	removed := s.fetch(http.MethodPost, "/settings", url.Values{"roots": {"", b, ""}, "names": {"first", "my-b", ""}}).wantStatus(http.StatusOK)
	wantList(t, "the paths", removed.attrs("[name=roots]", "value"), b, "")
}

func TestBrowserSettingsLoseNothingThatIsTyped(t *testing.T) {
	s := newSite(t)
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.expected = "400"
		b.do(chromedp.EmulateViewport(390, 600))
		b.click(".top [href='/settings']")
		b.click("#roots")
		b.press("half" + kb.Tab + "typed")
		const isKept = `has("[name=roots][value=half]") && has("[name=names][value=typed]")`
		for _, c := range []struct{ button, answer string }{{"#keep", "Keeping is"}, {"#rebuild", "Rebuilding"}, {"#reindex", "Looking for"}} {
			b.eval(`$(%q).scrollIntoView({block: "center"})`, c.button) // at the edge of the window, the dialog would clip it
			b.click(c.button)
			b.wait(`has("#settings-note", %q) && inSight("#settings-note") && inSight(%q) && %s`, c.answer, c.button, isKept)
		}
		b.click("[value=half]")
		b.press(kb.Enter)
		b.wait(`has(".mistake", "whole path") && inSight(".mistake") && focused("[value=half]") && has("dialog[open]") === %v && %s`, script, isKept)
	})
}
