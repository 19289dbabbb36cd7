package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// The signs of a diff's lines.
const (
	kept    = ' '
	added   = '+'
	removed = '-'
)

// noNumber stands for a line number that is not known. Lines count from 1.
const noNumber = 0

type diffLine struct {
	sign byte
	text string
}

type hunk struct {
	lines []diffLine
	start int // its first line, once the hunks above it are applied
}

// side returns the lines before the edit for removed, and those after it for added.
func (h hunk) side(sign byte) (texts []string) {
	for _, l := range h.lines {
		if l.sign == kept || l.sign == sign {
			texts = append(texts, l.text)
		}
	}
	return texts
}

func count(lines []diffLine, sign byte) (n int) {
	for _, l := range lines {
		if l.sign == sign {
			n++
		}
	}
	return n
}

func signed(lines []diffLine, sign byte, texts []string) []diffLine {
	for _, text := range texts {
		lines = append(lines, diffLine{sign, text})
	}
	return lines
}

func readHunks(diff string) (hunks []hunk) {
	for text := range strings.Lines(diff) {
		if text[0] == '@' || hunks == nil {
			hunks = append(hunks, hunk{})
		}
		switch h := &hunks[len(hunks)-1]; text[0] {
		case '@':
			if _, after, found := strings.Cut(text, " +"); found && strings.HasPrefix(text, "@@ -") {
				fmt.Sscanf(after, "%9d", &h.start)
				h.start = max(1, h.start)
			}
		case kept, added, removed:
			h.lines = append(h.lines, diffLine{text[0], strings.TrimRight(text[1:], "\r\n")})
		case '\n', '\r': // an empty line of context that lost its space
			h.lines = append(h.lines, diffLine{kept, ""})
		}
	}
	return slices.DeleteFunc(hunks, func(h hunk) bool { return len(h.lines) == 0 })
}

// shortest takes out the changes that cancel each other. The library gives up on texts
// with many differences, so each run of changes is also compared by itself.
func shortest(lines []diffLine) []diffLine {
	var byRuns []diffLine
	for rest := lines; len(rest) > 0; {
		end := 1
		for end < len(rest) && (rest[end].sign == kept) == (rest[0].sign == kept) {
			end++
		}
		byRuns, rest = append(byRuns, compare(rest[:end])...), rest[end:]
	}
	if atOnce := compare(lines); len(atOnce) < len(byRuns) {
		return atOnce
	}
	return byRuns
}

// compare makes a new diff between the two sides of some lines.
func compare(lines []diffLine) (diff []diffLine) {
	before, after, done := hunk{lines: lines}.side(removed), hunk{lines: lines}.side(added), 0
	if len(before) == 0 || len(after) == 0 {
		return lines
	}
	for _, d := range lcs.DiffLines(before, after) {
		diff = signed(signed(signed(diff, kept, before[done:d.Start]), removed, before[d.Start:d.End]), added, after[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	return signed(diff, kept, before[done:])
}

// writeHunks writes the changes among lines that start at the given numbers, with the usual context.
func writeHunks(diff *strings.Builder, lines []diffLine, oldStart, newStart int, numbered bool) {
	const context = udiff.DefaultContextLines
	pass := func(n int) {
		oldStart, newStart, lines = oldStart+n-count(lines[:n], added), newStart+n-count(lines[:n], removed), lines[n:]
	}
	for {
		first := slices.IndexFunc(lines, func(l diffLine) bool { return l.sign != kept })
		if first < 0 {
			return
		}
		pass(max(0, first-context))
		last := min(first, context)
		for i := last; i < len(lines) && i <= last+2*context+1; i++ {
			if lines[i].sign != kept {
				last = i
			}
		}
		shown := lines[:min(len(lines), last+context+1)]
		if diff.WriteString("@@"); numbered {
			fmt.Fprintf(diff, " -%s +%s @@", span(oldStart, len(shown)-count(shown, added)), span(newStart, len(shown)-count(shown, removed)))
		}
		diff.WriteByte('\n')
		for _, l := range shown {
			diff.WriteString(string(l.sign) + l.text + "\n")
		}
		pass(len(shown))
	}
}

// span writes a range as a hunk's header does, where an empty one is named by the line above it.
func span(start, lines int) string {
	if lines == 0 {
		start--
	}
	return fmt.Sprintf("%d,%d", start, lines)
}
