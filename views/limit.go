package views

import (
	"math"
	"strings"
	"unicode/utf8"
)

// limit bounds what is drawn of an item: each of its texts, and each of its
// lists, such as edits or images. What is left out is always announced.
type limit struct{ bytes, lines, entries int }

var (
	messageLimit = limit{bytes: 10_000, lines: 200, entries: 20}
	thoughtLimit = limit{bytes: 900, lines: 12, entries: 20}
	toolLimit    = limit{bytes: 1_200, lines: 20, entries: 20}
	landingLimit = limit{bytes: 24_000, lines: 500, entries: 50} // the item that a link names
	fullLimit    = limit{bytes: 500_000, lines: 10_000, entries: 500}
	// A file or a share has nowhere else to lead its reader, so it holds everything.
	noLimit = limit{bytes: math.MaxInt / 2, lines: math.MaxInt / 2, entries: math.MaxInt}
)

// Escapes, colours and marks can make HTML many times the size of its text, so
// a row that comes out larger than this is drawn again under a smaller limit.
const (
	maxRowBytes     = 100_000
	maxFullRowBytes = 3_000_000
)

func (l limit) smaller() limit { return limit{l.bytes / 3, l.lines / 3, l.entries / 2} }

// head returns the start of a text, ending with a whole line if one fits. A text
// that is only a little over the limit is not worth cutting.
func head(text string, l limit) string {
	if len(text) <= l.bytes+l.bytes/4 && strings.Count(text, "\n") <= l.lines+l.lines/4 {
		return text
	}
	text = text[:runeStart(text, l.bytes)]
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		if lines++; lines > l.lines {
			return text[:end]
		}
		if strings.HasSuffix(line, "\n") {
			end += len(line)
		}
	}
	if end > len(text)/2 {
		return text[:end]
	}
	return text
}

// shortened is head, with an ellipsis for what is left out.
func shortened(text string, l limit) string {
	if start := head(text, l); len(start) < len(text) {
		return start + "…"
	}
	return text
}

// excerpts returns the surroundings of the matches that end after the first
// `shown` bytes of a text. It stops at the budget, and counts the matches left.
func excerpts(text string, shown int, matches [][2]int, budget int) (pieces []string, left int) {
	const margin = 160
	var spans [][2]int
	for i, match := range matches {
		if match[1] <= shown {
			continue
		}
		if budget <= 0 {
			left = len(matches) - i
			break
		}
		start, end := wholeLines(text, match[0], min(match[1], match[0]+budget), margin)
		if last := len(spans) - 1; last >= 0 && start <= spans[last][1] {
			budget -= max(0, end-spans[last][1])
			spans[last][1] = max(end, spans[last][1])
		} else {
			budget -= end - start
			spans = append(spans, [2]int{start, end})
		}
	}
	for _, span := range spans {
		pieces = append(pieces, text[span[0]:span[1]])
	}
	return pieces, left
}

// wholeLines widens a match by a margin, less any parts of lines at the edges.
func wholeLines(text string, matchStart, matchEnd, margin int) (start, end int) {
	start, end = runeStart(text, max(0, matchStart-margin)), runeStart(text, matchEnd+margin)
	if i := strings.IndexByte(text[start:matchStart], '\n'); i >= 0 && start > 0 {
		start += i + 1
	}
	if i := strings.LastIndexByte(text[matchEnd:end], '\n'); i >= 0 && end < len(text) {
		end = matchEnd + i
	}
	return start, end
}

// runeStart moves an offset back to the start of a character, or the text's end.
func runeStart(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for back := 0; back < utf8.UTFMax-1 && offset > 0 && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}
