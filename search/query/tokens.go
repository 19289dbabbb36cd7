package query

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is one piece of a query, of the form [-][key:]value or [-][key:]"value".
type token struct {
	start, end int
	raw        string
	negated    bool
	key        string // the name of a filter, or ""
	value      string
	quoted     bool
	unclosed   bool
}

func tokenize(text string) []token {
	var tokens []token
	// A regular expression can only be first, filters aside. In it, a quote is
	// just a character.
	opening, inRegexp := true, false
	for at := 0; ; {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		if at == len(text) {
			return tokens
		}
		t := readToken(text[at:], !inRegexp)
		if opening && t.key == "" {
			inRegexp, opening = closedRegexp.MatchString(text[at:]), false
		}
		inRegexp = inRegexp && !strings.HasSuffix(t.raw, "/")
		t.start, t.end = at, at+len(t.raw)
		tokens = append(tokens, t)
		at = t.end
	}
}

var closedRegexp = regexp.MustCompile(`^/.+/(\s|$)`)

func readToken(text string, quotes bool) (t token) {
	rest := text
	// Neither --force nor -1 is an exclusion.
	if next, _ := utf8.DecodeRuneInString(text[1:]); text[0] == '-' && (unicode.IsLetter(next) || isQuote(next)) {
		t.negated, rest = true, text[1:]
	}
	if key, value, ok := strings.Cut(rest[:min(len(rest), longestFilterName+len(":/"))], ":"); ok {
		// Neither file:///tmp nor model::Item is a filter.
		_, known := filterTargets[strings.ToLower(key)]
		if after := rest[len(key)+1:]; known && !strings.HasPrefix(value, ":") && !strings.HasPrefix(after, "//") {
			t.key, rest = strings.ToLower(key), after
		}
	}

	end := strings.IndexFunc(rest, unicode.IsSpace)
	if first, size := utf8.DecodeRuneInString(rest); quotes && isQuote(first) {
		t.quoted, rest = true, rest[size:]
		end = strings.IndexFunc(rest, isQuote)
		t.unclosed = end < 0
	}
	if end < 0 {
		end = len(rest)
	}
	t.value, rest = rest[:end], rest[end:]
	if t.quoted {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	t.raw = text[:len(text)-len(rest)]
	return t
}

// isQuote includes the curly quotes that phones and word processors type.
func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' }

func spaceForQuote(r rune) rune {
	if isQuote(r) {
		return ' '
	}
	return r
}
