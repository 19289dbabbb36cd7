package site

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"turnlog/handlers/mcp"
	"turnlog/handlers/secrets"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/marks"
	"turnlog/search/summary"
)

func (s *testSite) saveNote(turnAddress, text string) *page {
	s.t.Helper()
	_, turn, _ := strings.Cut(strings.TrimPrefix(turnAddress, "/s/"), "/")
	form := s.get(s.get(turnAddress).href("#t" + turn + " .add-note"))
	return s.fetch(http.MethodPost, form.Find("#note").AttrOr("action", ""), url.Values{"text": {text}})
}

func TestANoteFollowsItsTurnAndOutlastsTheTranscript(t *testing.T) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		s := agentSite(t, agent)
		turn := func(hour int, prompt string) agentstest.Turn {
			return agentstest.Turn{At: agentstest.Start.Add(time.Duration(hour) * time.Hour), Prompt: prompt, Output: "done", Reply: "Done."}
		}
		write := func(turns ...agentstest.Turn) string {
			defer s.refresh()
			return agent.Write(t, s.home, agentstest.Conversation{ID: someUUID, Turns: turns})
		}
		wantNoteOn := func(prompt string) {
			t.Helper()
			hits := s.get("/search?q=medlar").wantCount(".hit", 1).wantText(".hit", "Your note", "medlar")
			s.get(hits.href(".hit")).wantCount(".turn-note", 1).wantText(".turn:has(.turn-note)", prompt).wantText(".turn-note mark", "medlar")
		}
		write(turn(0, "First"), turn(1, "Second"), turn(2, "Third"))
		address := s.lib.Snapshot().Sessions()[0].URL()
		s.saveNote(address+"/3", "The medlar fix")
		wantNoteOn("Third")
		write(turn(0, "First"), turn(2, "Third"))
		wantNoteOn("Third")
		path := write(turn(0, "First"), turn(3, "Another"))
		wantNoteOn("Third")
		s.get(address).wantCount(".turn-note", 0)
		must(t, os.Remove(path))
		s.stop()
		s.open()
		s.refresh()
		wantNoteOn("Third")

		must(t, s.lib.Forget(t.Context(), s.lib.Snapshot().Sessions()[0], true))
		stranded := s.get(s.get("/search?q=in:note").href(".hit")).wantText("#session-head .turn-note", "a turn that is gone", "The medlar fix")
		s.fetch(http.MethodPost, stranded.Find("form.turn-note").AttrOr("action", ""), url.Values{})
		s.get("/search?q=medlar").wantCount(".hit", 0)
	})
}

func TestANoteLeavesOnlyWhenAskedFor(t *testing.T) {
	s := workSite(t)
	s.saveNote("/s/cart/1", "The <i>medlar</i> way,\r\nwith API_TOKEN=quince4711")
	s.get("/s/cart/1").wantText(".turn-note", "The <i>medlar</i> way").wantCount(".turn-note i", 0)
	s.get("/s/cart/overview").wantText("#r1 .turn-note", "medlar")
	s.get("/search?q=medlar+in:user").wantCount(".hit", 0)

	for _, address := range []string{"/s/cart/export?format=md", "/s/cart/export?format=xml", "/s/cart/export?format=html", "/s/cart/export?format=json", "/s/cart/share/preview?turns=all"} {
		for _, more := range []string{"", "&reading=1"} {
			without, with := s.get(address+more).Text(), s.get(address+more+"&notes=1").Text()
			if strings.Contains(without, "medlar") || !strings.Contains(with, "medlar") || strings.Contains(with, "quince4711") != strings.HasSuffix(address, "json") {
				t.Errorf("%s has the note unasked, lacks it, or masks it wrongly:\n%s", address+more, with)
			}
		}
	}
	s.get("/s/cart/share").wantCount("[name=notes][type=checkbox]:not([checked])", 1)
	s.get("/s/docs/share").wantCount("[name=notes]", 0)
	for _, query := range []string{"medlar", "medlars", "in:note", "/medl.r/"} {
		answer, err := mcp.Answer(t.Context(), s.lib, secrets.NewCache(s.lib), summary.Summarizer{}, mcp.Call{Scope: mcp.Scope{All: true}, IndexFor: patience, Search: &mcp.SearchArgs{Query: query}})
		if must(t, err); !strings.Contains(answer, "Nothing matches") || strings.Contains(answer+s.text("/s/cart/brief"), "medlar") {
			t.Errorf("an agent that searches for %s gets:\n%s", query, answer)
		}
	}

	long := strings.Repeat("ä", marks.MaxNoteRunes+1)
	s.saveNote("/s/cart/1", long).wantStatus(http.StatusBadRequest).wantText("#note [role=alert]", "shorten it").wantText("#note textarea", long)
	s.fetch(http.MethodPost, "/s/cart/note?turn=1&t=00000000", url.Values{"text": {"typed"}}).wantStatus(http.StatusNotFound).wantText("#note textarea", "typed")
	s.saveNote("/s/cart/1", " \r\n")
	s.get("/s/cart").wantCount(".turn-note", 0)
}

func TestBrowserWritesANote(t *testing.T) {
	s := workSite(t)
	withAndWithoutScript(t, s, func(b *tab, script bool) {
		b.open("/s/cart/3")
		if script {
			b.press("a")
		} else {
			b.click("#t3 .add-note")
		}
		b.wait(`focused("#note textarea")`)
		b.press("medlar" + kb.Enter + "pear")
		if script {
			b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
		} else {
			b.click("#note button")
		}
		b.wait(`!has("dialog[open]") && inSight("#t3 .turn-note") && $("#t3 .turn-note p").innerText.includes("medlar\npear")`)
	})
}
