package patch

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestPatchLanguage(t *testing.T) {
	patch := "*** Begin Patch\r\n*** Add File: new.md\n+*** Title\n++1\n*** Delete File: /tmp/gone\n" +
		"*** Update File: a.go\n*** Move to: b.go\n first\n\n--- rule\n@@ type T\n@@ func F\n+@@ added\n*** End of File\n*** End Patch\n+stray\n"
	parsetest.Equal(t, "edits", Edits(patch, "/work"), []parse.Edit{
		{Path: "/work/new.md", Op: parse.OpCreate, Diff: "@@ -0,0 +1,2 @@\n+*** Title\n++1\n", Added: 2},
		{Path: "/tmp/gone", Op: parse.OpDelete},
		{Path: "/work/b.go", Op: parse.OpRename, OldPath: "/work/a.go", Diff: "@@\n first\n \n--- rule\n@@\n+@@ added\n", Added: 1, Removed: 1},
	})
}

func TestLoosePatch(t *testing.T) {
	patch := "*** Update File: a\n*** Move to: a\nunmarked\n-old\n@@\n*** Add File: b\n+cut"
	parsetest.Equal(t, "edits", UnnumberedEdits(patch, ""), []parse.Edit{
		{Path: "a", Diff: "@@\n unmarked\n-old\n", Removed: 1},
		{Path: "b", Op: parse.OpCreate, Diff: "@@\n+cut\n", Added: 1},
	})
}
