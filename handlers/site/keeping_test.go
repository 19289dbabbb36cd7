package site

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	keeping "turnlog/search/archive"
	"turnlog/search/marks"
)

// aged makes a transcript's file so many days old.
func (tr *sessionFile) aged(days int) *sessionFile {
	must(tr.site.t, os.Chtimes(tr.write().path(), time.Time{}, time.Now().AddDate(0, 0, -days)))
	tr.site.refresh()
	return tr
}

func (s *testSite) keeper() *keeping.Keeper {
	keeper, err := s.lib.Keeper()
	must(s.t, err)
	return keeper
}

func (tr *sessionFile) deleted() *sessionFile {
	must(tr.site.t, os.Remove(tr.path()))
	tr.site.refresh()
	return tr
}

func TestAKeptSessionOutlivesItsOriginal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	old, young := s.transcript(1).prompt("Peel the <b>quince</b>").reply("Done").aged(25), s.transcript(2).turns(1, 2).aged(20)
	s.get("/").wantText("#expiring", "Claude Code may delete 1 session within a week", "30 days", "cleanupPeriodDays").wantCount("#expiring button", 1)
	s.fetch(http.MethodGet, old.url+"/copy", nil).wantStatus(http.StatusNotFound)

	s.fetch(http.MethodPost, "/settings/keeping", url.Values{"on": {"true"}}).wantText("#keeping", "On.", "2 still to copy")
	s.refresh()
	s.get("/").wantCount("#expiring, .kept", 0)
	s.get(old.url).wantText("#copy", "A copy is kept")
	original, err := os.ReadFile(old.path())
	must(t, err)

	old.deleted()
	s.get(old.url+"/1").wantText("#copy", "Kept.").wantText("#t1", "quince")
	s.get("/").wantCount(".sessions .kept", 1)
	s.get("/?root=kept").wantText("h1", "Only kept copies").wantCount(".sessions li", 1)
	s.get("/search?q=quince").wantCount("#results .kept", 1)
	s.get("/settings").wantText("#keeping", "2 transcripts kept", "Only the copy is left of 1 session", "Peel the <b>quince</b>")

	s.get(old.url+"/export?format=html").wantCount("#t1", 1).wantCount(".star, #copy, .kept", 0)

	download := s.get(old.url + "/copy")
	wantEqual(t, "the file's name", download.header.Get("Content-Disposition"), "attachment; filename="+old.id+".zip")
	archive, err := zip.NewReader(strings.NewReader(download.body), int64(len(download.body)))
	must(t, err)
	copied, err := fs.ReadFile(archive, "files/"+old.id+".jsonl")
	must(t, err)
	wantEqual(t, "the copy", string(copied), string(original))

	s.get(old.url+"/forget").wantText("#forget", "cannot be undone")
	s.get(young.url+"/forget").wantText("#forget", "is not touched")
	wantEqual(t, "the copies after only asking", s.keeper().Status().Copies, 2)
	s.fetch(http.MethodPost, young.url+"/forget", nil).wantText("#copy", "Star it to keep it again")
	s.fetch(http.MethodPost, old.url+"/forget", nil).wantText("#settings [role=status]", "forgotten")
	s.fetch(http.MethodGet, old.url, nil).wantStatus(http.StatusNotFound)
	wantEqual(t, "the copies", s.keeper().Status().Copies, 0)
}

func TestAFailureToKeepIsShown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	tr := s.transcript(1).turns(1, 2).save()
	must(t, os.WriteFile(filepath.Join(s.data, "kept"), nil, 0o600)) // where the folder of copies belongs
	s.fetch(http.MethodPost, tr.url+"/star?turn=1", url.Values{"on": {"true"}}, into("form#star-1")...).
		wantCount("[aria-pressed=true]", 1).wantText("hx-partial", "could not be copied")
	s.refresh()
	s.get("/").wantText(".note.bad", "Keeping has failed", tr.path())
	s.get("/settings").wantText("#keeping .note.bad", "Keeping has failed")

	s.fetch(http.MethodPost, tr.url+"/star?turn=9", url.Values{"on": {"true"}}).wantStatus(http.StatusNotFound)
	s.fetch(http.MethodPost, tr.url+"/star?turn=1", nil).wantStatus(http.StatusBadRequest)
}

func TestARootsNameShowsOnItsSessions(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	local := s.transcript(1).turns(1, 1).save()
	synced, err := filepath.Abs(filepath.Join("..", "..", "testdata", "claude"))
	must(t, err)
	for _, name := range []string{"laptop", "desk"} {
		s.fetch(http.MethodPost, "/settings", url.Values{"roots": {synced, ""}, "names": {name, ""}}).wantCount("[name=names][value="+name+"]", 1)
		s.refresh()
		page := s.get(rain).wantText("#session-head", "from "+name)
		s.get(page.href("#session-head [href*='root=']")).wantCount(".sessions li", 3).wantText(".sessions .root", "from "+name)
	}
	s.get(local.url).wantCount("#session-head [href*='root=']", 0)
	s.fetch(http.MethodPost, "/settings", url.Values{"roots": {synced}, "names": {"claude"}}).
		wantStatus(http.StatusBadRequest).wantText("[role=alert]", "another root has it")
}

func TestBrowserStarsKeepsAndForgets(t *testing.T) {
	for name, script := range map[string]bool{"script": true, "no script": false} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			tr := s.transcript(1).turns(1, 3).aged(25)
			s.transcript(2).turns(1, 1).aged(26)
			s.lib.Follow()
			b := newTab(t, s, script)

			b.open(tr.url + "?thoughts=0")
			b.click("#star-2 button")
			b.wait(`has("#star-2 [aria-pressed=true]") && address.includes("thoughts=0")`)
			if script {
				b.wait(`focused("#star-2 button") && address === %q && has("#copy", "A copy is kept")`, tr.url+"?thoughts=0")
				b.press("s")
				b.wait(`has("#star-2 [aria-pressed=false]")`)
				b.press("Js")
				b.wait(`has("#star-3 [aria-pressed=true]")`)
				b.press("S")
			} else {
				b.click("#star button")
			}
			b.wait(`has("#star [aria-pressed=true]")`)
			wantEqual(t, "the session's star", s.lib.Marks().Starred(s.lib.Snapshot(), s.lib.Snapshot().Session(tr.id), marks.WholeSession), true)

			b.click(".brand")
			b.wait(`document.querySelectorAll("#starred li").length === 2 && has("#starred", "Turn") && has("#expiring", "1 session")`)
			b.click("#expiring button")
			b.wait(`has("#keeping", "On.") && location.pathname === "/settings"`)
			eventually(t, "both copies", func() bool { return s.keeper().Status().Copies == 2 })
			if tr.deleted(); !script {
				b.open("/settings")
			}
			b.click("#keeping [href$='/forget']")
			b.click("#forget button")
			b.wait(`has("#settings [role=status]", "forgotten") && location.pathname === "/settings" && !has("#keeping h3")`)
			b.click("#keep")
			b.wait(`has("#keeping", "Off.")`)
		})
	}
}
