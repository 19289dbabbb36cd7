package site

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const maxPageBytes = 300_000

// longSession has many turns, one of them with 500 calls. It returns the rows' ids too.
func longSession(s *testSite) (*sessionFile, []string) {
	tr := s.transcript(1).turns(1, 30).prompt("Run everything")
	for n := range 500 {
		tr.run(fmt.Sprint("check ", n), strings.Repeat(fmt.Sprintf("line of check %d\n", n), 60))
	}
	tr.turns(32, 70).save()
	var rows []string
	for turn := 1; turn <= 70; turn++ {
		seqs := []int{1, 2, 3, 5}
		if turn == 31 {
			seqs = []int{1}
			for n := range 500 {
				seqs = append(seqs, 2+2*n)
			}
		}
		for _, seq := range seqs {
			rows = append(rows, fmt.Sprintf("t%d-%d", turn, seq))
		}
	}
	return tr, rows
}

// walk gathers the rows of a page and of all that its two edges lead to.
func walk(s *testSite, path string, asPartials bool) []string {
	s.t.Helper()
	start := s.get(path)
	rows := start.attrs(".item", "id")
	for _, edge := range []string{"earlier", "later"} {
		for p := start; p.href("#"+edge+" a") != ""; {
			var headers []string
			if asPartials {
				headers = into("div#" + edge)
			}
			if p = s.get(p.href("#"+edge+" a"), headers...); len(p.body) > maxPageBytes {
				s.t.Errorf("a window has %d bytes", len(p.body))
			}
			if edge == "earlier" {
				// A partial brings the start of the page's first turn ahead of the turns before that.
				joined := p.attrs("hx-partial > .item", "id")
				rows = slices.Concat(p.attrs(".turn .item", "id"), joined, rows)
			} else {
				rows = append(rows, p.attrs(".item", "id")...)
			}
		}
	}
	return rows
}

func TestWindowsHoldEveryRowOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr, all := longSession(s)
	for i, start := range []string{"", "/31?at=601", "/50", "?end=1"} {
		wantList(t, "the rows around "+start, walk(s, tr.url+start, i%2 == 1), all...)
	}
	isCall := func(id string) bool {
		return strings.HasPrefix(id, "t31-") && id != "t31-1" || strings.HasSuffix(id, "-3")
	}
	wantList(t, "the rows without tools", walk(s, tr.url+"/31?from=400&tools=0", true), slices.DeleteFunc(all, isCall)...)
}

func TestALinkLandsWithoutAFragment(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr, _ := longSession(s)
	s.get(tr.url+"/50").wantCount("[autofocus]", 1).wantCount(".turn:first-child#t50 > header [autofocus]", 1)
	s.get(tr.url+"/31?at=600").wantCount("[autofocus]", 1).wantCount("#t31-600.target > [autofocus]", 1).wantCount("#t31-600 > [open]", 1).wantCount("#t31-598", 1)
	s.get(tr.url+"/31?at=601&tools=0").wantCount("#t31-601 [autofocus]", 1).wantCount(".tool_call", 1).wantCount(".target .cut", 0)
	s.get(tr.url+"/5?at=2&thoughts=0").wantCount(".thought", 1).wantText(".target", "Pondering 5")
	s.get(tr.url).wantCount("[autofocus]", 0)
}

func TestLongTextIsCutAndStaysReachable(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	medium, huge := strings.Repeat("a line of output\n", 2_000)+"THE END", strings.Repeat("日本語の出力です\n", 60_000)+"THE END"
	tr := s.transcript(1).prompt("dump").run("cat medium", medium).run("cat huge", huge).save()

	p := s.get(tr.url).wantText("#t1-3 .cut", "of 34 kB").wantText("#t1-5 .cut", "of 1.5 MB")
	if strings.Contains(p.body, "THE END") {
		t.Error("nothing was cut")
	}
	s.get(p.href("#t1-3 .cut a"), into("div#t1-2")...).wantCount(".item", 1).wantCount("#t1-2 > [open]", 1).wantCount("[autofocus], .cut", 0).wantText("#t1-3", "THE END")
	full := s.get(p.href("#t1-5 .cut a")).wantText("#t1-5 .cut", "plain text")
	wantEqual(t, "the plain text is whole", s.get(full.href("#t1-5 .cut a")).body == huge, true)
}

func TestNoItemMakesAPageTooLarge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var steps, edits []object
	fields := object{}
	for n := range 400 {
		steps = append(steps, object{"content": strings.Repeat(`"x" `, 200), "status": "pending"})
		edits = append(edits, object{"old_string": strings.Repeat("x\n", 100), "new_string": strings.Repeat("<x>\n", 100)})
		fields[fmt.Sprint("field", n)] = strings.Repeat(`"x" `, 1_000)
	}
	tr := s.transcript(1).reply("hello").prompt(strings.Repeat(`"x" `, 50_000)).reply("|a|b|\n|-|-|\n"+strings.Repeat("|x|`x`|\n", 9_000)).
		run(strings.Repeat("x ", 50_000), strings.Repeat("\x1b[31;1;4mx\x1b[0m ", 50_000)).
		call("TodoWrite", object{"todos": steps}).call(strings.Repeat("T", 400_000), fields).
		call("MultiEdit", object{"file_path": strings.Repeat("/x", 200_000), "edits": edits}).save()
	paths := []string{"/", "/inbox", "/search?q=x", tr.url, tr.url + "?end=1"}
	for seq := 1; seq <= 7; seq++ {
		paths = append(paths, fmt.Sprintf("%s/1?at=%d&q=x", tr.url, seq))
	}
	for _, path := range paths {
		if size := len(s.get(path).body); size > maxPageBytes {
			t.Errorf("%s has %d bytes", path, size)
		}
	}
}

func BenchmarkPages(b *testing.B) {
	s := newSite(b)
	tr, _ := longSession(s)
	for name, path := range map[string]string{"home": "/", "turn": tr.url + "/50", "call": tr.url + "/31?at=600", "search": "/search?q=check"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.drain(path)
			}
		})
	}
}
