package cursor

import (
	"path"
	"regexp"
	"strings"
)

// citation is what Cursor puts after a fence: "12:30:src/cart.js" for lines of a file, and "js:src/cart.js" for a change to one.
var citation = regexp.MustCompile(`^(?:(\d+):(\d+)|([\w+#-]+)):\s*(.+)$`)

func citedFile(info string) (place, language string, cites bool) {
	switch m := citation.FindStringSubmatch(info); {
	case m == nil:
		return "", "", false
	case m[3] != "":
		return m[4], m[3], true
	default:
		return m[4] + ":" + m[1] + "-" + m[2], strings.TrimPrefix(path.Ext(m[4]), "."), true
	}
}
