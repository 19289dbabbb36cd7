package static

import (
	"net/http"
	"path"
	"strings"
)

// Some systems map .js to a type that browsers refuse to run, so package mime is not asked.
var mediaTypes = map[string]string{
	".css":     "text/css; charset=utf-8",
	".js":      "text/javascript; charset=utf-8",
	".svg":     "image/svg+xml",
	".LICENSE": "text/plain; charset=utf-8",
}

// Serve answers a GET or HEAD for the exact URL of a file. For any other request it
// writes nothing, and reports false.
func Serve(w http.ResponseWriter, r *http.Request) bool {
	name, found := strings.CutPrefix(r.URL.EscapedPath(), URL(""))
	if !found || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	content, err := Files.ReadFile(name)
	if err != nil {
		return false
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	w.Write(content)
	return true
}
