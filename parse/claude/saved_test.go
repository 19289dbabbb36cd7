package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func persisted(path string) obj {
	return result("c", "<persisted-output>\nOutput too large (50KB). Full output saved to: "+path+"\n\nPreview (first 2KB):\nstart\n</persisted-output>")
}

func TestSavedOutputIsReadFromTheSessionsFolder(t *testing.T) {
	dir := t.TempDir()
	sidecar := parsetest.Write(t, dir, sessionID+"/tool-results/out.txt", "start to end")
	for file, record := range map[string]obj{
		sessionID + ".jsonl":                   persisted("/moved/tool-results/out.txt"),
		sessionID + "/subagents/agent-a.jsonl": sidechain(persisted(`C:\moved\tool-results\out.txt`), nil),
		"agent-b.jsonl":                        sidechain(persisted("out.txt"), nil),
	} {
		src := &parse.Source{Path: parsetest.Write(t, dir, file, transcript(record))}
		s, err := parse.Read(Format, src)
		if err != nil {
			t.Fatal(err)
		}
		parsetest.Equal(t, file, parsetest.Contents(s, parse.ToolOutput), []string{"start to end"})
		sidecars := []string{sidecar}
		if strings.Contains(file, agentPrefix) {
			sidecars = append(sidecars, strings.TrimSuffix(src.Path, ".jsonl")+".meta.json")
		}
		slices.Sort(sidecars)
		parsetest.Equal(t, file+", sidecars", parsetest.Paths(src.Sidecars()), sidecars)
	}
}

func TestMissingSavedOutput(t *testing.T) {
	const note = "\n[Only the start is shown. The rest was saved in tool-results/out.txt: "
	output := func(details obj) string {
		return parsetest.Contents(readRecords(t, persisted("/gone/out.txt").with("toolUseResult", details)), parse.ToolOutput)[0]
	}
	parsetest.Equal(t, "all of it in stdout", output(obj{"stdout": "start to end"}), "start to end")
	for want, details := range map[string]obj{
		"start" + note:    nil,
		"start to" + note: {"stdout": "start to", "persistedOutputPath": "/gone/out.txt"},
	} {
		if got := output(details); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}

func TestTranscriptCannotNameOtherFiles(t *testing.T) {
	dir := t.TempDir()
	private := parsetest.Write(t, dir, "private/notes.txt", "private words")
	results := filepath.Dir(parsetest.Write(t, dir, sessionID+"/tool-results/other.txt", ""))
	parsetest.Write(t, dir, otherID+"/custom-title.json", "")
	for link, target := range map[string]string{
		filepath.Join(results, "link.txt"):          private,
		filepath.Join(dir, otherID, "tool-results"): filepath.Dir(private),
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for _, id := range []string{sessionID, otherID} {
		for _, path := range []string{private, "../../private/notes.txt", "link.txt", ".."} {
			got := parsetest.Contents(readAt(t, dir, id+".jsonl", persisted(path)), parse.ToolOutput)[0]
			if !strings.HasPrefix(got, "start\n[Only the start is shown.") {
				t.Errorf("%s in %s gives %q", path, id, got)
			}
		}
	}
}

func TestKeptCopyOwesNothingToTheDisk(t *testing.T) {
	dir := t.TempDir()
	path, results := filepath.Join(dir, sessionID+".jsonl"), filepath.Join(dir, sessionID, "tool-results")
	parsetest.Write(t, dir, sessionID+"/out.txt", "on the disk")
	if err := os.Symlink(filepath.Dir(results), results); err != nil {
		t.Skip(err)
	}
	kept := parsetest.Memory{path: transcript(persisted("out.txt")), filepath.Join(results, "out.txt"): "kept"}
	s, err := parse.Read(Format, &parse.Source{Path: path, From: kept})
	if err != nil {
		t.Fatal(err)
	}
	parsetest.Equal(t, "output", parsetest.Contents(s, parse.ToolOutput), []string{"kept"})
}
