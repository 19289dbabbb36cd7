package mask

import (
	"sort"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// jsonQuote stands in a view for the quotes that delimit JSON strings. No
// secret reaches across one, which is what keeps masked JSON valid.
const jsonQuote = '\x01'

// maxEscapeDepth is how often text may have been quoted within other text.
const maxEscapeDepth = 4

// find returns the secrets in a text, in any order and perhaps overlapping.
func find(text string, rules func(*scanner)) []secret {
	if start := strings.TrimLeft(text, spaces); start == "" || !strings.Contains(`{["`, start[:1]) || !lazyjson.Valid(text) {
		return findEscaped(text, rules, 0)
	}
	v := unescaped(text, true)
	found := findEscaped(v.text, rules, 1)
	return v.inSource(insideStrings(v.text, found))
}

// findEscaped looks at a text as it stands, and again with its backslashes
// undone, since nothing says whether they are escapes.
func findEscaped(text string, rules func(*scanner), depth int) []secret {
	if strings.Contains(text, "\x1b") {
		v, addresses := uncoloured(text, rules)
		return append(v.inSource(findEscaped(v.text, rules, depth)), addresses...)
	}
	found := scan(text, rules)
	holdsJSON := depth > 0 && strings.Contains(text, `":"`)
	if depth < maxEscapeDepth && (holdsJSON || strings.Contains(text, `\`)) {
		if v := unescaped(text, false); v.text != text {
			found = append(v.inSource(findEscaped(v.text, rules, depth+1)), found...)
		}
	}
	return found
}

// insideStrings deals with what was found between the strings of a JSON text:
// a number is replaced by a string, and nothing else there can be a secret.
func insideStrings(text string, found []secret) []secret {
	sort.SliceStable(found, func(i, j int) bool { return found[i].start < found[j].start })
	kept, counted, inside := found[:0], 0, false
	for _, f := range found {
		inside = inside != (strings.Count(text[counted:f.start], string(jsonQuote))%2 == 1)
		counted = f.start
		if quote := strings.IndexByte(text[f.start:f.end], jsonQuote); quote >= 0 {
			f.end = f.start + quote
		}
		if !inside && digit.all(f.value) && strings.Contains(":[,"+spaces, text[f.start-1:f.start]) && strings.Contains(",]}"+spaces, text[f.end:f.end+1]) {
			f.replacement = strconv.Quote(Placeholder)
		} else if !inside || f.start == f.end {
			continue
		}
		kept = append(kept, f)
	}
	return kept
}

// view is a text with its escapes undone, and the way back to its source.
type view struct {
	text   string
	shifts []shift
}

// shift says that the view from this offset on is the source from that one.
type shift struct {
	view, source int
	dropped      bool // the escape before it left nothing in the view
}

func (v *view) inSource(found []secret) []secret {
	for i := range found {
		found[i].start, found[i].end = v.source(found[i].start, false), v.source(found[i].end, true)
	}
	return found
}

// source translates an offset. A secret ends before a colour code that follows it.
func (v *view) source(offset int, isEnd bool) int {
	i := sort.Search(len(v.shifts), func(i int) bool {
		s := v.shifts[i]
		return s.view > offset || s.view == offset && isEnd && s.dropped
	})
	if i == 0 {
		return offset
	}
	return v.shifts[i-1].source + offset - v.shifts[i-1].view
}

// shortEscapes are JSON's, and the one that Markdown puts into keys.
var shortEscapes = [256]byte{'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/', '_': '_'}

var startsEscapeOrLine = classOf("\"\n\\" + string(jsonQuote))

// unescaped undoes JSON's escapes. The quotes that were not escaped become
// jsonQuote: all of them if the text is JSON, and otherwise those of each line
// that could be JSON, so that a string there starts and ends a line of its own.
func unescaped(text string, isJSON bool) view {
	var v view
	out := make([]byte, 0, len(text))
	var quotesAt []int
	lineStart, shiftsBefore := 0, 0
	endLine := func(end int) {
		if isJSON || len(quotesAt) > 0 && len(quotesAt)%2 == 0 && (len(v.shifts) > shiftsBefore || strings.Contains(text[lineStart:end], `":"`)) {
			for _, at := range quotesAt {
				out[at] = jsonQuote
			}
		}
		quotesAt, lineStart, shiftsBefore = quotesAt[:0], end, len(v.shifts)
	}
	for i := 0; i < len(text); i++ {
		plain := i
		for i < len(text)-1 && !startsEscapeOrLine[text[i]] {
			i++
		}
		out = append(out, text[plain:i]...)
		c := text[i]
		switch c {
		case '"':
			quotesAt = append(quotesAt, len(out))
		case '\n', jsonQuote:
			endLine(i)
		case '\\':
			if meant, size := escapeAt(text[i:]); size > 0 {
				c, i = meant, i+size-1
				v.shifts = append(v.shifts, shift{view: len(out) + 1, source: i + 1})
			}
		}
		out = append(out, c)
	}
	endLine(len(text))
	v.text = string(out)
	return v
}

// escapeAt reads one escape as one byte, so that no secret ends in the middle of it.
func escapeAt(text string) (meant byte, size int) {
	if len(text) >= 6 && text[1] == 'u' {
		code, err := strconv.ParseUint(text[2:6], 16, 16)
		switch {
		case err != nil:
			return 0, 0
		case code > 0x7f || code == jsonQuote:
			return 0xff, 6
		}
		return byte(code), 6
	}
	if len(text) >= 2 && shortEscapes[text[1]] != 0 {
		return shortEscapes[text[1]], 2
	}
	return 0, 0
}

// uncoloured drops terminal escapes. Some carry text of their own, such as a
// link's address, so it also returns the secrets in those.
func uncoloured(text string, rules func(*scanner)) (v view, inEscapes []secret) {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		if text[i] != '\x1b' {
			out = append(out, text[i])
			i++
			continue
		}
		size := escapeSize(text[i:])
		if size > 2 && text[i+1] != '[' {
			for _, f := range scan(strings.TrimRight(text[i+2:i+size], "\a\x1b\\"), rules) {
				f.start, f.end = f.start+i+2, f.end+i+2
				inEscapes = append(inEscapes, f)
			}
		}
		i += size
		v.shifts = append(v.shifts, shift{view: len(out), source: i, dropped: true})
	}
	v.text = string(out)
	return v, inEscapes
}

// escapeSize measures a terminal escape, which ends with its line or JSON string at the latest.
func escapeSize(text string) int {
	size, _, _ := parse.ScanEscape(text)
	if end := strings.IndexAny(text[:size], "\n"+string(jsonQuote)); end >= 0 {
		return min(end, 2)
	}
	return size
}

// colourCodes returns those within a secret, which the text after it still needs.
func colourCodes(text string) string {
	var codes strings.Builder
	for i := strings.IndexByte(text, '\x1b'); i >= 0; i = strings.IndexByte(text, '\x1b') {
		size, _, command := parse.ScanEscape(text[i:])
		if command == 'm' {
			codes.WriteString(text[i : i+size])
		}
		text = text[i+size:]
	}
	return codes.String()
}
