package site

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"turnlog/handlers/shares"
)

const (
	apiToken   = "gh" + "p_" + "q7Zr2Lm9Xc4Vb8Nw1Ks6Td3Hy5Gf0JpAe7Ru"
	dbPassword = "Tr0ub4dor3"
)

// leaky is a session of three turns with two secrets and an image.
func leaky(s *testSite) *sessionFile {
	var picture bytes.Buffer
	must(s.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	source := object{"type": "base64", "media_type": "image/png", "data": base64.StdEncoding.EncodeToString(picture.Bytes())}
	return s.transcript(1).prompt("Opening words with "+apiToken).run("cat /home/dev/shop/.env", "DB_PASSWORD="+dbPassword).reply("Read it").
		add("user", []object{{"type": "text", "text": "Second <script>alert(1)</script>"}, {"type": "image", "source": source}}).
		think("A private doubt").run("ls /home/dev/notes", "todo.txt").reply("Log in with " + dbPassword).
		prompt("Closing words").reply("Done").save()
}

func (p *page) wantNone(pieces ...string) *page {
	p.t.Helper()
	for _, piece := range pieces {
		if strings.Contains(p.body, piece) {
			p.t.Errorf("the answer has %q", piece)
		}
	}
	return p
}

// asGuest fetches a link with no credential.
func (s *testSite) asGuest(link string) *page {
	s.t.Helper()
	response, err := http.Get(s.url + strings.TrimPrefix(link, teamURL))
	must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	p := newPage(s.t, string(body))
	p.status, p.header = response.StatusCode, response.Header
	return p
}

func (s *testSite) createFrom(preview *page) *page {
	return s.fetch(http.MethodPost, preview.attrs("#send form", "action")[0], url.Values{"expires": {"1d"}})
}

func TestExportsAreMaskedAndTheOwnersPagesAreNot(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	for _, format := range []string{"html", "md", "xml"} {
		masked := s.get(tr.url+"/export?format="+format).wantNone(apiToken, dbPassword).wantText("body", "2 values were masked", "by pattern")
		wantEqual(t, format+"'s count", masked.header.Get("Turnlog-Masked"), "2")
		s.get(tr.url+"/export?secrets=1&format="+format).wantText("body", apiToken, dbPassword).wantNone("[masked]")
		// The password is given away only in a turn and an item type that are left out.
		s.get(tr.url+"/export?turns=2&tools=0&format="+format).wantNone(dbPassword, "Opening", "Closing", "todo.txt").wantText("body", "1 value was masked")
	}
	for _, path := range []string{"", "/1/1?as=md", "/1/1?as=raw", "/export?format=json"} {
		s.get(tr.url+path).wantText("body", apiToken)
	}
	for path, status := range map[string]int{"/export?turns=9": http.StatusBadRequest, "/export?turns=3-1": 400, "/export?secrets=yes": 400, "/share/preview?secrets=1": 400, "/share/preview?turns=9": http.StatusBadRequest} {
		s.fetch(http.MethodGet, tr.url+path, nil).wantStatus(status)
	}
}

func TestTheFileNeedsNothingElse(t *testing.T) {
	s := demoSite(t)
	tr := leaky(s)
	for _, session := range s.lib.Snapshot().Sessions() {
		file := s.get(session.URL()+"/export?format=html&meta=1&images=1").wantNone("/home/dev", "url(", "@import")
		file.wantCount("script, form, link:not([href='data:,']), img:not([src^='data:image/']), a:not([href^='#'], [href^='http'], [href^='mailto:'])", 0)
		for _, anchor := range file.attrs("a[href^='#']", "href") {
			file.wantCount(anchor, 1)
		}
	}
	file := s.get(tr.url+"/export?format=html&turns=2-&thoughts=0").wantNone("private doubt", tr.id)
	wantList(t, "turns", file.attrs(".turn", "id"), "t2", "t3")
	file.wantText("h1", "Second <script>").wantText("#t2", "ls ~/notes", "Image left out").wantCount("img, details[open]", 0)
	s.get(tr.url+"/export?format=html&turns=2&images=1&full=1").wantCount("img", 1).wantCount(".item > details[open]", 1)
}

func TestAShareIsWhatWasPreviewedForEver(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	preview := s.get(tr.url + "/share/preview?turns=2&thoughts=0")
	link := s.createFrom(preview).wantStatus(http.StatusOK).text("#link")
	guest := s.asGuest(link).wantStatus(http.StatusOK)
	previewed, _ := preview.Find(".snapshot").Html()
	shown, _ := guest.Find(".snapshot").Html()
	wantEqual(t, "what the guest sees", shown, previewed)
	hidden := []string{"Opening", "Closing", "private doubt", dbPassword, tr.id, "/home/dev", s.home}
	guest.wantText("#t2", "Log in with [masked]").wantNone(hidden...).wantCount("script, #sidebar, [href^='/'], [src]", 0)
	wantEqual(t, "the referrer policy", guest.header.Get("Referrer-Policy"), "no-referrer")

	// Not even the disk has more.
	files, _ := filepath.Glob(filepath.Join(s.data, "shares", "*"))
	wantEqual(t, "the number of files", len(files), 2)
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		newPage(t, string(content)).wantNone(hidden[:4]...).wantNone(link[len(teamURL+shares.Prefix):])
	}

	s.transcript(1).prompt("Rewritten").prompt("Rewritten too").save()
	for _, query := range []string{"", "?thoughts=1&meta=1&secrets=1&turns=all&full=1&as=raw&q=Opening"} {
		wantEqual(t, "the share after a rewrite", s.asGuest(link+query).body, guest.body)
	}
	must(t, os.Remove(tr.path()))
	s.refresh()
	s.stop()
	s.open()
	wantEqual(t, "the share after a deletion and a restart", s.asGuest(link).body, guest.body)

	list := s.get("/shares").wantText(".share-list", "Second", "turn 2", "1 value masked")
	s.fetch(http.MethodPost, list.attrs(".share-list form", "action")[0], nil).wantText("main", "Revoked", "Nothing is shared")
	wantEqual(t, "a revoked link", s.asGuest(link).wantStatus(http.StatusNotFound).body, s.asGuest(shares.Prefix+"never").body)
	files, _ = filepath.Glob(filepath.Join(s.data, "shares", "*"))
	wantList(t, "the files left", files)
}

func TestNothingGoesOutThatChangedSinceThePreview(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	preview := s.get(tr.url + "/share/preview")
	tr.reply("An afterthought").save()
	again := s.createFrom(preview).wantStatus(http.StatusConflict).wantText("main", "has changed", "An afterthought")
	s.get(preview.href("#download")).wantText("#send", "has changed")
	s.fetch(http.MethodPost, tr.url+"/share/preview", nil).wantStatus(http.StatusConflict)
	s.get("/shares").wantText("main", "Nothing is shared")

	// A later turn is no change, and is not shared.
	tr.prompt("A later turn").save()
	s.get(again.href("#download")).wantText("#t3", "An afterthought").wantNone("A later turn")
	s.asGuest(s.createFrom(again).text("#link")).wantText("#t3", "An afterthought").wantNone("A later turn")
}

func TestARepeatedFormMakesOneLink(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	preview := s.get(tr.url + "/share/preview")
	links := make([]string, 4)
	var clicks sync.WaitGroup
	for i := range links {
		clicks.Go(func() { links[i] = s.createFrom(preview).text("#link") })
	}
	clicks.Wait()
	tr.reply("An afterthought").save()
	reloaded := s.createFrom(preview).wantStatus(http.StatusOK).wantNone("An afterthought").text("#link")
	wantList(t, "the links", slices.Compact(links), reloaded)
	s.get("/shares").wantCount(".share-list li", 1)

	// Another preview is another wish, and a revoked link does not come back.
	preview = s.get(tr.url + "/share/preview")
	second := s.createFrom(preview).text("#link")
	s.createFrom(s.get(tr.url + "/share/preview"))
	s.get("/shares").wantCount(".share-list li", 3)
	must(t, shares.Open(s.data).Revoke(second))
	s.asGuest(s.createFrom(preview).text("#link")).wantStatus(http.StatusOK)
	s.asGuest(second).wantStatus(http.StatusNotFound)
}

func TestBrowserMakesOneLinkOfADoubleClick(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	withAndWithoutScript(t, s, func(b *tab, _ bool) {
		before := s.get("/shares").Find(".share-list li").Length()
		b.open(tr.url + "/share/preview")
		// The first request is held up until the second arrives, as on a slow connection.
		var posts atomic.Int32
		second := make(chan struct{})
		s.intercept.Store(new(func(r *http.Request) {
			if r.Method == http.MethodPost && posts.Add(1) == 2 {
				close(second)
			} else if r.Method == http.MethodPost {
				<-second
			}
		}))
		x, _ := strconv.ParseFloat(b.eval(`String($("#create").getBoundingClientRect().x + 10)`), 64)
		y, _ := strconv.ParseFloat(b.eval(`String($("#create").getBoundingClientRect().y + 10)`), 64)
		for click := range int32(2) {
			b.do(chromedp.MouseClickXY(x, y))
			eventually(t, "the click arrives", func() bool { return posts.Load() > click })
		}
		b.wait(`has("#link", %q)`, teamURL)
		s.asGuest(b.eval(`$("#link").textContent`)).wantStatus(http.StatusOK)
		s.get("/shares").wantCount(".share-list li", before+1)
	})
}

func TestALargeShareIsPagedAndAHugeOneRefused(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 3).prompt("One long turn")
	for n := range 30 {
		tr.run(fmt.Sprint("part-", n), strings.Repeat("a line of output\n", 2000))
	}
	tr.turns(5, 6).prompt("Huge").run("dump", strings.Repeat("x", shares.MaxBytes)).save()
	s.fetch(http.MethodGet, tr.url+"/share/preview", nil).wantStatus(http.StatusRequestEntityTooLarge).wantText("main", "32 MiB")

	link := s.createFrom(s.get(tr.url + "/share/preview?turns=1-6")).text("#link")
	first := s.asGuest(link)
	var rows []string
	for p := first; ; p = s.asGuest(link + p.href("[rel=next]")).wantStatus(http.StatusOK) {
		if rows = append(rows, p.attrs(".item", "id")...); len(p.body) > 600_000 {
			t.Errorf("a page has %d bytes", len(p.body))
		}
		if p.href("[rel=next]") == "" {
			break
		}
	}
	wantList(t, "the rows of all pages", rows, s.get(tr.url+"/export?format=html&turns=1-6").attrs(".item", "id")...)
	query, anchor, _ := strings.Cut(first.href(".contents li:last-child a"), "#")
	s.asGuest(link+query).wantText("#"+anchor, "Question 6")
	s.asGuest(link+"?page=99").wantStatus(http.StatusNotFound).wantCount("a", 0)
}

func TestALocalServerOffersTheFile(t *testing.T) {
	s := newSite(t)
	s.stop()
	s.localOnly = true
	s.open()
	tr := leaky(s)
	s.get(tr.url+"/share?turns=2", into("div#dialog-body")...).wantText("#share", "Only this machine", "Preview the file", "Only turn 2")
	s.get(tr.url+"/share/preview").wantText("#send .primary", "Download as HTML").wantCount("#send details #create", 1)
}

func TestBrowserSharesATurn(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.open(tr.url)
		if script {
			b.allow("clipboard-write")
			b.click(".exports [data-copy]")
			b.wait(`has("#toast", "2 values masked")`)
			b.waitForClipboard("Log in with [masked]")
		}
		b.click("#t2 .share-turn")
		b.click("#share [name=thoughts][type=checkbox]")
		b.click("#share [name=images][type=checkbox]")
		b.click("#preview")
		b.wait(`has("#send", "1 value was masked") && !has("dialog[open]") && !has(".thought")`)
		b.click("#create")
		b.wait(`has("#link", %q)`, teamURL)
		b.open(strings.TrimPrefix(b.eval(`$("#link").textContent`), teamURL))
		b.wait(`inSight("#t2") && !has("#t1") && $("img").naturalWidth === 8 && getComputedStyle($(".turn")).borderTopStyle === "solid"`)
		b.click(".open-all input")
		b.wait(`$(".output").checkVisibility()`)
	})
}

func TestSigningOutEndsAnOpenStream(t *testing.T) {
	s := newSite(t)
	old, err := s.keys.Token()
	must(t, err)
	stream := s.send(http.MethodGet, "/live", nil)
	defer stream.Body.Close()
	s.fetch(http.MethodPost, "/settings/sign-out", url.Values{"rotate": {"1"}}).wantStatus(http.StatusUnauthorized).wantText("main", "turnlog link")
	_, err = io.Copy(io.Discard, stream.Body) // fails if the client has to give up
	must(t, err)
	s.fetch(http.MethodGet, "/", nil, "Authorization", "Bearer "+old).wantStatus(http.StatusUnauthorized)
	s.get("/")
}

func TestAPasswordGivenAwayLongBeforeIsMaskedInATurn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("Set it up").run("cat .env", "DB_PASSWORD=quince-Jam-77")
	for range 3 {
		tr.prompt("Go on").run("cat log", strings.Repeat("1\n", 1<<20))
	}
	tr.prompt("What was it?").reply("It was quince-Jam-77 all along").save()
	if text := s.get(tr.url + "/export?format=md&turns=5").body; strings.Contains(text, "quince") || !strings.Contains(text, "all along") {
		t.Errorf("the export is %s", text)
	}
}
