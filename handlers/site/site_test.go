package site

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

var everyKindOfPage = []string{
	"/", "/?agent=codex", "/search", "/search?q=rain", "/inbox", "/settings", "/help",
	tides, tides + "/2", rain + "/1?at=6&q=rain&meta=1&full=1", contours, rain + "/outline",
}

func TestEveryAddressIsAWholePageAndAPartial(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	for _, path := range everyKindOfPage {
		whole := s.get(path).wantCount("#sidebar", 1).wantCount("main", 1).wantCount("main h1:not(.text *)", 1)
		partial := s.get(path, into("main#main")...).wantCount("#sidebar", 0)
		whole.Find(".turn > noscript").Remove() // only script asks for a partial
		wantEqual(t, path+": the partial", partial.text("main"), whole.text("main"))
		s.get(path, "HX-Request", "true", "HX-Request-Type", "full").wantCount("#sidebar", 1)
		if vary := whole.header.Get("Vary"); !strings.Contains(vary, "HX-Request-Type") || !strings.Contains(vary, "HX-Target") {
			t.Errorf("%s varies on %q", path, vary)
		}
		wantEqual(t, path+": the body of HEAD", s.fetch(http.MethodHead, path, nil).wantStatus(http.StatusOK).body, "")

		// The content policy would block these.
		whole.wantCount("[style], style, script:not([src]), [onclick]", 0)
		ids := map[string]bool{}
		for _, id := range whole.attrs("[id]", "id") {
			if ids[id] {
				t.Errorf("%s repeats the id %s", path, id)
			}
			ids[id] = true
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	seen := map[string]bool{}
	starts := everyKindOfPage
	for _, session := range s.lib.Snapshot().Sessions() {
		starts = append(starts[:len(starts):len(starts)], session.URL())
	}
	for _, path := range starts {
		s.get(path).Find("a[href], link[href], script[src], img").Each(func(_ int, element *goquery.Selection) {
			link := element.AttrOr("href", element.AttrOr("src", ""))
			if strings.HasPrefix(link, "/") && !seen[link] {
				seen[link] = true
				wantEqual(t, "the status of "+link, s.fetch(http.MethodGet, link, nil).status, http.StatusOK)
			}
		})
	}
}

func TestAssetsAreKeptForGood(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	script := s.get("/").attrs("script[type=module]", "src")[0]
	header := s.get(script).header
	wantEqual(t, "the type", header.Get("Content-Type"), "text/javascript; charset=utf-8")
	wantEqual(t, "the caching", header.Get("Cache-Control"), "private, max-age=31536000, immutable")
	s.fetch(http.MethodGet, "/static/0123456789/js/main.js", nil).wantStatus(http.StatusNotFound)
	s.fetch(http.MethodGet, strings.Replace(script, "js/main.js", "static.go", 1), nil).wantStatus(http.StatusNotFound)
}

func TestProblemsSayWhatToDo(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	for _, c := range []struct {
		path   string
		status int
		says   string
	}{
		{"/nowhere", 404, "Check the address"},
		{"/no/where/at/all", 404, "Check the address"},
		{"/s/unknown", 404, "Settings lists the folders"},
		{"/0000/unknown", 404, "no such session"},
		{tides + "/first", 404, "Check the address"},
		{tides + "/-1", 404, "Check the address"},
		{tides + "/1/999", 404, "Open the session again"},
		{tides + "/1/1?as=pdf", 400, "as=text"},
		{tides + "/1/1?as=image&n=1", 404, "is gone"},
		{tides + "/export?format=pdf", 400, "md or xml"},
	} {
		s.fetch(http.MethodGet, c.path, nil).wantStatus(c.status).wantText("main", c.says).wantCount("#sidebar", 1)
	}
	s.fetch(http.MethodPost, "/inbox", nil).wantStatus(http.StatusMethodNotAllowed).wantText("main", "own links")
	s.fetch(http.MethodGet, "/settings/reindex?full=1", nil).wantStatus(http.StatusNotFound)

	piece := s.fetch(http.MethodGet, tides+"/99?from=1", nil, into("div#later")...).wantStatus(http.StatusNotFound).wantCount("main", 0)
	wantEqual(t, "the place of a piece's error", piece.header.Get("HX-Retarget"), "#toast")
}

func TestTheSiteWorksBeforeTheIndexIsBuilt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("hello").write()
	s.get("/").wantText("main", "Reading your transcripts").wantCount("#status progress", 1)
	s.get("/search?q=hello").wantText("#results", "The index is not finished")
	s.fetch(http.MethodGet, tr.url, nil).wantStatus(http.StatusServiceUnavailable).wantText("main", "not been read yet")

	s.refresh()
	s.get(tr.url).wantText("h1", "hello").wantCount("#status progress", 0)
	must(t, os.Remove(tr.path()))
	s.refresh()
	s.fetch(http.MethodGet, tr.url, nil).wantStatus(http.StatusNotFound)
	s.get("/").wantText("main", "No transcripts yet", ".codex")
}

func TestTranscriptTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `"'><img src=x onerror=alert(1)><hx-partial hx-target="#q"><b hx-get="/x">`
	s := newSite(t)
	tr := s.transcript(1)
	tr.cwd = "/home/dev/" + strings.ReplaceAll(hostile, "/", "")
	tr.prompt(hostile).think(hostile).reply(hostile).run(hostile, hostile).
		call(hostile, object{hostile: hostile}).outputOf(2, hostile).
		call("Write", object{"file_path": hostile, "content": hostile}).outputOf(3, "ok").
		call("Bash", object{"command": hostile, "description": hostile}).save()
	for _, path := range []string{"/", "/inbox", "/search?q=onerror", tr.url, tr.url + "?q=img&meta=1&full=1", tr.url + "/outline"} {
		s.get(path).wantCount(`img, [onerror], hx-partial, [hx-get="/x"]`, 0).wantText("body", "<img src=x onerror=alert(1)>")
	}
}
