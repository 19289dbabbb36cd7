package markup

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode/utf8"
)

// Mark wraps in <mark> the byte ranges that find reports in the text of a
// fragment from this package. find sees the whole text, with a line break
// between blocks, so a match may span tokens and other elements. Such a match
// is marked in parts, of which all but the first have the class "continued".
// Ranges that overlap count as one match.
func Mark(html string, find func(text string) [][2]int) (marked string, count int) {
	text, pieces := fragmentText(html)
	matches := tidyRanges(find(text), text)
	if len(matches) == 0 {
		return html, 0
	}

	var out strings.Builder
	out.Grow(len(html) + 16*len(matches))
	written := 0
	for _, match := range matches {
		for len(pieces) > 0 && pieces[0].textEnd <= match[0] {
			pieces = pieces[1:]
		}
		opening := "<mark>"
		for rest := pieces; len(rest) > 0 && rest[0].textStart < match[1]; {
			start, end := rest[0].locate(match)
			// Text and entities that touch share one element.
			for rest = rest[1:]; len(rest) > 0 && rest[0].textStart < match[1] && rest[0].start == end; rest = rest[1:] {
				_, end = rest[0].locate(match)
			}
			if start = max(start, written); start >= end {
				continue
			}
			if opening == "<mark>" {
				count++
			}
			out.WriteString(html[written:start])
			out.WriteString(opening)
			out.WriteString(html[start:end])
			out.WriteString("</mark>")
			written, opening = end, `<mark class="continued">`
		}
	}
	out.WriteString(html[written:])
	return out.String(), count
}

// tidyRanges returns ranges of whole characters of text, in order and apart.
func tidyRanges(ranges [][2]int, text string) [][2]int {
	ranges = slices.Clone(ranges)
	slices.SortFunc(ranges, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	tidy := ranges[:0]
	for _, r := range ranges {
		start, end := max(r[0], 0), min(r[1], len(text))
		if start >= end {
			continue
		}
		for start > 0 && !utf8.RuneStart(text[start]) {
			start--
		}
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		if last := len(tidy) - 1; last >= 0 && start < tidy[last][1] {
			tidy[last][1] = max(tidy[last][1], end)
		} else {
			tidy = append(tidy, [2]int{start, end})
		}
	}
	return tidy
}

// piece is a run of plain characters, or one entity, with its place in the
// fragment and in the fragment's text.
type piece struct {
	start, end         int
	textStart, textEnd int
	entity             bool
}

// locate returns the part of the fragment where a match meets the piece.
func (p piece) locate(match [2]int) (start, end int) {
	if p.entity {
		return p.start, p.end
	}
	return p.start + max(0, match[0]-p.textStart), p.end - max(0, p.textEnd-match[1])
}

// fragmentText relies on what escaping ensures: every < opens a tag, every >
// closes one, and every & starts an entity.
func fragmentText(fragment string) (string, []piece) {
	var text strings.Builder
	var pieces []piece
	text.Grow(len(fragment))
	newBlock := false
	for i := 0; i < len(fragment); {
		rest := fragment[i:]
		if rest[0] == '<' {
			tag, _, _ := strings.Cut(rest, ">")
			i += len(tag) + 1
			if isBlockTag(tag) {
				newBlock = true
				// This line break only lays out the markup, where a <mark> may not stand.
				if strings.HasPrefix(fragment[min(i, len(fragment)):], "\n") {
					i++
				}
			}
			continue
		}

		size, entity := len(rest), false
		if end := strings.IndexByte(rest[:min(len(rest), 12)], ';'); rest[0] == '&' && end > 0 && !strings.Contains(rest[:end], "<") {
			size, entity = end+1, true
		} else if end := strings.IndexAny(rest[1:], "<&"); end >= 0 {
			size = end + 1
		}
		if newBlock && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		newBlock = false
		textStart := text.Len()
		if entity {
			text.WriteString(html.UnescapeString(rest[:size]))
		} else {
			text.WriteString(rest[:size])
		}
		pieces = append(pieces, piece{i, i + size, textStart, text.Len(), entity})
		i += size
	}
	return text.String(), pieces
}

func isBlockTag(tag string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(tag, "</"), " ")
	switch name {
	case "p", "br", "hr", "pre", "div", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "details", "summary",
		"h1", "h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td":
		return true
	}
	return false
}
