package engine

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/search/query"
	"turnlog/search/results"
)

const (
	snippetBytes = 200
	// leadBytes is short so that a match is seen even in a narrow sidebar.
	leadBytes       = 40
	maxSnippetTerms = 16
	marksPerTerm    = 20
)

// markdownSyntax is what only clutters a line: fences, code marks, headings, and
// the marks around boldText. Any other ** may be a glob, a power or **kwargs.
var (
	markdownSyntax = regexp.MustCompile("(?m)^```\\w*|`|^#{2,6} ")
	boldText       = regexp.MustCompile(`\B\*\*[^*\s/(](?:[^*\n]*[^*\s/])?\*\*\B`)
)

// SnippetOf cuts out the stretch of a passage that has the most of the terms.
func SnippetOf(ctx context.Context, p *query.Passage, terms []query.Term, markdown bool) results.Snippet {
	var byTerm [][][2]int
	for _, term := range terms[:min(len(terms), maxSnippetTerms)] {
		byTerm = append(byTerm, term.Find(ctx, p, marksPerTerm))
	}
	marks := query.MergeRanges(slices.Concat(byTerm...))

	focus, most := 0, 0
	for _, mark := range marks {
		near := func(r [2]int) bool { return r[0] >= mark[0] && r[0] < mark[0]+snippetBytes-2*leadBytes }
		count := 0
		for _, ranges := range byTerm {
			if slices.ContainsFunc(ranges, near) {
				count++
			}
		}
		if count > most {
			focus, most = mark[0], count
		}
	}
	start := wordStart(p.Text, max(0, focus-leadBytes), focus)
	end := min(len(p.Text), start+snippetBytes)
	for end < len(p.Text) && !utf8.RuneStart(p.Text[end]) {
		end++
	}
	var hidden [][]int
	if markdown {
		hidden = markdownSyntax.FindAllStringIndex(p.Text[start:end], -1)
		for _, bold := range boldText.FindAllStringIndex(p.Text[start:end], -1) {
			hidden = append(hidden, []int{bold[0], bold[0] + 2}, []int{bold[1] - 2, bold[1]})
		}
	}
	return oneLine(p.Text, start, end, marks, hidden)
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
