package opencode

import (
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestKiloHasItsOwnFolderAndName(t *testing.T) {
	home, chosen := t.TempDir(), filepath.Join(t.TempDir(), "work.sqlite")
	var found [][]string
	for _, root := range roots(parse.Env{Home: home, Getenv: func(name string) string { return map[string]string{"KILO_DB": chosen}[name] }})[1:] {
		found = append(found, []string{root.Name, root.Label, root.Dir})
	}
	data := filepath.Join(home, ".local", "share", kilo)
	parsetest.Equal(t, "roots", found, [][]string{{kilo, kiloLabel, data}, {"kilo-db", kiloLabel, chosen}})
	parsetest.Equal(t, "its checkouts are skipped", skips(filepath.Join(data, "worktree")), true)

	t.Setenv("KILO_DB", chosen)
	for _, path := range []string{filepath.Join(home, "kilo.db"), chosen} {
		change(t, path, schema1, session1("ses_a", user1("Go")))
		s := readKey(t, path, "ses_a")
		parsetest.Equal(t, path, []any{claimsDatabase(path), s.Agent, s.Resume.Commands}, []any{true, kilo, [][]string{{kilo, "--session", "ses_a"}}})
	}
}

func TestATaskThatKiloImported(t *testing.T) {
	const id = "ses_migrated_5e"
	// The session is dated at the task's end, so its messages are older, as those of a fork are.
	path := closedDatabase(t, schema1, session1(id, user1("Go")), `ALTER TABLE session ADD COLUMN slug`,
		`UPDATE session SET slug = 'task-7', time_created = time_created + 9000000`)
	continued := readKey(t, path, id)
	change(t, path, `UPDATE message SET id = 'msg_migrated_1'`, `UPDATE part SET message_id = 'msg_migrated_1'`)
	s := readKey(t, path, id)
	parsetest.Equal(t, "the session", []any{s.ID, s.Copy, parsetest.Contents(s, parse.User)}, []any{"task-7", parse.Copy{Of: "kilo:task-7"}, []string{"Go"}})
	parsetest.Equal(t, "once continued, it is shown in place of the task", continued.Copy.Rank > 100, true)
}
