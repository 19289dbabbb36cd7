package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"turnlog/handlers/cli/clitest"
	"turnlog/search/summary"
)

func TestLogAndBriefWithAndWithoutAServer(t *testing.T) {
	home := clitest.NewHome(t).With("TZ=Asia/Tokyo")
	addResponse(home, "a1b2c3d4", `Log in with \u001b[2JDB_PASSWORD=plumtree77`, "claude-haiku-4-5")
	check := func(site string) {
		note := home.Output("log", "--from", "2026-01", "--to", "2026-01")
		contains(t, note, "## Saturday, January 3, 2026", "**shop** · 1 session · $1.05", `- Log in with DB\_PASSWORD=\[masked\] (Claude Code · $1.05)`)
		var log summary.Log
		text := home.Output("log", "--from", "all", "--project", "shop", "--json")
		clitest.Must(t, json.Unmarshal([]byte(text), &log))
		if e := log.Days[0].Projects[0].Sessions[0]; log.From != "2026-01-03" || e.Link != "/s/a1b2c3d4/1" || e.Usage.Cost.Value != 1.05 {
			t.Errorf("the log is %s", text)
		}
		brief := home.Output("brief", "a1b2c3d4", "--max-bytes", "1000")
		contains(t, brief, "> Go on", "> Done", site+"/s/a1b2c3d4/N")
		if all := note + text + brief; strings.Contains(all, "plumtree") || strings.Contains(all, "\x1b") {
			t.Errorf("a password or an escape is in:\n%s", all)
		}
	}
	check("http://127.0.0.1:4777")
	contains(t, home.Run("log").Stderr, "--from all")
	for _, wrong := range [][]string{{"log", "--from", "soon"}, {"brief"}, {"brief", "a1b2c3d4", "--max-bytes", "10"}} {
		if code := home.Run(wrong...).Code; code != 2 {
			t.Errorf("%v gives exit %d", wrong, code)
		}
	}
	contains(t, home.Run("brief", "none").Stderr, "no session has this id")
	check(home.Serve().Indexed().URL)
}

func TestATildeInAFlagIsTheHomeFolder(t *testing.T) {
	home := clitest.NewHome(t)
	addResponse(home, "a1b2c3d4", "Add a retry", "claude-haiku-4-5")
	home.Output("log", "--from", "all", "--data-dir=~/data", "--output=~/note.md")
	note, err := os.ReadFile(home.Path("note.md"))
	clitest.Must(t, err)
	contains(t, string(note), "- Add a retry")
	_, err = os.Stat(home.Path("data/cache"))
	clitest.Must(t, err)
}
