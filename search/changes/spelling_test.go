package changes_test

import (
	"testing"

	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

func TestAFileIsFoundInAnyCaseAndNormalForm(t *testing.T) {
	const composed, decomposed = "Caf\u00e9", "cafe\u0301"
	for _, c := range []struct{ wrote, asked string }{
		{"/Users/dev/" + composed, "/users/DEV/" + decomposed},
		{"/Users/dev/" + decomposed, "/Users/dev/" + composed},
		{`C:\Code\` + composed, `c:\code\` + decomposed},
	} {
		const line = "let retries = 3;\n" // too little to tell a file by, so its path must
		log := readLog(t, Index(t, Save(t, t.TempDir(), Codex, does("a", c.wrote, 1, Edit{Path: "src/" + composed + ".js", After: line}))))
		path := c.asked + "/SRC/" + decomposed + ".js"
		want(t, "the history of "+path, story(log, path), "a/1")
		want(t, "that of its end", story(log, decomposed+".js"), "a/1")
		if found := log.Find(decomposed + ".js"); len(found) != 1 {
			t.Errorf("a search for its name finds %d files", len(found))
		}
		if got := authors(blameFile(t, log, changes.Tree{Path: path, Root: c.asked}, line)); got != "a" {
			t.Errorf("blame of %s gives %q", path, got)
		}
	}
}
