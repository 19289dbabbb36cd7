package site

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/search/catalog"
)

var exportFormats = []string{"xml", "md", "html", "json"}

func TestTogglesAreReadAlikeEverywhere(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	addresses := []string{"?", "/share/preview?"}
	for _, format := range exportFormats {
		addresses = append(addresses, "/export?format="+format+"&")
	}
	for _, address := range addresses {
		for _, off := range []string{"0", "false", "False"} {
			s.get(tr.url+address+"thoughts="+off).wantNone("private doubt").wantText("body", "todo.txt")
			s.get(tr.url+address+"tools="+off).wantNone("todo.txt").wantText("body", "private doubt")
		}
		s.get(tr.url+address+"thoughts=true&tools=1").wantText("body", "private doubt", "todo.txt")
		for _, name := range []string{"thoughts", "tools", "meta", "full"} {
			s.fetch(http.MethodGet, tr.url+address+name+"=nope", nil).wantStatus(http.StatusBadRequest).
				wantText("main", name+` must be 0 or 1, not "nope"`).wantNone("private doubt")
		}
	}
	for _, address := range addresses[1:] {
		for _, malformed := range []string{"thoughts=0;tools=0", "amp;thoughts=0", "thoughts=%0", "turn=2"} {
			s.fetch(http.MethodGet, tr.url+address+malformed, nil).wantStatus(http.StatusBadRequest)
		}
		s.get(tr.url + address + "from=3&to=3").wantNone("private doubt")
	}
}

// outgoing returns every form in which the turns of a session leave, by name.
func (s *testSite) outgoing(session *catalog.Session, turns int) map[string]string {
	forms := map[string]string{}
	for _, format := range exportFormats {
		forms[format] = s.get(fmt.Sprintf("%s/export?format=%s&meta=1&turns=%d", session.URL(), format, turns)).body
	}
	preview := s.get(fmt.Sprintf("%s/share/preview?meta=1&turns=%d", session.URL(), turns))
	forms["share"] = s.asGuest(s.createFrom(preview).text("#link")).wantStatus(http.StatusOK).body
	return forms
}

func TestARangeTellsNothingOfOtherTurns(t *testing.T) {
	s := everyAgentSite(t, nil)
	s.portable(parse.Session{
		ID: "private", Agent: "demo", Title: "Dismiss Quentin", Branch: "dismiss-quentin", Errors: []parse.Error{{Line: 2, Message: "near Quentin"}},
		Turns: []parse.Turn{{Items: []parse.Item{
			{Type: parse.User, Content: "Fix the totals"}, {Type: parse.User, Content: "Write to Quentin"}, {Type: parse.User, Content: "Sort the list"},
			{Type: parse.Meta, Name: "Context compacted", Notice: true, Content: "So far: a letter to Quentin"},
		}}},
	})
	for _, turn := range []int{1, 3} {
		for form, text := range s.outgoing(s.lib.Snapshot().Session("private"), turn) {
			if strings.Contains(strings.ToLower(text), "quentin") || !strings.Contains(text, "could not be read") {
				t.Errorf("turn %d as %s: %s", turn, form, text[max(0, len(text)-1500):])
			}
		}
	}
	s.get("/shares").wantText(".share-list", "Sort the list")
	for _, whole := range []string{"/export?format=html", "/export?format=html&turns=3&header=1"} {
		s.get("/s/private"+whole).wantText("header", "Dismiss Quentin", "dismiss-quentin")
	}
	s.asGuest(s.createFrom(s.get("/s/private/share/preview")).text("#link")).wantText("h1", "Dismiss Quentin")

	for _, session := range s.lib.Snapshot().Sessions() {
		if last := session.Prompts(); last > 1 {
			for form, text := range s.outgoing(session, last) {
				if strings.Contains(letters(text), letters(session.Fields().Preview)) {
					t.Errorf("the last turn of %s as %s has its first prompt", session.Key, form)
				}
			}
			prompt := s.get(fmt.Sprintf("%s/%d/1?as=text", session.URL(), last)).body
			wantEqual(t, "the title", s.get(fmt.Sprintf("%s/export?format=html&secrets=1&turns=%d", session.URL(), last)).text("h1"), parse.Excerpt(prompt, 100))
		}
	}
}

func TestTheOutputOfAShellCommandFollowsTools(t *testing.T) {
	s := everyAgentSite(t, nil)
	s.transcript(1).prompt("<bash-input>cat notes</bash-input>").prompt("<bash-stdout>Quentin leaves</bash-stdout><bash-stderr></bash-stderr>").save()
	s.portable(parse.Session{ID: "inline", Agent: "demo", Turns: []parse.Turn{{Items: []parse.Item{
		{Type: parse.User, Origin: parse.FromCommand, Command: "cat notes", Content: "!cat notes\nQuentin leaves"},
	}}}})
	for _, session := range []string{s.transcript(1).url, "/s/inline"} {
		for _, format := range exportFormats {
			s.get(session+"/export?format="+format).wantText("body", "cat notes", "Quentin")
			s.get(session+"/export?tools=0&meta=1&secrets=1&format="+format).wantText("body", "cat notes").wantNone("Quentin")
		}
		s.asGuest(s.createFrom(s.get(session+"/share/preview?tools=0")).text("#link")).wantText("#t1", "cat notes").wantNone("Quentin")
		page := s.get(session + "?tools=0")
		wantEqual(t, "the prompt", page.text("#t1 .text"), "!cat notes")
		wantEqual(t, "its copy", s.get(page.href("#t1-1 [data-copy]")).body, "!cat notes")
	}
	s.get("/s/inline/1?at=1&tools=0").wantText("#t1", "Quentin")
}

func TestAFileCutsNothing(t *testing.T) {
	s := newSite(t)
	long := strings.Repeat("a line of sixty bytes, which is repeated many times over ...\n", 20_000)
	tr := s.transcript(1).turns(1, 1).prompt(long+"Last asked").run("dump", long+"Last printed").reply(long + "Last said").save()
	s.get(tr.url+"/export?format=html").wantText(".text", "Last asked", "Last printed", "Last said").wantCount(".cut", 0)
}
