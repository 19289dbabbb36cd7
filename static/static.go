// Package static holds the site's style sheets, scripts and icon.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"sync"
)

// Files is everything that is served under /static/.
//
//go:embed *.css *.js *.svg htmx.LICENSE css js
var Files embed.FS

// Version is a hash of all Files. One hash for all of them lets our scripts
// import each other by relative address.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, name := range append(Glob("*.*"), Glob("*/*")...) {
		content, _ := Files.ReadFile(name) // embedded, so it is there
		fmt.Fprintln(hash, name, len(content))
		hash.Write(content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:5])
})

// URL is the address of a file. It changes with the content, so browsers may
// keep the answer for good.
func URL(name string) string { return "/static/" + Version() + "/" + name }

// Glob lists the files that match a pattern, in order of name.
func Glob(pattern string) []string {
	names, _ := fs.Glob(Files, pattern) // a bad pattern matches nothing
	return names
}
