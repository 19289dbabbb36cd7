package site

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// otherMachine is a name that the test browser resolves to loopback, but does not treat as a secure context.
const otherMachine = "turnlog.test"

func TestBrowserWindowsShareOneStream(t *testing.T) {
	skipIfShort(t)
	for _, host := range []string{"127.0.0.1", otherMachine} {
		t.Run(host, func(t *testing.T) {
			s := newSite(t)
			s.reachAs(host)
			var streams atomic.Int32
			s.intercept.Store(new(func(r *http.Request) {
				if r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/live") {
					streams.Add(1)
				}
			}))
			windows := map[*sessionFile]*tab{}
			for n := range 8 {
				tr, b := s.transcript(n).turns(1, 1).save(), newTab(t, s, true)
				b.expected = "Cross-Origin-Opener-Policy" // which plain HTTP cannot have
				b.open(tr.url)
				b.wait(`has("#t1") && !document.hidden && Boolean(navigator.locks) === %v`, host != otherMachine)
				if windows[tr] = b; n == 0 {
					tr.reply("connected").save()
					b.wait(`has("#t1", "connected")`)
					streams.Store(0)
				}
			}
			for tr := range windows {
				tr.prompt("news for " + tr.id).write()
			}
			s.refresh()
			for tr, b := range windows {
				b.wait(`has("#t2", "news for %s") && document.querySelectorAll(".turn").length === 2`, tr.id)
				b.press("t")
				b.wait(`!has(".thought")`)
			}
			wantEqual(t, "the number of further streams", streams.Load(), 0)
		})
	}
}

func TestBrowserWithNoSharedWorkerStillUpdates(t *testing.T) {
	s := newSite(t)
	tr := s.transcript(1).turns(1, 1).save()
	b := newTab(t, s, true)
	b.beforeEachPage(`delete window.SharedWorker`)
	b.open(tr.url)
	tr.turns(2, 2).save()
	b.wait(`has("#t2") && !window.SharedWorker`)
}
