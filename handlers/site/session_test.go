package site

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"turnlog/parse"
)

func TestTogglesHideItemsAndTravelWithLinks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 1)
	tr.lines = append(tr.lines, `{"type":"novelty","note":"unheard of"}`)
	tr.save()

	p := s.get(tr.url)
	wantList(t, "the rows", p.attrs(".item", "id"), "t1-1", "t1-2", "t1-3", "t1-5")
	for _, step := range []struct {
		toggle string
		rows   []string
	}{
		{"thoughts", []string{"t1-1", "t1-3", "t1-5"}},
		{"tools", []string{"t1-1", "t1-5"}},
		{"meta", []string{"t1-1", "t1-5", "t1-6"}},
		{"thoughts", []string{"t1-1", "t1-2", "t1-5", "t1-6"}},
	} {
		p = s.get(p.href("#toggle-" + step.toggle))
		wantList(t, "the rows after "+step.toggle, p.attrs(".item", "id"), step.rows...)
	}
	if strings.Contains(p.body, "make step1") {
		t.Error("a hidden call is in the HTML")
	}
	wantList(t, "the switches", p.attrs("[role=switch]", "aria-checked"), "true", "false", "true", "false", "false")
	for _, link := range []string{".turn h2 a", ".item [data-copy=link]", "#tree .entry", ".brand", "#to-end", ".exports a"} {
		if href := p.href(link); !strings.Contains(href, "tools=0&meta=1") {
			t.Errorf("%s drops the toggles: %s", link, href)
		}
	}
	wantList(t, "the search form's toggles", p.attrs("#search [type=hidden]", "name"), "tools", "meta")
}

func TestACallIsOneLineThatOpens(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	p := s.get(rain)
	p.wantText(".tool_call.failed summary", "$ cargo test --test local_day 1 test failed")
	p.wantText(".tool_call > details > summary", "edit src/totals.rs +2 −1", "Read src/totals.rs", "plan 0 of 3 done")
	p.wantText(".tool_call .body", "TodoWrite", "toolu_", "file_path").wantText(".plan .in_progress", "Reproduce")
	p.wantText(".diff .added", "assert_eq!").wantCount(".item > details[open]", 0)
	s.get(rain+"?full=1").wantCount(".item > details:not([open])", 0)

	tr := s.transcript(1).prompt("both").call("Bash", object{"command": "first"}).call("Grep", object{"pattern": "second"}).
		outputOf(1, "\x1b[31mred\x1b[0m").outputOf(2, "two").run("third", "three").save()
	p = s.get(tr.url)
	wantList(t, "the rows", p.attrs(".item", "id"), "t1-1", "t1-2", "t1-3", "t1-6")
	p.wantText("#t1-2 #t1-4 .terminal span", "red").wantText("#t1-6 #t1-7", "three")

	long := strings.Repeat("make all && ", 10) + "echo done"
	p = s.get(s.transcript(2).prompt("long").call("Bash", object{"command": long}).outputOf(1, "started").outputOf(1, "a\nb\n").save().url)
	p.wantText("#t1-2 summary", long).wantText("#t1-4 summary", "output of $ make all", "… 2 lines").wantCount("#t1-4 summary:contains(done)", 0)
}

func TestACallsLineHasNoJSON(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	input := object{"agents": []string{"ada", "bo"}, "options": object{"ms": 300, "on": []any{}}}
	p := s.get(s.transcript(1).prompt("wait").call("await", input).outputOf(1, "done").save().url)
	wantEqual(t, "the line", p.text("#t1-2 > details > summary"), "await ada, bo · 300")
}

func TestTheFirstTurnHasNoLinkToAHiddenPreamble(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	tr := s.transcript(1)
	tr.lines = []string{`{"type":"something new"}`}
	tr.turns(1, 2).save()
	for _, address := range []string{"/1", "/1?at=2", "?q=Question"} {
		p := s.get(tr.url+address).wantCount("#earlier a", 0).wantCount("#t0 [autofocus], #t0[autofocus]", 0)
		wantList(t, "the turns of "+address, p.attrs(".turn", "id"), "t0", "t1", "t2")
	}
	s.get(tr.url+"/1?meta=1").wantCount("#earlier a", 1)
	s.get(tr.url+"/2").wantCount("#earlier a", 1)
}

func TestTheHeaderAndItsNotes(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	s.get(tides).wantText("#session-head", "Missing tide", "Codex", "tide-tables", "fix/clock-change", "gpt-5.2-codex", "16,135 in", "codex resume").
		wantText("#t0 header", "Session Preamble", "hidden items").wantCount("#parse-errors", 0)
	s.get("/77da9c67c858f3600fbd295599994b8c/"+strings.TrimPrefix(contours, "/s/")+"?tools=0").wantText("h1", "contour tiles").wantCount(".tool_call", 0)
	wantList(t, "the outline", s.get(tides+"/outline").attrs(".outline a", "href"), tides+"/0", tides+"/1", tides+"/2")

	broken := s.transcript(1).prompt("Keep Vec<T> and <div>").reply("before")
	broken.lines = append(broken.lines, `{"type": broken`)
	s.get(broken.reply("after").save().url).wantText("#parse-errors", "Line 3").wantText("#turns", "Keep Vec<T> and <div>", "before", "after")
	s.get(s.transcript(2).reply("unprompted").save().url).wantText("#session-head", "no prompt").wantText("#t0", "unprompted")
}

func TestWhatIsGoneIsSaidToBe(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).save()
	s.fetch(http.MethodGet, tr.url+"/7", nil).wantStatus(http.StatusNotFound).wantText("#gone", "Turn 7 is gone").wantText("#turns", "Answer 2")
	s.fetch(http.MethodGet, tr.url+"/2?at=40", nil).wantStatus(http.StatusNotFound).wantText("#gone", "Item 40 is gone").wantCount("#t2", 1)
}

func TestItemsAndConversationsAsText(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).prompt("hi").think("hidden musing").reply("It is **bold** <script>").save()
	p := s.get(tr.url + "?thoughts=0")
	for label, want := range map[string]string{"text": "It is bold <script>", "Markdown": "It is **bold** <script>", "JSON": tr.lines[2]} {
		item := s.get(p.href("#t1-3 .actions a:contains(" + label + ")"))
		wantEqual(t, label, strings.TrimSpace(item.body), want)
		wantEqual(t, label+"'s type", strings.ToLower(item.header.Get("Content-Type")), "text/plain; charset=utf-8")
	}

	links := p.attrs(".exports a[href*='/export']", "href")
	xml, markdown := s.get(links[0]), s.get(links[1])
	if !strings.Contains(xml.body, "<USER-MSG-1>") || !strings.Contains(markdown.body, "**bold**") || strings.Contains(xml.body+markdown.body, "musing") {
		t.Errorf("the exports are\n%s\n%s", xml.body, markdown.body)
	}
	wantEqual(t, "the download", markdown.header.Get("Content-Disposition"), "attachment; filename="+tr.id+".md")
	var model parse.Session
	must(t, json.Unmarshal([]byte(s.get(p.href("#downloads a:contains(JSON)")).body), &model))
	wantEqual(t, "the items in JSON", len(model.Turns[0].Items), 2)
}

func TestOnlyRasterImagesAreServed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	image := func(content string) object {
		return object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": base64.StdEncoding.EncodeToString([]byte(content))}}
	}
	const gif = "GIF89a\x01\x00\x01\x00"
	tr := s.transcript(1).add("user", []object{{"type": "text", "text": "look"}, image(gif), image("<svg onload='alert(1)'/>")}).save()
	sources := s.get(tr.url).wantCount("img", 2).attrs("img", "src")
	served := s.get(sources[0])
	wantEqual(t, "the image", served.header.Get("Content-Type")+" "+served.body, "image/gif "+gif)
	s.fetch(http.MethodGet, sources[1], nil).wantStatus(http.StatusUnsupportedMediaType)
}

func TestARunningSessionRefreshesWithoutScript(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 40).prompt("go on").call("Bash", object{"command": "sleep 100"}).save()
	offer := newPage(t, s.get(tr.url).Find("#toolbar noscript").Text()).href("a")
	refreshing := s.get(offer).wantText("#t41", "sleep 100").wantCount("#end [autofocus]", 1)
	refreshing.wantText("head noscript", `http-equiv="refresh"`).wantText("#toolbar noscript", "Stop refreshing")
	s.get(tr.url+"?end=1").wantCount("head noscript", 0)
}
