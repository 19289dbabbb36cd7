package shell

import "strings"

const wordEnds = " \t\r\n;&|()<>"

// endsPlain marks the bytes that end a word, or start a quote, an escape or a substitution.
var endsPlain = func() (marked [256]bool) {
	for _, c := range wordEnds + `'"\$` {
		marked[c] = true
	}
	return marked
}()

// word reads one word, and takes off its quotes.
func (s *splitter) word() string {
	if text, found := s.hereString(); found {
		return text
	}
	plain := 0
	for plain < len(s.text) && !endsPlain[s.text[plain]] {
		plain++
	}
	if plain == len(s.text) || strings.IndexByte(wordEnds, s.text[plain]) >= 0 {
		return s.take(plain)
	}
	var word strings.Builder
	for s.text != "" && strings.IndexByte(wordEnds, s.text[0]) < 0 {
		switch {
		case s.skip("\\\n", "\\\r\n"):
		case s.skip("$'"):
			word.WriteString(strings.ReplaceAll(s.singleQuoted(), `\n`, "\n"))
		case s.skip("'"):
			word.WriteString(s.singleQuoted())
		case s.skip(`"`):
			s.doubleQuoted(&word)
		case s.skip("$("):
			word.WriteString(s.substitution())
		default:
			// Before any other character, a backslash is part of a Windows path.
			word.WriteString(s.escaped(wordEnds + `'"\$#`))
		}
	}
	return word.String()
}

func (s *splitter) take(length int) (taken string) {
	taken, s.text = s.text[:length], s.text[length:]
	return taken
}

// escaped takes one byte, or the one after it if that is a backslash before one of these characters.
func (s *splitter) escaped(chars string) string {
	if len(s.text) > 1 && s.text[0] == '\\' && strings.IndexByte(chars, s.text[1]) >= 0 {
		s.take(1)
	}
	return s.take(1)
}

func (s *splitter) singleQuoted() (text string) {
	text, s.text, _ = strings.Cut(s.text, "'")
	return text
}

func (s *splitter) doubleQuoted(word *strings.Builder) {
	for {
		word.WriteString(s.take(indexOrEnd(s.text, `"\$`)))
		switch {
		case s.text == "" || s.skip(`"`):
			return
		case s.skip("$("):
			word.WriteString(s.substitution())
		default:
			word.WriteString(s.escaped("\"\\$`"))
		}
	}
}

// hereString reads PowerShell's @'…'@ or @"…"@.
func (s *splitter) hereString() (text string, found bool) {
	for _, quote := range [...]string{"'", `"`} {
		if s.text != "" && s.text[0] == '@' && s.skip("@"+quote+"\n", "@"+quote+"\r\n") {
			text, s.text, _ = strings.Cut(s.text, "\n"+quote+"@")
			return text, true
		}
	}
	return "", false
}

// substitution reads the commands of a $(…), and returns its value as far as that is known. A
// `cat` of a here-document is how agents pass a long message, so that is only its text.
func (s *splitter) substitution() string {
	if s.depth >= maxDepth {
		s.text = ""
		return ""
	}
	inner, before, text := s.inner(s.text), len(*s.commands), s.text
	inner.captured = true
	inner.list(s.current.Joined)
	s.text = inner.text
	if added := (*s.commands)[before:]; len(added) == 1 && added[0].Program == "cat" && added[0].Input != "" {
		*s.commands = (*s.commands)[:before]
		return added[0].Input
	}
	return "$(" + text[:len(text)-len(s.text)]
}
