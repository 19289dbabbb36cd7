package cli_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"turnlog/handlers/cli/clitest"
	"turnlog/parse"
)

// A secret is named in one session, and only repeated in the others.
func TestEveryWayOutMasksARelativesSecret(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	write := func(s parse.Session, prompt string) {
		s.Agent, s.Cwd, s.StartedAt = "demo", "/home/dev/shop", time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
		s.Turns = []parse.Turn{{Items: []parse.Item{{Type: parse.User, Content: prompt}}}}
		text, err := json.Marshal(s)
		clitest.Must(t, err)
		home.Write(clitest.MainRoot+"/"+s.ID+".turnlog.json", string(text))
	}
	const repeat = "Sign in with gooseberry or tamarillo or quandong, please."
	write(parse.Session{ID: "parent"}, repeat+"\n\nDB_PASSWORD=gooseberry")
	write(parse.Session{ID: "child", Parent: "parent"}, repeat+"\n\nSMTP_PASSWORD=tamarillo")
	write(parse.Session{ID: "sibling", Parent: "parent"}, repeat)
	write(parse.Session{ID: "fork", ForkedFrom: "parent"}, repeat)
	write(parse.Session{ID: "unrelated"}, "FTP_PASSWORD=quandong")
	contains(t, home.Output("export", "sibling"), "with [masked] or [masked] or quandong", "2 values were masked")

	server := home.Serve().Indexed()
	wantEverywhere := func(want string) {
		t.Helper()
		for _, id := range []string{"parent", "child", "sibling", "fork"} {
			answers := []string{home.Output("export", id, "--format", "xml"), home.Output("share", id, "--preview")}
			link := strings.TrimPrefix(strings.TrimSpace(home.Output("share", id)), server.URL)
			for _, path := range []string{link, "/s/" + id + "/export?format=md", "/s/" + id + "/export?format=html", "/s/" + id + "/share/preview", "/api/export?format=md&turns=1&session=" + id} {
				_, text := server.Ask("GET", path, "")
				answers = append(answers, text)
			}
			_, text := server.Ask("POST", "/api/recall", `{"scope": {"all": true}, "read": {"session": "`+id+`"}}`)
			for _, answer := range append(answers, text) {
				contains(t, answer, want)
			}
		}
	}
	wantEverywhere("with [masked] or [masked] or quandong")
	write(parse.Session{ID: "fork", ForkedFrom: "parent"}, repeat+"\n\nFTP_PASSWORD=quandong")
	wantEverywhere("with [masked] or [masked] or [masked]")
}

func TestAnEarlierVersionAndItsSessionMaskEachOthersSecrets(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	write := func(second string) {
		home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: []string{"DB_PASSWORD=gooseberry", second, "Try tamarillo now"}})
	}
	write("Try gooseberry first.\n\nSMTP_PASSWORD=tamarillo")
	home.Output("keep")
	write("Scrubbed")
	contains(t, home.Output("export", keptID), "Try [masked] now")
	contains(t, home.Output("export", keptID+"~v1", "--turns", "2"), "Try [masked] first", "This is an earlier version")
}
