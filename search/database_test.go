package search

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/raw"
	"turnlog/search/scan"
)

const (
	clientVariable = "TURNLOG_TEST_OPENCODE_CLIENT"
	credential     = "sk-not-for-anyone"

	openCodeSchema = `PRAGMA journal_mode = WAL;
		CREATE TABLE credential (id text PRIMARY KEY, value text); INSERT INTO credential VALUES ('c', '` + credential + `');
		CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, version text,
			share_url text DEFAULT '` + credential + `', revert text, time_created integer, time_updated integer);
		CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
		CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);`
	someTime = 1780000000000
)

// TestMain lets the test binary stand in for OpenCode. A writer has to be another
// process, since connections within one share their locks.
func TestMain(m *testing.M) {
	path := os.Getenv(clientVariable)
	if path == "" {
		m.Run()
		return
	}
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)")
	if err != nil {
		panic(err)
	}
	db.SetMaxOpenConns(1)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		statements, _ := strconv.Unquote(lines.Text())
		_, err := db.Exec(statements)
		fmt.Println(err)
	}
	db.Close()
}

// startOpenCode returns ways to have the client run statements, and to have it quit.
func startOpenCode(t *testing.T, path string) (run func(statements string), quit func()) {
	client := exec.Command(os.Args[0])
	client.Env = append(os.Environ(), clientVariable+"="+path)
	in, err := client.StdinPipe()
	must(t, err)
	out, err := client.StdoutPipe()
	must(t, err)
	must(t, client.Start())
	quit = func() {
		in.Close()
		client.Wait()
	}
	t.Cleanup(quit)
	answers := bufio.NewScanner(out)
	return func(statements string) {
		t.Helper()
		if fmt.Fprintln(in, strconv.Quote(statements)); !answers.Scan() || answers.Text() != "<nil>" {
			t.Fatalf("%s: %s", statements, answers.Text())
		}
	}, quit
}

func sessionRows(id, prompt string) string {
	return fmt.Sprintf(`INSERT INTO session (id, directory, title, version, time_created, time_updated)
		VALUES ('%s', '/work/app', 'A title', '1.19.5', %d, %[2]d);`, id, someTime) + promptRows(id, 1, prompt)
}

func promptRows(session string, n int, text string) string {
	return fmt.Sprintf(`INSERT INTO message VALUES ('%s_m%d', '%[1]s', %[3]d, %[3]d, '{"role":"user","time":{"created":%[3]d}}');
		INSERT INTO part VALUES ('%[1]s_p%d', '%[1]s_m%d', '%[1]s', %[3]d, %[3]d, '{"type":"text","text":"%s"}');`, session, n, someTime+n, text)
}

func awaitHits(t *testing.T, l *Library, text, want string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%s finding %q", text, want), func() bool { return names(search(t, l, text).Hits) == want })
}

func TestADatabaseIsFollowedSessionBySession(t *testing.T) {
	for name, setUp := range map[string]struct {
		budget int
		root   string
	}{"watched": {scan.WatchBudget(), "."}, "polled": {0, "."}, "named as the root": {scan.WatchBudget(), "opencode.db"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path, root := filepath.Join(dir, "opencode.db"), filepath.Join(dir, setUp.root)
			l := open(t, t.TempDir(), root)
			l.follow(setUp.budget)
			eventually(t, "the first scan", func() bool { return l.Status().Complete })

			run, quit := startOpenCode(t, path)
			run(openCodeSchema + sessionRows("ses_still", "apple") + sessionRows("ses_busy", "banana"))
			awaitHits(t, l, "apple OR banana", "ses_still/1 ses_busy/1")
			still := l.Snapshot().Session("ses_still") // every reading makes a new one

			run(sessionRows("ses_new", "cherry"))
			awaitHits(t, l, "cherry", "ses_new/1")
			run(promptRows("ses_busy", 2, "damson"))
			awaitHits(t, l, "damson", "ses_busy/2")
			run(`UPDATE session SET title = 'Quinces' WHERE id = 'ses_busy'`) // of the same length, and at the same time
			awaitHits(t, l, "quinces", "ses_busy/1")
			run(`PRAGMA wal_checkpoint(TRUNCATE); DELETE FROM session WHERE id = 'ses_new'`)
			awaitHits(t, l, "cherry", "")

			// Nobody else can read a database in this mode.
			run(`PRAGMA locking_mode = EXCLUSIVE;` + promptRows("ses_busy", 3, "elder"))
			eventually(t, "word of the lock", func() bool { return strings.Contains(fmt.Sprint(l.Skipped()), "busy") })
			refresh(t, l)
			expectHits(t, l, "apple OR damson", "ses_still/1 ses_busy/2")
			quit()
			awaitHits(t, l, "elder", "ses_busy/3")

			run, _ = startOpenCode(t, path)
			run(promptRows("ses_busy", 4, "fig"))
			awaitHits(t, l, "fig", "ses_busy/4")
			if l.Snapshot().Session("ses_still") != still {
				t.Error("a session that never changed was read again")
			}
			if got, want := shown(t, l, "banana"), shown(t, indexed(t, root), "banana"); got != want {
				t.Errorf("following gave\n%s\nand a fresh index\n%s", got, want)
			}
		})
	}
}

func TestNoViewOrCopyOfADatabaseHoldsItsCredentials(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	run, _ := startOpenCode(t, filepath.Join(root, "opencode.db"))
	run(openCodeSchema + sessionRows("ses_a", "apple") + sessionRows("ses_b", "banana"))
	l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsAt(root), DataDir: data, OwnsData: true})
	must(t, keeperOf(t, l).KeepAll(true))
	l.Follow()
	eventually(t, "the copies", func() bool { return keeperOf(t, l).Status().Copies == 2 })

	expectOnlyItsOwn := func(what, text string) {
		t.Helper()
		if !strings.Contains(text, "apple") || strings.Contains(text, credential) || strings.Contains(text, "banana") {
			t.Errorf("%s is %s", what, text)
		}
	}
	readAll := func(r io.ReadCloser, err error) string {
		t.Helper()
		must(t, err)
		defer r.Close()
		text, err := io.ReadAll(r)
		must(t, err)
		return string(text)
	}
	checkViews := func(s *catalog.Session) {
		t.Helper()
		expectOnlyItsOwn("the raw transcript", readAll(raw.Open(s)))
		whole := whole(t, l, s)
		expectOnlyItsOwn("the export", toJSON(whole))
		item, err := rawItem(l, s, 1, 1)
		must(t, err)
		expectOnlyItsOwn("the raw item", item)
		expectHits(t, l, credential, "")
	}
	checkViews(l.Snapshot().Session("ses_a"))

	archive, err := zip.OpenReader(keeperOf(t, l).CopyOf(l.Snapshot().Session("ses_a")).Zip)
	must(t, err)
	defer archive.Close()
	var unpacked string
	for _, file := range archive.File {
		unpacked += readAll(file.Open())
	}
	expectOnlyItsOwn("the kept copy", unpacked)

	run(`DELETE FROM session WHERE id = 'ses_a'`)
	eventually(t, "the copy's turn", func() bool { s := l.Snapshot().Session("ses_a"); return s != nil && s.Kept })
	checkViews(l.Snapshot().Session("ses_a"))
}

func TestAnOutputSavedBesideADatabaseIsFoundKeptAndRestored(t *testing.T) {
	root := filepath.Join(t.TempDir(), "opencode")
	saved := writeFile(t, filepath.Join(root, "tool-output", "tool_1"), "start, and the omitted quince")
	run, quit := startOpenCode(t, filepath.Join(root, "opencode.db"))
	run(openCodeSchema + sessionRows("ses_a", "apple") + fmt.Sprintf(`INSERT INTO message VALUES ('m', 'ses_a', %d, %[1]d, '{"role":"assistant"}');
		INSERT INTO part VALUES ('p', 'm', 'ses_a', %[1]d, %[1]d,
			'{"type":"tool","tool":"grep","state":{"status":"completed","output":"start","metadata":{"outputPath":"/old/tool-output/tool_1"}}}')`, someTime+2))
	quit()
	l := keepingAll(t, t.TempDir(), root)
	expectHits(t, l, "quince", "ses_a/1")

	must(t, os.Remove(saved))
	must(t, os.Remove(filepath.Join(root, "opencode.db")))
	refresh(t, l)
	expectHits(t, l, "quince", "ses_a/1")

	restored := t.TempDir()
	_, err := archive.Restore(keeperOf(t, l).Zips(t.Context(), l.Snapshot().Session("ses_a")), restored)
	must(t, err)
	expectHits(t, indexed(t, restored), "quince", "ses_a/1")
}

func TestEveryChangeOfALargeDatabaseShows(t *testing.T) {
	const numbers = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d) `
	dir := t.TempDir()
	run, _ := startOpenCode(t, filepath.Join(dir, "opencode.db"))
	run(openCodeSchema + sessionRows("ses_old", "apple") + sessionRows("ses_gone", "banana") + sessionRows("ses_long", "cherry") +
		fmt.Sprintf(numbers+`INSERT INTO part SELECT 'p' || i, 'ses_long_m1', 'ses_long', 1, 1, '{"type":"agent"}' FROM n`, 20_000))
	l := open(t, t.TempDir(), dir)
	l.Follow()
	awaitHits(t, l, "apple", "ses_old/1")

	run(promptRows("ses_old", 2, "damson") + sessionRows("ses_new", "elder"))
	awaitHits(t, l, "damson", "ses_old/2")
	awaitHits(t, l, "elder", "ses_new/1")
	run(`UPDATE session SET title = 'Quinces' WHERE id = 'ses_gone'`)
	awaitHits(t, l, "quinces", "ses_gone/1")
	run(`DELETE FROM session WHERE id = 'ses_gone'`)
	awaitHits(t, l, "banana", "")
	if got, want := shown(t, l, "damson"), shown(t, indexed(t, dir), "damson"); got != want {
		t.Error("following gave another index than a fresh one")
	}
}
