package search

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages of each folder from the bottom up; "" is the folder's own.
// Within a folder, a package may import only those in earlier rows.
var layers = map[string][][]string{
	"search": {
		{"words", "userfile", "filestate", "codec", "gctarget"},
		{"projects"},
		{"catalog"},
		{"query", "store", "facts", "status"},
		{"roots", "postings", "results", "changes/blame", "changes/compose", "marks"},
		{"scan", "usage", "changes"},
		{"index", "summary"},
		{"archive", "engine"},
		{"indexer", "raw"},
		{""},
	},
	"views": {
		{"display", "markup"},
		{"export"},
		{"transcript", "report"},
		{""},
	},
	"handlers": {
		{"access/peer", "browser", "instance", "outfile", "secrets", "service"},
		{"access", "download"},
		{"shares", "mcp"},
		{"app"},
		{"site", "api"},
		{"server", "client"},
		{"cli"},
	},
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

// layerOf returns a package's folder and its row in layers, or -1 if it has none.
func layerOf(path string) (folder string, layer int) {
	folder, name, _ := strings.Cut(strings.TrimPrefix(path, "turnlog/"), "/")
	return folder, slices.IndexFunc(layers[folder], func(row []string) bool { return slices.Contains(row, name) })
}

func TestImportsRunOneWay(t *testing.T) {
	forbidden := map[string][]string{
		"turnlog/parse":          {"turnlog/search", "turnlog/views", "turnlog/handlers", "turnlog/static"},
		"turnlog/search":         {"turnlog/views", "turnlog/handlers", "github.com/labstack/echo"},
		"turnlog/search/catalog": {"turnlog/parse/agents"},
		// Guests must reach nothing but a share's snapshot.
		"turnlog/handlers/shares": {"turnlog/search/index", "turnlog/search/raw", "turnlog/search/archive"},
		"turnlog/views": {
			"turnlog/handlers", "github.com/labstack/echo",
			"turnlog/search/store", "github.com/blevesearch/bleve", "go.etcd.io/bbolt", "modernc.org/sqlite",
		},
	}
	for path, deps := range dependencies(t, "turnlog/...") {
		isTool := strings.HasSuffix(path, "test") || strings.HasSuffix(path, "/faults") || strings.Contains(path, "/bench") || strings.HasPrefix(path, "turnlog/search/usage/")
		folder, layer := layerOf(path)
		if layers[folder] != nil && layer < 0 && !isTool {
			t.Errorf("%s is in no layer", path)
		}
		for _, dep := range deps {
			if depFolder, depLayer := layerOf(dep); layer >= 0 && depFolder == folder && depLayer >= layer {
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
