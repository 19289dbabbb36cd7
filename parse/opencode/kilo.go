package opencode

import (
	"math"
	"path/filepath"
	"strings"

	"turnlog/parse"
)

// Kilo Code is a fork of OpenCode since 2026. Only its names for files and commands differ.
const (
	kilo      = "kilo"
	kiloLabel = "Kilo Code"
)

// client returns the name of the program whose session this is, which only the path tells.
func (r *reader) client() string {
	if isDatabaseOf(kilo, r.src.Path) || filepath.Base(parse.Absolute(r.dataFolder())) == kilo {
		return kilo
	}
	return "opencode"
}

// imported reports whether Kilo made the session of a task from its earlier extension.
func (t *transcript) imported() bool { return strings.HasPrefix(t.id, sessionPrefix+"migrated_") }

// describeImport gives such a session the task's id, so that only one of the two is
// shown. That is the task, which says more, until the session has been continued.
func (r *reader) describeImport() {
	if !r.imported() || r.slug == "" || len(r.messages) == 0 {
		return
	}
	r.b.ID, r.b.Copy = r.slug, parse.Copy{Of: kilo + ":" + r.slug}
	if !strings.HasPrefix(r.messages[len(r.messages)-1].id, messagePrefix+"migrated_") {
		r.b.Copy.Rank = math.MaxInt32
	}
}
