package markup

import (
	"strings"
	"unicode/utf8"
)

// Quote starts each line of a transcript's text with "> ", so that a model or a person cannot
// take any of it for turnlog's own words. It takes as much as fits in room bytes, and returns the rest.
func Quote(text string, room int) (quoted, rest string) {
	var out strings.Builder
	out.WriteString("> ")
	for at, r := range text {
		switch {
		case out.Len()+utf8.UTFMax >= room:
			return out.String() + "\n", text[at:]
		case r == '\r' && strings.HasPrefix(text[at+1:], "\n"):
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			out.WriteString("\n> ")
		default:
			out.WriteRune(Visible(r))
		}
	}
	return out.String() + "\n", ""
}
