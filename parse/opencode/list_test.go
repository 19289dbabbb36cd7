package opencode

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestListShowsWhichSessionChanged(t *testing.T) {
	talk := []said{user1("one"), reply1(text1("two")), user1("three")}
	c := startClient(t, credentials, schema1, schema2, session1("ses_a", talk...), session1("ses_b", talk...),
		session1("ses_new", talk...), session2("ses_new", user2("one"), user2("two")))
	parsetest.Equal(t, "time", parsetest.List(t, Format, c.path)["ses_a"].Modified.Truncate(time.Second), time.UnixMilli(epoch+3000))

	for _, test := range []struct{ what, statement, changed string }{
		{"an old part rewritten at the same size", `UPDATE part SET data = replace(data, 'one', 'uno'), time_updated = time_updated + 1 WHERE id = 'ses_a_m0_p0'`, "ses_a"},
		{"a part that grows", `UPDATE part SET data = replace(data, 'two', 'twenty') WHERE session_id = 'ses_b'`, "ses_b"},
		{"a message updated", `UPDATE message SET time_updated = time_updated + 1 WHERE id = 'ses_a_m1'`, "ses_a"},
		{"a part deleted", `DELETE FROM part WHERE id = 'ses_a_m1_p0'`, "ses_a"},
		{"a rename to the same length", `UPDATE session SET title = upper(title) WHERE id = 'ses_b'`, "ses_b"},
		{"an undo", `UPDATE session SET revert = '{"messageID":"ses_a_m2"}' WHERE id = 'ses_a'`, "ses_a"},
		{"a further undo", `UPDATE session SET revert = '{"messageID":"ses_a_m0"}' WHERE id = 'ses_a'`, "ses_a"},
		{"a redo", `UPDATE session SET revert = NULL WHERE id = 'ses_a'`, "ses_a"},
		{"a new row updated", `UPDATE session_message SET time_updated = time_updated + 1 WHERE seq = 0`, "ses_new"},
		{"a stale copy changed", `DELETE FROM part WHERE session_id = 'ses_new'`, ""},
		{"another table changed", `DELETE FROM credential`, ""},
		{"a checkpoint", `PRAGMA wal_checkpoint(TRUNCATE)`, ""},
		{"an upgrade", session2("ses_b", user2("one")), "ses_b"},
		{"a session deleted", `DELETE FROM session WHERE id = 'ses_a'`, "ses_a"},
	} {
		before := parsetest.List(t, Format, c.path)
		must(t, c.run(test.statement))
		after := parsetest.List(t, Format, c.path)
		maps.DeleteFunc(before, func(key string, was parse.Listed) bool { return after[key] == was })
		parsetest.Equal(t, test.what, parse.JoinPresent(" ", slices.Sorted(maps.Keys(before))...), test.changed)
	}
}

func TestTheNewestGenerationWins(t *testing.T) {
	old := []string{schema1, session1("ses_a", user1("stale")), session1("ses_b", user1("never converted"))}
	upgraded := closedDatabase(t, append(old, schema2, session2("ses_a", user2("current")))...)
	parsetest.Equal(t, "sessions", slices.Sorted(maps.Keys(parsetest.List(t, Format, upgraded))), []string{"ses_a", "ses_b"})
	wantOutline(t, readKey(t, upgraded, "ses_a"), "1 user: current")
	wantOutline(t, readKey(t, upgraded, "ses_b"), "1 user: never converted")

	copies := []parse.Copy{
		parsetest.Read(t, Format, writeTree(t, nil)).Copy,
		readKey(t, closedDatabase(t, old...), "ses_a").Copy,
		readKey(t, closedDatabase(t, schema2, session2("ses_a")), "ses_a").Copy,
	}
	parsetest.Equal(t, "copies", copies, []parse.Copy{{Of: "opencode:ses_a", Rank: 1}, {Of: "opencode:ses_a", Rank: 2}, {Of: "opencode:ses_a", Rank: 3}})
}

func TestANewDatabaseHasNoSessions(t *testing.T) {
	for _, path := range []string{parsetest.Write(t, t.TempDir(), "opencode.db", ""), closedDatabase(t, credentials), closedDatabase(t, schema1)} {
		parsetest.Equal(t, "sessions", len(parsetest.List(t, Format, path)), 0)
	}
}

func TestRecentSessionsAreListedAsAllAre(t *testing.T) {
	statements := []string{schema1, schema2, session1("ses_old", user1("a")), session1("ses_moved", user1("a")), session2("ses_moved", user2("a"))}
	for n := range 40 {
		statements = append(statements, session1(fmt.Sprint("ses_", n), user1("b")))
	}
	path := closedDatabase(t, append(statements, `INSERT INTO part VALUES ('p', 'ses_0_m0', 'ses_0', 1, 1, '{}'), ('q', 'm', 'ses_moved', 1, 1, '{}')`)...)
	recent, err := Format.Database.ListRecent(path)
	must(t, err)
	all, times := parsetest.List(t, Format, path), map[string]int{}
	for _, s := range recent {
		parsetest.Equal(t, s.Key, s, all[s.Key])
		times[s.Key]++
	}
	parsetest.Equal(t, "times listed", []int{times["ses_0"], times["ses_39"], times["ses_moved"], times["ses_old"], times["ses_1"]}, []int{1, 1, 1, 0, 0})
}

// largeDatabase has 500 sessions of 200 parts, every tenth of them 16 KB: 200 MB in all.
func largeDatabase(b *testing.B) string {
	const numbers = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) `
	return closedDatabase(b, schema1,
		fmt.Sprintf(numbers+`INSERT INTO session (id, title, time_created, time_updated) SELECT 'ses_' || i, 'Title', %d, %[2]d FROM n`, 500, epoch),
		fmt.Sprintf(numbers+`INSERT INTO message SELECT 'msg_' || i, 'ses_' || (i / 50), %d + i, %[2]d + i,
			json_object('role', iif(i %% 10, 'assistant', 'user'), 'system', hex(zeroblob(200))) FROM n`, 25_000, epoch),
		fmt.Sprintf(numbers+`INSERT INTO part SELECT 'prt_' || i, 'msg_' || (i / 4), 'ses_' || (i / 200), %d, %[2]d + i,
			json_object('type', 'text', 'text', hex(zeroblob(iif(i %% 10, 150, 8000)))) FROM n`, 100_000, epoch))
}

func BenchmarkDatabase(b *testing.B) {
	path := largeDatabase(b)
	b.Run("List", func(b *testing.B) {
		for b.Loop() {
			parsetest.List(b, Format, path)
		}
	})
	b.Run("ListRecent", func(b *testing.B) {
		for b.Loop() {
			_, err := Format.Database.ListRecent(path)
			must(b, err)
		}
	})
	b.Run("Read", func(b *testing.B) {
		b.SetBytes(parsetest.List(b, Format, path)["ses_250"].Size)
		for b.Loop() {
			readKey(b, path, "ses_250")
		}
	})
}
