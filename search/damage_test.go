package search

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var damageQueries = []string{"retry", "back in:tool", "is:error"}

func randomRoot(t *testing.T) string {
	dir := t.TempDir()
	scripts, _ := dice{rand.New(rand.NewPCG(1, 2))}.sessions(30)
	for _, s := range scripts {
		s.save(t, dir)
	}
	return dir
}

func filesBelow(dir string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path[len(dir):])
		}
		return nil
	})
	return files
}

func indexFolder(t *testing.T, dir string) string {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(dir, "v*"))
	if len(folders) != 1 {
		t.Fatalf("the indexes are %v", folders)
	}
	return folders[0]
}

// zeroPart leaves a file's first and last bytes, by which it would be opened.
func zeroPart(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	clear(content[len(content)/8 : len(content)/2])
	return os.WriteFile(path, content, 0o600)
}

func TestDamageInsideAFileIsFound(t *testing.T) {
	root, clean := randomRoot(t), t.TempDir()
	l := open(t, clean, root)
	refresh(t, l)
	want := shown(t, l, damageQueries...)
	must(t, l.Close())

	for _, file := range filesBelow(clean) {
		indexDir := t.TempDir()
		must(t, os.CopyFS(indexDir, os.DirFS(clean)))
		must(t, zeroPart(indexDir+file))
		l := open(t, indexDir, root)
		refresh(t, l)
		if shown(t, l, damageQueries...) != want {
			t.Errorf("with a hole in %s, the index differs from a fresh one", file)
		}
		must(t, l.Close())
	}
}

func TestAWholeIndexSurvivesACrash(t *testing.T) {
	root, indexDir := randomRoot(t), t.TempDir()
	l := open(t, indexDir, root)
	refresh(t, l)
	folder := indexFolder(t, indexDir)
	must(t, l.Close())

	must(t, os.Remove(filepath.Join(folder, "closed")))
	l = open(t, indexDir, root)
	if indexFolder(t, indexDir) != folder {
		t.Error("a whole index was thrown away")
	}
	must(t, l.Close())

	writeFile(t, filepath.Join(folder, "opening"), "")
	if open(t, indexDir, root); indexFolder(t, indexDir) == folder {
		t.Error("an index whose opening crashed was opened again")
	}
}

func TestDamageWhileOpenIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(folder string) error{
		"cut":     func(folder string) error { return os.Truncate(filepath.Join(folder, "store", "1.pack"), 4096) },
		"deleted": func(folder string) error { return os.RemoveAll(filepath.Dir(folder)) },
	} {
		t.Run(name, func(t *testing.T) {
			root := randomRoot(t)
			l := open(t, t.TempDir(), root)
			l.Follow()
			eventually(t, "the first index", func() bool { return l.Status().Complete })
			if err := damage(indexFolder(t, l.folder.Dir())); err != nil {
				t.Skip(err)
			}
			says("new", "retry").save(t, root)
			want := shown(t, indexed(t, root), damageQueries...)
			eventually(t, "the repair", func() bool { return l.Status().Complete && shown(t, l, damageQueries...) == want })
			if strings.Contains(want, "damaged") {
				t.Error(want)
			}
		})
	}
}
