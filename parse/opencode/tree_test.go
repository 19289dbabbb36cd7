package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// writeTree saves the session ses_a beside these files, and returns its path.
func writeTree(t *testing.T, files map[string]string) string {
	storage := filepath.Join(t.TempDir(), "storage")
	for name, content := range files {
		parsetest.Write(t, storage, name, content)
	}
	return parsetest.Write(t, storage, "session/global/ses_a.json",
		fmt.Sprintf(`{"id":"ses_a","directory":"/work/app","time":{"created":%d}}`, epoch))
}

func messageFile(role string, second int) string {
	return fmt.Sprintf(`{"id":"../../elsewhere","role":%q,"time":{"created":%d,"completed":%[2]d}}`, role, epoch+1000*second)
}

func TestTreeIsOrderedByTimeWhenIDsWrapAround(t *testing.T) {
	session := parsetest.Read(t, Format, writeTree(t, map[string]string{
		"message/ses_a/msg_fff.json": messageFile("user", 1),
		"message/ses_a/msg_000.json": messageFile("assistant", 2),
		"part/msg_fff/prt_1.json":    text1("before"),
		"part/msg_000/prt_2.json":    text1("second"),
		"part/msg_000/prt_1.json":    text1("first"),
		"part/msg_000/._prt_1.json":  "\x00\x05",
	}))
	wantOutline(t, session, "1 user: before", "1 assistant: first", "1 assistant: second")
	parsetest.Equal(t, "errors", session.Errors, nil)
}

func TestDamagedFilesOfATreeAreNamed(t *testing.T) {
	session := parsetest.Read(t, Format, writeTree(t, map[string]string{
		"message/ses_a/msg_1.json": messageFile("user", 1),
		"message/ses_a/msg_2.json": "",
		"part/msg_1/prt_1.json":    text1("asked"),
		"part/msg_2/prt_1.json":    `{"type":"step-start"}`,
		"part/msg_2/prt_2.json":    `{"type":"text","text":"cut sho`,
		"part/msg_2/prt_3.json":    text1("answered"),
	}))
	wantOutline(t, session, "1 user: asked", "1 assistant: answered")
	parsetest.Equal(t, "errors", session.Errors, []parse.Error{
		{Message: "message/ses_a/msg_2.json cannot be read: not a whole JSON object"},
		{Message: "part/msg_2/prt_2.json cannot be read: not a whole JSON object"},
	})
}

func TestTreeReadsTheSameFromItsSideFilesAlone(t *testing.T) {
	src := &parse.Source{Path: fixture(t)}
	session, err := parse.Read(Format, src)
	must(t, err)
	kept := parsetest.Memory{}
	for _, path := range append(parsetest.Paths(src.Sidecars()), src.Path) {
		if content, err := os.ReadFile(path); err == nil {
			kept[path] = string(content)
		}
	}
	again, err := parse.Read(Format, &parse.Source{Path: src.Path, From: kept})
	must(t, err)
	parsetest.Equal(t, "the copy", again, session)
}

func TestANewSessionDependsOnItsMissingFolder(t *testing.T) {
	src := &parse.Source{Path: writeTree(t, nil)}
	session, err := parse.Read(Format, src)
	must(t, err)
	parsetest.Equal(t, "errors", session.Errors, nil)
	parsetest.Equal(t, "watched", slices.ContainsFunc(parsetest.Paths(src.Sidecars()), func(sidecar string) bool {
		return strings.HasSuffix(filepath.ToSlash(sidecar), "storage/message/ses_a")
	}), true)
}

func TestSessionFileByARelativePathOrOutOfItsTree(t *testing.T) {
	path := parse.Absolute(fixture(t))
	content, err := os.ReadFile(path)
	must(t, err)
	t.Chdir(filepath.Dir(path))
	parsetest.Equal(t, "turns", len(parsetest.Read(t, Format, filepath.Base(path)).Turns), 2)

	alone := parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), "ses_a.json", string(content)))
	if len(alone.Errors) != 1 || !strings.Contains(alone.Errors[0].Message, "storage folder") {
		t.Errorf("errors: %v", alone.Errors)
	}
}
