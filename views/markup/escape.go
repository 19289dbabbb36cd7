package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	writeEscaped(&out, text)
	return out.String()
}

// writeEscaped writes text as the content of an element.
func writeEscaped(out *strings.Builder, text string) {
	written := 0
	for i := 0; i < len(text); {
		c, size := text[i], 1
		var replacement string
		switch {
		case c == '&':
			replacement = "&amp;"
		case c == '<':
			replacement = "&lt;"
		case c == '>':
			replacement = "&gt;"
		case c < ' ' || c > '~':
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			if shown := Visible(r); shown != r || r == utf8.RuneError {
				replacement = string(shown)
			}
		}
		if replacement != "" {
			out.WriteString(text[written:i])
			out.WriteString(replacement)
			written = i + size
		}
		i += size
	}
	out.WriteString(text[written:])
}

// writeAttribute writes an attribute, with the space that goes before it.
func writeAttribute(out *strings.Builder, name, value string) {
	out.WriteString(" " + name + `="`)
	out.WriteString(strings.ReplaceAll(escape(value), `"`, "&quot;"))
	out.WriteByte('"')
}

// Visible returns a symbol in place of a control character, such as ␛ for
// escape, so that it neither acts nor goes unseen.
func Visible(r rune) rune {
	switch {
	case r == '\n' || r == '\t' || !unicode.IsControl(r):
		return r
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	}
	return utf8.RuneError
}
