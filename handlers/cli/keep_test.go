package cli_test

import (
	"crypto/rand"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnlog/handlers/cli/clitest"
)

const keptID = "019e0000-0000-7000-8000-000000000001"

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	clitest.Must(t, err)
	return string(text)
}

func wantSaid(t *testing.T, result clitest.Result, code int, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, piece) {
			t.Errorf("want exit %d and %q, got %+v", code, piece, result)
		}
	}
}

// restored returns the transcript that the copy gives back.
func restored(t *testing.T, home *clitest.Home) string {
	t.Helper()
	return textOf(t, strings.TrimSpace(home.Output("restore", keptID, "--to", t.TempDir())))
}

func TestKeepRestoreAndForget(t *testing.T) {
	for name, serving := range map[string]bool{"alone": false, "beside a server": true} {
		t.Run(name, func(t *testing.T) {
			home := clitest.NewHome(t)
			path := home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: []string{"Peel the quince"}})
			other := home.Add(clitest.MainRoot, clitest.Transcript{ID: "019e0000-0000-7000-8000-000000000002", Prompts: []string{"Stone the damson"}})
			original := textOf(t, path)
			if serving {
				home.Serve()
			}
			wantSaid(t, home.Run("keep", "status"), 0, "Keeping is off", "0 transcripts")
			wantSaid(t, home.Run("restore", keptID, "--to", "out"), 1, "no kept copy", path)
			wantSaid(t, home.Run("keep"), 0, "Keeping is on", "2 transcripts")

			clitest.Must(t, os.Truncate(path, int64(strings.Index(original, "Reply"))))
			if restored(t, home) != original {
				t.Error("a shortened original was restored instead of its copy")
			}
			clitest.Must(t, os.Remove(path))
			wantSaid(t, home.Run("keep", "off"), 0, "Keeping is off", "1 transcript ", keptID+"  Peel the quince")
			clitest.Must(t, os.Remove(other))
			wantSaid(t, home.Run("search", "damson"), 0, "Nothing matches")
			home.Output("index", "--full")
			wantSaid(t, home.Run("search", "quince"), 0, "/s/"+keptID+"/1")
			if restored(t, home) != original {
				t.Error("the restored file differs from the original")
			}
			mine := home.Write("out/"+filepath.Base(path), "mine")
			if wantSaid(t, home.Run("restore", keptID, "--to", "out"), 1, "nothing is overwritten"); textOf(t, mine) != "mine" {
				t.Error("restore overwrote a file")
			}

			wantSaid(t, home.Run("forget", keptID), 0, "Forgotten")
			wantSaid(t, home.Run("search", "quince"), 0, "Nothing matches")
			wantSaid(t, home.Run("forget", keptID), 1, "no session has this id")
			filepath.WalkDir(home.Dir, func(path string, _ fs.DirEntry, _ error) error {
				if text, _ := os.ReadFile(path); strings.Contains(string(text), "quince") || strings.HasSuffix(path, ".zip") {
					t.Errorf("%s still holds the forgotten session", path)
				}
				return nil
			})
		})
	}
}

// grow writes the kept session, with padding that no copy can compress and the index does not store.
func grow(t *testing.T, home *clitest.Home, padding int, prompts ...string) (path, text string) {
	path = home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: prompts})
	noise := make([]byte, padding)
	rand.Read(noise)
	text = textOf(t, path) + `{"type":"event_msg","payload":{"type":"token_count"},"padding":"` + base64.StdEncoding.EncodeToString(noise) + "\"}\n"
	clitest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path, text
}

func TestBeingKilledWhileCopyingCostsNoCopy(t *testing.T) {
	// A copy is packed into one draft, and then joined with the earlier versions in a second.
	for _, drafts := range []int{1, 2} {
		home := clitest.NewHome(t)
		folder := gjson.Get(home.Output("keep", "--json"), "folder").Str
		begun := func() int {
			names, _ := filepath.Glob(filepath.Join(folder, "*.tmp"))
			return len(names)
		}
		prompts := []string{"First"}
		path, _ := grow(t, home, 0, prompts...)

		// The process may be done before the signal reaches it: then it gets more to copy.
		var before, after string
		for begun() == 0 {
			if prompts = append(prompts, "More"); len(prompts) > 20 {
				t.Fatal("the process was never caught copying")
			}
			before = restored(t, home)
			_, after = grow(t, home, 24<<20, prompts...)
			p := home.Start("keep")
			for begun() < drafts && !p.Exited() {
				runtime.Gosched()
			}
			p.Stop(os.Kill)
		}
		clitest.Must(t, os.Remove(path))
		if got := restored(t, home); got != before && got != after {
			t.Fatalf("killed with %d drafts, the copy has %d bytes: neither the %d before nor the %d after", drafts, len(got), len(before), len(after))
		}
		wantSaid(t, home.Run("doctor"), 0, "Unreadable files: none")

		clitest.Must(t, os.WriteFile(path, []byte(after), 0o600))
		if wantSaid(t, home.Run("keep"), 0, "1 transcript "); restored(t, home) != after {
			t.Error("the next run did not finish the copy")
		}
	}
}

func TestAFailingWriteCostsNoCopy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the limit on a file's size needs a shell's ulimit")
	}
	home := clitest.NewHome(t)
	limited := func(args ...string) clitest.Result {
		command := home.Command(args...)
		command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 4096 && exec "$@"`, "sh"}, command.Args...)
		return home.StartCommand(command).Wait()
	}
	_, before := grow(t, home, 0, "First")
	home.Output("keep")
	path, after := grow(t, home, 8<<20, "First", "Second")
	wantSaid(t, limited("keep"), 1, "could not be kept", "file too large")
	wantSaid(t, limited("doctor"), 0, "Keeping has failed", "file too large")

	clitest.Must(t, os.Remove(path))
	if restored(t, home) != before {
		t.Fatal("the earlier copy did not survive")
	}
	clitest.Must(t, os.WriteFile(path, []byte(after), 0o600))
	if wantSaid(t, home.Run("keep"), 0, "1 transcript "); restored(t, home) != after {
		t.Error("with room again, the copy was not brought up to date")
	}
}

func TestForgettingTellsOfSharedLinks(t *testing.T) {
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: []string{"Peel the quince"}})
	server := home.Serve().Indexed()
	const warning = "Guests can go on reading"
	if _, page := server.Ask("GET", "/s/"+keptID+"/forget", ""); strings.Contains(page, warning) {
		t.Error("the page warns although nothing is shared")
	}
	home.Output("share", keptID)
	if _, page := server.Ask("GET", "/s/"+keptID+"/forget", ""); !strings.Contains(page, warning) {
		t.Error("the page does not warn")
	}
	wantSaid(t, home.Run("forget", keptID), 0, warning)
}

func TestScrubbedTextLeavesOnlyWhenAskedFor(t *testing.T) {
	home := clitest.NewHome(t)
	write := func(second string) {
		home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: []string{"Peel the quince", second}})
	}
	write("The code is zebrafinch")
	home.Output("keep")
	link := strings.Fields(home.Output("search", "zebrafinch"))
	write("The code is gone")
	wantSaid(t, home.Run("search", "zebrafinch"), 0, "earlier version", "/s/"+keptID+"~v1/2", "1 matching turn")
	wantSaid(t, home.Run("search", "code"), 0, "/s/"+keptID+"/2", "1 matching turn")
	for _, args := range [][]string{{"export", keptID}, {"export", keptID, "--format", "json"}, {"share", keptID, "--preview"}} {
		if out := home.Output(args...); strings.Contains(out, "zebrafinch") || !strings.Contains(out, "The code is gone") {
			t.Errorf("%v gives %s", args, out)
		}
	}
	wantSaid(t, home.Run("share", link[len(link)-1]), 1, "has moved or is gone")
	wantSaid(t, home.Run("export", keptID+"~v1"), 0, "zebrafinch", "earlier version")

	wantSaid(t, home.Run("forget", keptID, "--earlier"), 0, "earlier versions are forgotten")
	wantSaid(t, home.Run("search", "zebrafinch"), 0, "Nothing matches")
	wantSaid(t, home.Run("keep", "status"), 0, "1 transcript ")
}

func TestForgettingLeavesNoTextInAnIdleInstance(t *testing.T) {
	t.Parallel()
	home, data := clitest.NewHome(t), t.TempDir()
	other := home.With("CLAUDE_CONFIG_DIR=" + home.Path("other"))
	original := home.Add(clitest.MainRoot, clitest.Transcript{ID: keptID, Prompts: []string{"The code is zebrafinch"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "stays", Prompts: []string{"Hello"}})
	home.Output("keep", "--data-dir", data)
	clitest.Must(t, os.Remove(original))
	contains(t, other.Output("search", "zebrafinch", "--data-dir", data), keptID)

	home.Output("forget", "stays", "--data-dir", data)
	if dirs := instances(t, data); len(dirs) != 2 {
		t.Errorf("no text was erased, yet the instances are %v", dirs)
	}
	home.Output("forget", keptID, "--data-dir", data)
	if dirs := instances(t, data); len(dirs) != 1 || !strings.HasPrefix(filepath.Base(dirs[0]), "main-") {
		t.Errorf("the instances are %v", dirs)
	}
	lacks(t, other.Output("search", "zebrafinch", "--data-dir", data), keptID)
}
