package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnlog/handlers/cli/clitest"
)

func TestVersion1FilesOpenWhole(t *testing.T) {
	const rain, tides = "f38b2ffc-80a4-4f5a-91c9-bc701e7ea419", "01a0ae87-0fa4-7735-a156-9969e58b0810"
	home := clitest.NewHome(t)
	data := home.Path("data")
	clitest.Must(t, os.CopyFS(data, os.DirFS(clitest.Testdata("version1"))))
	server := home.Serve("--data-dir", data).Indexed()
	expect := func(address, path, want string) {
		t.Helper()
		if _, answer := server.Ask("GET", address, ""); gjson.Get(answer, path+"|@ugly").Raw != want {
			t.Errorf("%s: %s is %s, want %s", address, path, gjson.Get(answer, path).Raw, want)
		}
	}
	expect("/api/doctor", "[skipped,damaged,status.keepProblem]", "[[],[]]")
	expect("/api/config", "[sessionsRoot,roots,names]", `["/tmp/example/rollouts",["/tmp/example/laptop"],{"/tmp/example/laptop":"old-laptop"}]`)
	expect("/api/keeping", "[on,copies,only.#,stars]", `[true,4,4,[{"session":"`+rain+`"},{"session":"`+tides+`","turn":2}]]`)
	expect("/api/search?q=is:starred+agent:codex", "results.#.turn", "[2]")
	for id, want := range map[string]string{ // the last turn, and the replies and calls in all
		rain: "[3,5,8]", "agent-a7c41e90b25d3f68": "[1,1,2]", tides: "[2,3,14]", "ses_3d2b6767fffeStZsxnTSWsbCBp": "[2,3,4]",
	} {
		expect("/api/export?session="+id, `[turns.@reverse.0.id,turns.#.items|@flatten|#(type=="assistant")#|#,turns.#.items|@flatten|#(type=="tool_call")#|#]`, want)
	}

	const project = "claude/projects/-home-dev-rain-gauge/"
	for id, from := range map[string]struct {
		folder string
		files  int
	}{rain: {project, 3}, "agent-a7c41e90b25d3f68": {project + rain + "/subagents", 2}, tides: {"codex/sessions/2026/09/17", 1}} {
		paths := strings.Split(strings.TrimSpace(home.Output("restore", id, "--to", home.Path(id), "--data-dir", data)), "\n")
		if len(paths) != from.files {
			t.Errorf("%s was restored as %q", id, paths)
		}
		for _, path := range paths {
			if textOf(t, path) != textOf(t, clitest.Testdata(from.folder)+strings.TrimPrefix(path, home.Path(id))) {
				t.Errorf("%s differs from its original", path)
			}
		}
	}

	// What was forgotten is still passed over, while all else is kept.
	home.WithDemo().Output("keep", "--data-dir", data)
	expect("/api/kept?session=997898f0-277b-4be5-8839-cef1375850f0", "[only,copy]", "[false]")
	expect("/api/keeping", "due", "0")
}

func TestVersion1CopiesOfARewoundSessionBecomeOne(t *testing.T) {
	const rain, ferns = "f38b2ffc-80a4-4f5a-91c9-bc701e7ea419", "b946a84b-f889-4c25-8531-332b85fd6544"
	home := clitest.NewHome(t)
	data := home.Path("data")
	clitest.Must(t, os.CopyFS(data, os.DirFS(clitest.Testdata("version1/rewound"))))
	if state := home.Output("keep", "status", "--json", "--data-dir", data); gjson.Get(state, "[copies,only.#,problem]").Raw != "[2,2]" {
		t.Errorf("keeping is %s", state)
	}
	starred := gjson.Get(home.Output("search", "is:starred", "--json", "--data-dir", data), "results").Array()
	for i, want := range [][3]string{
		{rain, rain + "~v1", "I'll do the export myself"}, {rain, rain + "~v1", "Nice. Does anything else"},
		{ferns, "", "The ferns get their reminder"}, {ferns, ferns + "~v1", "Where do we decide"},
	} {
		if len(starred) != 4 || starred[i].Get("session").Str != want[0] || starred[i].Get("version").Str != want[1] || !strings.HasPrefix(starred[i].Get("snippet").Str, want[2]) {
			t.Fatalf("star %d is not %q: %v", i, want, starred)
		}
	}
	home.Output("restore", rain, "--to", "out", "--data-dir", data)
	if textOf(t, home.Path("out/earlier/1/"+rain+".jsonl")) != textOf(t, clitest.Testdata("claude/projects/-home-dev-rain-gauge/"+rain+".jsonl")) {
		t.Error("the earlier version differs from its original")
	}
	// The fuller copy was a session of its own at this address.
	if code, page := home.Serve("--data-dir", data).Indexed().Ask("GET", "/s/"+rain+"~e78b791e/3", ""); code != 200 || !strings.Contains(page, rain+"~v1") {
		t.Errorf("the old address gives %d", code)
	}
}
