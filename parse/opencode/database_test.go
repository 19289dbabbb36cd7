package opencode

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile"
)

var twoSessions = []string{credentials, schema1, session1("ses_a", user1("old")), session1("ses_b", user1("somebody else's"))}

const newestRow = `UPDATE part SET data = '{"type":"text","text":"newest"}' WHERE session_id = 'ses_a'`

func TestReadingChangesNothingInTheFolder(t *testing.T) {
	for name, test := range map[string]struct {
		prepare func(*testing.T, *client)
		files   int
		prompt  string
	}{
		"client running": {func(*testing.T, *client) {}, 3, "newest"},
		"client in a transaction": {func(t *testing.T, c *client) {
			must(t, c.run("BEGIN IMMEDIATE; DELETE FROM part"))
		}, 3, "newest"},
		"client killed": {func(_ *testing.T, c *client) { c.kill() }, 3, "newest"},
		"client closed": {func(t *testing.T, c *client) { must(t, c.run(hangUp)) }, 1, "newest"},
		"no log mode":   {func(t *testing.T, c *client) { must(t, c.run("PRAGMA journal_mode = DELETE")) }, 1, "newest"},
		"copied without the index": {func(t *testing.T, c *client) {
			c.kill()
			must(t, os.Remove(c.path+sqlitefile.IndexSuffix))
		}, 2, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			c := startClient(t, twoSessions...)
			must(t, c.run("PRAGMA wal_checkpoint(TRUNCATE)", newestRow))
			test.prepare(t, c)
			before := fingerprint(t, filepath.Dir(c.path))
			parsetest.Equal(t, "files", len(before)-1, test.files)

			session := readKey(t, c.path, "ses_a")
			parsetest.Equal(t, "prompts", parsetest.Contents(session, parse.User), []string{test.prompt})
			warned := len(session.Errors) == 1 && strings.Contains(session.Errors[0].Message, "may be missing")
			parsetest.Equal(t, "a warning", warned, test.prompt == "old")
			parsetest.Equal(t, "sessions", len(parsetest.List(t, Format, c.path)), 2)
			parsetest.Equal(t, "in the dump", strings.Contains(parsetest.Dump(t, Format, c.path, "ses_a"), test.prompt), true)
			parsetest.Equal(t, "the folder", fingerprint(t, filepath.Dir(c.path)), before)
		})
	}
}

// The client adds a prompt and its reply in one transaction, checkpoints, and
// leaves and returns. No read may fail, or show half of a transaction.
func TestReadingWhileTheClientWrites(t *testing.T) {
	c := startClient(t, schema2, session2("ses_a"))
	const rounds = 150
	done := make(chan struct{})
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for seen := 0; ; time.Sleep(time.Millisecond) {
				session, err := parse.Read(Format, &parse.Source{Path: c.path, Key: "ses_a"})
				if err != nil {
					t.Error(err)
					return
				}
				prompts, replies := len(parsetest.Items(session, parse.User)), len(parsetest.Items(session, parse.Assistant))
				if prompts != replies || prompts < seen || len(session.Errors) > 0 {
					t.Errorf("%d prompts and %d replies after %d, with errors %v", prompts, replies, seen, session.Errors)
				}
				seen = prompts
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for n := range rounds {
		err := c.run(fmt.Sprintf(`INSERT INTO session_message (id, session_id, type, seq, data) VALUES
			('u%[1]d', 'ses_a', 'user', 2 * %[1]d, '{"text":"ping"}'),
			('a%[1]d', 'ses_a', 'assistant', 2 * %[1]d + 1, '{"content":[{"type":"text","text":"pong"}]}')`, n),
			[]string{"SELECT 1", "PRAGMA wal_checkpoint(TRUNCATE)", hangUp}[n%3])
		if err != nil {
			t.Errorf("the client was disturbed: %v", err)
		}
		time.Sleep(time.Millisecond)
	}
	close(done)
	readers.Wait()
	parsetest.Equal(t, "turns", len(readKey(t, c.path, "ses_a").Turns), rounds)
}

func TestAClientThatLeavesCannotTakeTheLogFromUnderARead(t *testing.T) {
	c := startClient(t, twoSessions...)
	release, err := sqlitefile.KeepLog(c.path)
	must(t, err)
	must(t, c.run(hangUp))
	for _, suffix := range []string{sqlitefile.LogSuffix, sqlitefile.IndexSuffix} {
		_, err := os.Stat(c.path + suffix)
		must(t, err)
	}

	release()
	must(t, c.run("SELECT count(*) FROM session", hangUp))
	parsetest.Equal(t, "files once the lock is gone", len(fingerprint(t, filepath.Dir(c.path)))-1, 1)
}

func TestNoReaderOutlivesItsRead(t *testing.T) {
	c := startClient(t, twoSessions...)
	readKey(t, c.path, "ses_a")
	parsetest.List(t, Format, c.path)
	must(t, c.run(hangUp)) // which deletes the log only if nobody else has it open
	parsetest.Equal(t, "files", len(fingerprint(t, filepath.Dir(c.path)))-1, 1)
}

func TestLogIsFoundBehindALinkAndAnOddName(t *testing.T) {
	c := startClient(t, twoSessions...)
	c.kill()
	odd := filepath.Join(t.TempDir(), "50% #1 é")
	must(t, os.Rename(filepath.Dir(c.path), odd))
	link := filepath.Join(t.TempDir(), "opencode.db")
	if err := os.Symlink(filepath.Join(odd, "opencode.db"), link); err != nil {
		t.Skip(err)
	}
	parsetest.Equal(t, "prompts", parsetest.Contents(readKey(t, link, "ses_a"), parse.User), []string{"old"})
}

func TestUnreadableDatabasesGivePathErrors(t *testing.T) {
	defer func(was time.Duration) { sqlitefile.BusyLimit = was }(sqlitefile.BusyLimit)
	sqlitefile.BusyLimit = 30 * time.Millisecond
	whole, err := os.ReadFile(closedDatabase(t, twoSessions...))
	must(t, err)
	folder := filepath.Join(t.TempDir(), "opencode.db")
	must(t, os.Mkdir(folder, 0o700))

	for cause, path := range map[string]string{
		"busy":                startClient(t, append(twoSessions, "PRAGMA locking_mode = EXCLUSIVE", newestRow)...).path,
		"not a database":      parsetest.Write(t, t.TempDir(), "opencode.db", strings.Repeat("text ", 500)),
		"malformed":           parsetest.Write(t, t.TempDir(), "opencode.db", string(whole[:len(whole)/2])),
		"not a regular file":  folder,
		"has no column data":  closedDatabase(t, schema1, "ALTER TABLE part DROP COLUMN data"),
		"but not message":     closedDatabase(t, credentials, schema1, "DROP TABLE message; CREATE VIEW message AS SELECT value AS data FROM credential"),
		"opencode-missing.db": filepath.Join(t.TempDir(), "opencode-missing.db"),
	} {
		_, listErr := Format.Database.List(path)
		_, readErr := parse.Read(Format, &parse.Source{Path: path, Key: "ses_a"})
		for _, err := range []error{listErr, readErr} {
			if _, ok := errors.AsType[*fs.PathError](err); !ok || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %T %[2]v", cause, err)
			}
		}
	}
}

func TestOnlyTheSessionsOwnRowsComeOut(t *testing.T) {
	c := startClient(t, twoSessions...)
	rows := parsetest.Dump(t, Format, c.path, "ses_a")
	parsetest.Equal(t, "rows", strings.Count(rows, "\n"), 3)
	everything := rows + fmt.Sprintf("%+v", readKey(t, c.path, "ses_a"))
	for _, private := range []string{secret, "ses_b", "somebody else"} {
		if strings.Contains(everything, private) {
			t.Errorf("%q is in %s", private, everything)
		}
	}
	for _, key := range []string{"", "' OR 1=1 --", "%"} {
		var out strings.Builder
		if err := Format.Database.Dump(&parse.Source{Path: c.path, Key: key}, &out); err == nil || out.Len() > 0 {
			t.Errorf("the key %q dumps %q", key, out.String())
		}
	}
}

func TestASessionMustBeChosen(t *testing.T) {
	path := closedDatabase(t, append(twoSessions, "UPDATE session SET time_updated = time_updated + 1 WHERE id = 'ses_b'")...)
	const choices = "give --session with one of these ids:\n  ses_b  Title of ses_b\n  ses_a  Title of ses_a"
	for key, gone := range map[string]bool{"": false, "ses_deleted": true} {
		_, err := parse.Read(Format, &parse.Source{Path: path, Key: key})
		if err == nil || !strings.HasSuffix(err.Error(), choices) || errors.Is(err, fs.ErrNotExist) != gone {
			t.Errorf("key %q: %v", key, err)
		}
	}
}

func TestARenamedDatabaseIsKnownByItsContent(t *testing.T) {
	renamed := filepath.Join(t.TempDir(), "backup.sqlite")
	must(t, os.Rename(closedDatabase(t, twoSessions...), renamed))
	for path, want := range map[string]bool{renamed: true, closedDatabase(t, credentials): false} {
		head, err := (&parse.Source{Path: path}).Head()
		must(t, err)
		parsetest.Equal(t, path, recognises(head) != parse.NoMatch, want)
	}
	parsetest.Equal(t, "title", readKey(t, renamed, "ses_a").Title, "Title of ses_a")
}

func TestColumnsMayComeAndGo(t *testing.T) {
	path := closedDatabase(t, append(twoSessions, `ALTER TABLE session DROP COLUMN revert; ALTER TABLE part DROP COLUMN time_updated;
		ALTER TABLE message ADD COLUMN api_key text DEFAULT '`+secret+`'`)...)
	parsetest.Equal(t, "sessions", len(parsetest.List(t, Format, path)), 2)
	wantOutline(t, readKey(t, path, "ses_a"), "1 user: old")
	parsetest.Equal(t, "a new column is dumped", strings.Contains(parsetest.Dump(t, Format, path, "ses_a"), secret), false)
}

func TestDamagedRowsCostOnlyThemselves(t *testing.T) {
	session := readSaved(t, session1("ses_a", user1("one"), reply1(text1("lost"), text1("kept")), user1("two")),
		`UPDATE part SET data = '{"type":"text","te' WHERE id = 'ses_a_m1_p1'; UPDATE message SET data = x'00ff' WHERE id = 'ses_a_m1';
		INSERT INTO part VALUES ('p', 'no message', 'ses_a', 0, 0, '{"type":"text"}')`)
	wantOutline(t, session, "1 user: one", "1 assistant: kept", "2 user: two", `2 meta unattached part: {"type":"text"}`)
	parsetest.Equal(t, "errors", session.Errors, []parse.Error{
		{Message: "message ses_a_m1: its data is not a whole JSON object"},
		{Message: "part ses_a_m1_p1: its data is not a whole JSON object"},
	})
}
