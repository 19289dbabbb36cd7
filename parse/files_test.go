package parse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAnAgentCanRenameAndDeleteWhatIsBeingRead(t *testing.T) {
	const content = "{}\n{}\n"
	for name, open := range map[string]func(path string) (io.ReadCloser, error){
		"whole":          func(path string) (io.ReadCloser, error) { return (&Source{Path: path}).Open() },
		"from an offset": func(path string) (io.ReadCloser, error) { return (&Source{Path: path}).openAt(3) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "session.jsonl")
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			file, err := open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			if err := os.Rename(path, path+".old"); err != nil {
				t.Fatal(err)
			}
			if err := os.Remove(path + ".old"); err != nil {
				t.Fatal(err)
			}
			if text, err := io.ReadAll(file); err != nil || len(text) == 0 || !strings.HasSuffix(content, string(text)) {
				t.Errorf("read %q, %v", text, err)
			}
		})
	}
}

// The fault would show only on Windows, and only if an agent renamed the file at that moment.
func TestReadersOpenFilesOnlyShared(t *testing.T) {
	exclusive := []string{"Open", "OpenFile", "ReadFile", "ReadDir", "DirFS"}
	check := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || entry.Name() == "files_other.go" ||
			strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.SelectorExpr); ok && slices.Contains(exclusive, call.Sel.Name) {
				if from, ok := call.X.(*ast.Ident); ok && from.Name == "os" {
					t.Errorf("%s calls os.%s: use parse.Disk, parse.OpenShared or parse.ReadDir", path, call.Sel.Name)
				}
			}
		}
		return nil
	}
	for _, dir := range []string{".", "../search/scan", "../search/raw", "../search/indexer"} {
		if err := filepath.WalkDir(dir, check); err != nil {
			t.Fatal(err)
		}
	}
}
