package search

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	"turnlog/search/userfile"
)

func TestAFileThatAScannerHoldsIsNotTakenForDamage(t *testing.T) {
	root, indexDir := randomRoot(t), t.TempDir()
	l := open(t, indexDir, root)
	refresh(t, l)
	want, folder := shown(t, l, damageQueries...), indexFolder(t, indexDir)
	must(t, l.Close())

	for _, pattern := range []string{"store/journal", "store/*.pack", "messages.bleve/store/root.bolt", "details.bleve/store/*.zap"} {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		if len(paths) == 0 {
			t.Fatalf("the index has no %s", pattern)
		}
		held, err := windows.CreateFile(windows.StringToUTF16Ptr(paths[0]), windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
		must(t, err)
		_, err = Open(Options{Dir: indexDir, Roots: rootsAt(root)})
		if must(t, windows.CloseHandle(held)); !userfile.Held(err) {
			t.Fatalf("with %s held, opening gives %v", pattern, err)
		}
	}
	l = open(t, indexDir, root)
	if refresh(t, l); indexFolder(t, indexDir) != folder || shown(t, l, damageQueries...) != want {
		t.Error("the index is not as it was")
	}
}
