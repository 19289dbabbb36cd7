package transcript

import (
	"math"
	"slices"
	"strings"

	"turnlog/search/query"
	"turnlog/views/display"
)

// Limit bounds what is drawn of an item: each of its texts, and each of its
// lists, such as edits or images. What is left out is always announced.
type Limit struct{ Bytes, Lines, Entries int }

var (
	messageLimit = Limit{Bytes: 10_000, Lines: 200, Entries: 20}
	thoughtLimit = Limit{Bytes: 900, Lines: 12, Entries: 20}
	toolLimit    = Limit{Bytes: 1_200, Lines: 20, Entries: 20}
	landingLimit = Limit{Bytes: 24_000, Lines: 500, Entries: 50} // the item that a link names
	FullLimit    = Limit{Bytes: 500_000, Lines: 10_000, Entries: 500}
	// A file or a share cannot link to the rest of a text, so it cuts nothing.
	noLimit = Limit{Bytes: math.MaxInt / 2, Lines: math.MaxInt / 2, Entries: math.MaxInt}
)

// Escapes, colours and marks can make HTML many times the size of its text, so
// a row that comes out larger than this is drawn again under a smaller limit.
const (
	maxRowBytes     = 100_000
	maxFullRowBytes = 3_000_000
)

func (l Limit) smaller() Limit { return Limit{l.Bytes / 3, l.Lines / 3, l.Entries / 2} }

// Head returns the start of a text, ending with a whole line if one fits. A text
// that is only a little over the limit is not worth cutting.
func Head(text string, l Limit) string {
	if len(text) <= l.Bytes+l.Bytes/4 && strings.Count(text, "\n") <= l.Lines+l.Lines/4 {
		return text
	}
	text = text[:display.RuneStart(text, l.Bytes)]
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		if lines++; lines > l.Lines {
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

// Shortened is Head, with an ellipsis for what is left out.
func Shortened(text string, l Limit) string {
	if start := Head(text, l); len(start) < len(text) {
		return start + "…"
	}
	return text
}

// bestExcerpts is excerpts, but starts at the best match if the budget would not reach that.
func bestExcerpts(text string, shown int, marks query.Marks, budget int) (pieces []string, left int) {
	if pieces, left = excerpts(text, shown, marks.Ranges, budget); marks.Best < len(marks.Ranges)-left || left == 0 {
		return pieces, left
	}
	pieces, left = excerpts(text, shown, marks.Ranges[marks.Best:], budget)
	return pieces, left + marks.Best - slices.IndexFunc(marks.Ranges, func(r [2]int) bool { return r[1] > shown })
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
	start, end = display.RuneStart(text, max(0, matchStart-margin)), display.RuneStart(text, matchEnd+margin)
	if i := strings.IndexByte(text[start:matchStart], '\n'); i >= 0 && start > 0 {
		start += i + 1
	}
	if i := strings.LastIndexByte(text[matchEnd:end], '\n'); i >= 0 && end < len(text) {
		end = matchEnd + i
	}
	return start, end
}
