package search

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages of search from the bottom up. Each may import only those in earlier rows.
var layers = [][]string{
	{"words", "userfile", "filestate", "codec", "catalog"},
	{"query", "store", "facts", "status"},
	{"roots", "postings", "results", "changes/blame", "marks"},
	{"scan", "usage", "changes"},
	{"index"},
	{"archive", "engine"},
	{"indexer", "raw"},
	{""},
}

func dependencies(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, pattern).Output()
	must(t, err)
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		all[strings.Fields(line)[0]] = strings.Fields(line)[1:]
	}
	return all
}

func layerOf(path string) int {
	name, inSearch := strings.CutPrefix(path+"/", "turnlog/search/")
	return slices.IndexFunc(layers, func(row []string) bool { return inSearch && slices.Contains(row, strings.TrimSuffix(name, "/")) })
}

func TestImportsRunOneWay(t *testing.T) {
	forbidden := map[string][]string{
		"turnlog/parse":          {"turnlog/search", "turnlog/views", "turnlog/handlers", "turnlog/static"},
		"turnlog/search":         {"turnlog/views", "turnlog/handlers", "github.com/labstack/echo"},
		"turnlog/search/catalog": {"turnlog/parse/agents"},
		"turnlog/views": {
			"turnlog/handlers", "github.com/labstack/echo",
			"turnlog/search/store", "github.com/blevesearch/bleve", "go.etcd.io/bbolt", "modernc.org/sqlite",
		},
	}
	for path, deps := range dependencies(t, "turnlog/...") {
		isTool := strings.HasSuffix(path, "test") || strings.Contains(path, "/bench") || strings.HasPrefix(path, "turnlog/search/usage/")
		if strings.HasPrefix(path, "turnlog/search") && layerOf(path) < 0 && !isTool {
			t.Errorf("%s is in no layer", path)
		}
		for _, dep := range deps {
			if layerOf(path) >= 0 && layerOf(dep) >= layerOf(path) {
				t.Errorf("%s imports %s, which is not below it", path, dep)
			}
			for prefix, others := range forbidden {
				if strings.HasPrefix(path, prefix) && slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(dep, other) }) {
					t.Errorf("%s links %s", path, dep)
				}
			}
		}
	}
}
