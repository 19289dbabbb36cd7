package site

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
)

// events reads a live stream.
type events struct {
	t     testing.TB
	lines *bufio.Reader
}

// listen opens the stream of a page, telling it what the script would.
func (s *testSite) listen(p *page) events {
	address, err := url.Parse(p.Find("main").AttrOr("data-live", ""))
	must(s.t, err)
	params := address.Query()
	params.Set("seen", p.Find("#turns").AttrOr("data-seen", ""))
	params.Set("first", p.Find(".turn").AttrOr("id", ""))
	params.Set("last", p.Find(".turn, .item").Last().AttrOr("id", ""))
	params.Set("earlier", p.Find("#earlier a").AttrOr("data-position", ""))
	params.Set("later", p.Find("#later a").AttrOr("data-position", ""))
	response := s.send(http.MethodGet, address.Path+"?"+params.Encode(), nil)
	s.t.Cleanup(func() { response.Body.Close() })
	wantEqual(s.t, "the stream's type", response.Header.Get("Content-Type"), "text/event-stream")
	return events{s.t, bufio.NewReader(response.Body)}
}

// next returns the next event of this name that holds the text.
func (e events) next(name, text string) *page {
	e.t.Helper()
	var event, html string
	for {
		line, err := e.lines.ReadString('\n')
		if err != nil {
			e.t.Fatalf("no %s event with %q: %v", name, text, err)
		}
		switch field, value, _ := strings.Cut(line, ": "); {
		case field == "event":
			event, html = strings.TrimSpace(value), ""
		case field == "data":
			html += value
		case line == "\n" && event == name && strings.Contains(html, text):
			return newPage(e.t, html)
		}
	}
}

func TestAStreamSendsOnlyTheRowsThatChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).prompt("third").call("Bash", object{"command": "make"}).save()
	stream := s.listen(s.get(tr.url))
	stream.next("count", `data-count="1"`)

	tr.outputOf(3, "built\r\nin 2s\n\nevent: reload").reply("Done").prompt("fourth").save()
	update := stream.next("turns", "").wantText("#t3-2", "built in 2s event: reload").wantText("#t3-4", "Done").wantText("#t4", "fourth")
	wantList(t, "the targets", update.attrs("hx-partial", "hx-target"), "#t3", "#turns")
	update.wantCount("#t3-1:empty", 1)

	tr.reply("Again").save()
	update = stream.next("turns", "").wantText("#t4-2", "Again").wantCount("#t4-1:empty", 1)
	wantList(t, "the targets", update.attrs("hx-partial", "hx-target"), "#t4")
}

func TestAStreamCatchesUpAfterARestart(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).save()
	old := s.get(tr.url + "?thoughts=0")
	stream := s.listen(old)
	s.stop()
	_, err := io.Copy(io.Discard, stream.lines)
	must(t, err)

	s.open()
	tr.turns(3, 60).save()
	update := s.listen(old).next("turns", "").wantText("#t3", "Answer 3").wantCount(".thought, #t1, #t2, #t60", 0)
	// What is more than a window is left for the page to ask for.
	last := update.Find(".turn").Last().AttrOr("id", "")
	wantEqual(t, "the turn before the rest", s.get(s.get(update.href("#later a")).href("#earlier a")).Find(".turn").Last().AttrOr("id", ""), last)
}

func TestAPageFarFromTheEndIsOnlyToldOfNewTurns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 60).save()
	stream := s.listen(s.get(tr.url))
	tr.turns(61, 61).save()
	stream.next("page", "61 turns")
	stream.next("turns", "").wantCount(".turn", 0)
}

func TestAStreamAsksForAReloadWhenItCannotCatchUp(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*sessionFile){
		"shortened": func(tr *sessionFile) {
			tr.lines = tr.lines[:5]
			tr.save()
		},
		"deleted": func(tr *sessionFile) {
			must(tr.site.t, os.Remove(tr.path()))
			tr.site.refresh()
		},
		"rebuilt": func(tr *sessionFile) {
			_, err := tr.site.lib.Refresh(tr.site.t.Context(), true)
			must(tr.site.t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			tr := s.transcript(1).turns(1, 2).save()
			stream := s.listen(s.get(tr.url))
			change(tr)
			stream.next("reload", "")
		})
	}
}

func TestListsAndMissingSessionsFollowTheIndex(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("a newcomer").call("Bash", object{"command": "rm -r dist"})
	home, inbox, missing := s.listen(s.get("/")), s.listen(s.get("/inbox")), s.listen(s.fetch(http.MethodGet, tr.url, nil))
	home.next("page", "Reading transcripts")

	tr.save()
	home.next("page", "a newcomer").wantText("#tree", "a newcomer").wantText(".sessions", "a newcomer")
	inbox.next("page", "rm -r dist").wantText("#listing", "Likely waiting")
	inbox.next("count", `data-count="1"`)
	missing.next("reload", "")
}

func TestASharedStreamCarriesWhatIsPostedToIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	response := s.send(http.MethodGet, sharedStreamPath, nil)
	defer response.Body.Close()
	stream := events{t, bufio.NewReader(response.Body)}
	address := sharedStreamPath + "/" + strings.TrimSpace(stream.next("opened", "").body)
	post := func(path string, form url.Values, status int) {
		t.Helper()
		s.fetch(http.MethodPost, path, form).wantStatus(status)
	}

	post(address, url.Values{"a": {"/live/home"}}, http.StatusNoContent)
	stream.next("relay", `"key":"a","name":"count"`)
	post(address, url.Values{"a": {"/live/home"}, "b": {"/live/s/lacks-its-state"}}, http.StatusNoContent)
	stream.next("relay", `"key":"b","name":"end"`)
	s.transcript(1).prompt("a newcomer").save()
	stream.next("relay", "a newcomer")

	for _, other := range []string{"/settings", "/live/../settings", sharedStreamPath, "live"} {
		post(address, url.Values{"a": {other}}, http.StatusBadRequest)
	}
	post(sharedStreamPath+"/closed", url.Values{"a": {"/live"}}, http.StatusNotFound)
}
