package cli_test

import (
	"database/sql"
	"os"
	"testing"

	"turnlog/handlers/cli/clitest"
)

func TestExportMasksUnlessTold(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Use " + leaked, "Second"}})
	for _, source := range []string{file, "a"} {
		for _, format := range []string{"html", "md", "xml"} {
			masked := home.Run("export", source, "--format", format)
			lacks(t, masked.Stdout, leaked)
			contains(t, masked.Stdout, "1 value was masked")
			contains(t, masked.Stderr, "1 value was masked", "--secrets")
			contains(t, home.Output("export", source, "--format", format, "--secrets"), leaked)
			lacks(t, home.Output("export", source, "--format", format, "--turns", "2-"), "Use ", "Reply 1")
		}
		contains(t, home.Output("export", source, "--format", "json"), leaked)
		wantSaid(t, home.Run("export", source, "--turns", "5"), 1, "no such turn")
	}
	wantSaid(t, home.Run("export", file, "--session", "b"), 1, "only the session a")
}

func TestExportFromADatabase(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Path("opencode.db")
	db, err := sql.Open("sqlite", file)
	clitest.Must(t, err)
	_, err = db.Exec(`
		CREATE TABLE session (id, parent_id, directory, title, version, revert, time_created, time_updated);
		CREATE TABLE message (id, session_id, time_created, time_updated, data);
		CREATE TABLE part (id, message_id, session_id, time_created, time_updated, data);
		INSERT INTO session (id, time_created, time_updated) VALUES ('ses_one', 1780000000000, 1780000000000), ('ses_two', 1780000000000, 1780000009000);
		INSERT INTO message SELECT 'm' || id, id, time_created, time_updated, '{"role":"user"}' FROM session;
		INSERT INTO part SELECT 'p' || id, 'm' || id, id, time_created, time_updated, json_object('type', 'text', 'text', 'Asked in ' || id) FROM session;`)
	clitest.Must(t, err)
	clitest.Must(t, db.Close())

	one := home.Output("export", file, "--session", "ses_one")
	contains(t, one, "Asked in ses_one")
	lacks(t, one, "ses_two")
	wantSaid(t, home.Run("export", file), 1, "--session", "ses_two, ses_one")
	wantSaid(t, home.Run("export", file, "--session", "ses_three"), 1, "2 sessions")
	contains(t, home.Output("export", file, "--session", "ses_t"), "Asked in ses_two")
	wantSaid(t, home.Run("export", file, "--session", "ses_"), 1, `start with "ses_"`, "ses_two, ses_one")
}

func TestCommandsTakeTheStartOfAnID(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "ab11", Prompts: []string{"Plums"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "ab22", Prompts: []string{"Pears"}})
	contains(t, home.Output("export", "ab1"), "Plums")
	for _, command := range [][]string{{"export"}, {"forget"}, {"restore", "--to", home.Path("restored")}, {"share"}} {
		wantSaid(t, home.Run(append(command, "ab")...), 1, `ab11 "Plums"`, `ab22 "Pears"`)
	}
	home.Output("share", "ab2")
	wantSaid(t, home.Run("share", "--revoke", home.Output("share", "--list")[:3]), 0, "Revoked")
}

func TestOutputIsWhatWouldBePrinted(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Café \x1b[31m"}})
	commands := [][]string{{"usage", "--csv"}, {"export", "a"}}
	for _, format := range []string{"md", "html", "xml", "json", "md"} { // each replaces the one before
		commands = append(commands, []string{"export", file, "--format", format})
	}
	for _, command := range commands {
		printed := home.Output(append(command, "--output", "~/my export")...)
		written, err := os.ReadFile(home.Path("my export"))
		if err != nil || printed != "" || string(written) != home.Output(append(command, "--output", "-")...) {
			t.Errorf("%q printed %q and wrote %.200q (%v)", command, printed, written, err)
		}
	}
	wantSaid(t, home.Run("export", file, "-o", file), 1, "being exported")
	wantSaid(t, home.Run("export", "a", "-o", file), 1, "files of Codex")
	wantSaid(t, home.Run("usage", "--csv", "-o", file), 1, "files of Codex")
	wantSaid(t, home.Run("usage", "-o", "x"), 2, "--csv")
	wantSaid(t, home.Run("export", "a", "--turns", "9", "-o", "failed.md"), 1, "no such turn")
	if _, err := os.Stat(home.Path("failed.md")); err == nil {
		t.Error("a failed export left a file")
	}
}
