package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"turnlog/views/display"
	"turnlog/views/markup"
)

// section is a part of a brief. write returns at most room bytes, and may return none.
type section struct {
	heading string
	weight  int // its claim on the room, against the others'
	write   func(room int) string
}

func (s section) render(room int) string {
	heading := "\n## " + s.heading + "\n"
	if body := s.write(max(0, room-len(heading))); body != "" && len(heading)+len(body) <= room {
		return heading + body
	}
	return ""
}

// fit writes the sections within room. It also returns the headings of those that had something to say and no room for it.
func fit(sections []section, room int) (text string, dropped []string) {
	wants, weights := make([]int, len(sections)), make([]int, len(sections))
	for i, s := range sections {
		wants[i], weights[i] = len(s.render(MaxBriefBytes)), s.weight
	}
	texts, spare := make([]string, len(sections)), room
	for i, share := range divide(room, wants, weights) {
		texts[i] = sections[i].render(share)
		spare -= len(texts[i])
	}
	// A section ends at a whole line, which leaves some room for the weightier ones.
	for _, i := range sortedIndexes(len(sections), func(a, b int) int { return weights[b] - weights[a] }) {
		if longer := sections[i].render(len(texts[i]) + spare); len(longer) > len(texts[i]) {
			texts[i], spare = longer, spare-len(longer)+len(texts[i])
		}
	}
	for i, s := range sections {
		if texts[i] == "" && wants[i] > 0 {
			dropped = append(dropped, strings.ToLower(s.heading))
		}
	}
	return strings.Join(texts, ""), dropped
}

// divide shares room by weight. What one does not want goes to the others.
func divide(room int, wants, weights []int) []int {
	shares, weight := make([]int, len(wants)), 0
	for _, w := range weights {
		weight += w
	}
	for _, i := range sortedIndexes(len(wants), func(a, b int) int { return cmp.Compare(wants[a]*weights[b], wants[b]*weights[a]) }) {
		shares[i] = min(wants[i], room*weights[i]/weight)
		room, weight = room-shares[i], weight-weights[i]
	}
	return shares
}

func sortedIndexes(n int, compare func(a, b int) int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, compare)
	return indexes
}

// fitLines takes lines from the start while they fit, and counts the rest.
func fitLines(lines []string, room int) string {
	more := func(n int) string { return fmt.Sprintf("(and %s more)\n", display.Number(n)) }
	var out strings.Builder
	for i, line := range lines {
		needed := len(line) + 1
		if i < len(lines)-1 {
			needed += len(more(len(lines)))
		}
		if out.Len()+needed > room {
			if i == 0 {
				return ""
			}
			return out.String() + more(len(lines)-i)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// leastQuote is the room below which a cut text would say nothing.
const leastQuote = 100

// quoteEnds quotes a text within room. Of one that is too long it keeps the start and, with
// endShare of the room, the end, and says how much lies between. It returns "" if there is too little room.
func quoteEnds(text string, room int, endShare float64) string {
	text = squeeze(text)
	if whole, rest := markup.Quote(text, room+2*utf8.UTFMax); rest == "" && len(whole) <= room {
		return whole
	}
	if room < leastQuote {
		return ""
	}
	gap := func(n int) string { return "(" + display.Size(n) + " left out)\n" }
	room -= len(gap(999_999))
	var end, quotedEnd string
	for size := min(int(float64(room)*endShare), len(text)/2); size >= leastQuote/2; size -= size / 8 {
		end = fromBreak(text[display.RuneStart(text, len(text)-size):])
		if quotedEnd, _ = markup.Quote(end, MaxBriefBytes); len(quotedEnd) <= int(float64(room)*endShare) {
			break
		}
		end, quotedEnd = "", ""
	}
	text = text[:len(text)-len(end)]
	_, rest := markup.Quote(text, room-len(quotedEnd))
	start := toBreak(text[:len(text)-len(rest)])
	quotedStart, _ := markup.Quote(start, MaxBriefBytes)
	return quotedStart + gap(len(text)-len(start)) + quotedEnd
}

// squeeze drops blank lines, each of which would cost three bytes.
func squeeze(text string) string {
	var lines []string
	for line := range strings.Lines(markup.StripANSI(text)) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

var breaks = []string{"\n", ". ", " "}

// toBreak shortens a text by up to a quarter, so that it ends with a line, a sentence or a word.
func toBreak(text string) string {
	for _, mark := range breaks {
		if i := strings.LastIndex(text, mark); i > len(text)*3/4 {
			return strings.TrimSpace(text[:i+len(mark)])
		}
	}
	return text
}

// fromBreak is toBreak for the start of a text.
func fromBreak(text string) string {
	for _, mark := range breaks {
		if i := strings.Index(text, mark); i >= 0 && i < len(text)/3 {
			return text[i+len(mark):]
		}
	}
	return text
}
