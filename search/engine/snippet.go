package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/search/query"
	"turnlog/search/results"
)

const (
	snippetBytes   = 200
	shortLineBytes = 120 // as much as shows in a narrow sidebar
	// leadBytes is short so that a match is seen even in a narrow sidebar.
	leadBytes = 40
)

// markdownSyntax is what only clutters a line: fences, code marks, headings, and
// the marks around boldText. Any other ** may be a glob, a power or **kwargs.
var (
	markdownSyntax = regexp.MustCompile("(?m)^```\\w*|`|^#{2,6} ")
	boldText       = regexp.MustCompile(`\B\*\*[^*\s/(](?:[^*\n]*[^*\s/])?\*\*\B`)
)

// snippetOf cuts out the part of a text that has the most terms, given the matches of each.
// That of a pasted line starts with the line, as far as it can.
func snippetOf(text string, byTerm [][][2]int, pasted, markdown bool) results.Snippet {
	found, focus := query.MarksOf(byTerm), 0
	marks := found.Ranges
	if len(marks) > 0 {
		focus = marks[found.Best][0]
	}
	start := wordStart(text, max(0, focus-leadBytes), focus)
	end := min(len(text), start+snippetBytes)
	if pasted && len(marks) > 0 {
		if lineStart := strings.LastIndexByte(text[:focus], '\n') + 1; lineStart > start || marks[0][1]-lineStart < shortLineBytes {
			start = lineStart
		}
		end = min(len(text), start+snippetBytes, marks[0][1]+len(firstLine(text[marks[0][1]:])))
	}
	if space := strings.LastIndexAny(text[:min(end+1, len(text))], " \n"); end < len(text) && space > max(focus, end-leadBytes/2) {
		end = space
	}
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	var hidden [][]int
	if markdown {
		hidden = markdownSyntax.FindAllStringIndex(text[start:end], -1)
		for _, bold := range boldText.FindAllStringIndex(text[start:end], -1) {
			hidden = append(hidden, []int{bold[0], bold[0] + 2}, []int{bold[1] - 2, bold[1]})
		}
	}
	return oneLine(text, start, end, marks, hidden)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// wordStart moves from a position to the next start of a word, if there is one
// by limit, and otherwise to the next character.
func wordStart(text string, from, limit int) int {
	if space := strings.IndexAny(text[from:limit], " \n\t"); from > 0 && space >= 0 {
		return from + space + 1
	}
	for from < limit && !utf8.RuneStart(text[from]) {
		from++
	}
	return from
}

// oneLine returns text[start:end] with its white space and controls collapsed,
// and the marks moved to match. The hidden ranges, which count from start, are
// left out unless they are marked.
func oneLine(text string, start, end int, marks [][2]int, hidden [][]int) results.Snippet {
	var line strings.Builder
	var moved [][2]int
	if start > 0 {
		line.WriteString("…")
	}
	lead, gap, previous := line.Len(), false, -1
	for at, r := range text[start:end] {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = line.Len() > lead
			continue
		}
		mark, _ := slices.BinarySearchFunc(marks, start+at+1, func(mark [2]int, after int) int { return cmp.Compare(mark[1], after) })
		marked := mark < len(marks) && marks[mark][0] <= start+at
		if !marked && slices.ContainsFunc(hidden, func(r []int) bool { return r[0] <= at && at < r[1] }) {
			continue
		}
		if gap {
			line.WriteByte(' ')
		}
		before := line.Len()
		line.WriteRune(r)
		gap = false
		if !marked {
			continue
		}
		if mark != previous {
			moved, previous = append(moved, [2]int{before}), mark
		}
		moved[len(moved)-1][1] = line.Len()
	}
	if end < len(text) {
		line.WriteString("…")
	}
	return results.Snippet{Text: line.String(), Marks: moved}
}
