package opencode

import (
	"iter"
	"slices"
	"strings"
)

// lostIndent returns the indentation that all lines of a saved diff shared before
// 1.x took it off: that with which most of them are lines of the diff that was asked for.
func lostIndent(saved, asked string) (best string) {
	askedIndents := map[string][]string{}
	for indent, text := range codeLines(asked) {
		if !slices.Contains(askedIndents[text], indent) {
			askedIndents[text] = append(askedIndents[text], indent)
		}
	}
	votes, trimmed := map[string]int{}, false
	for indent, text := range codeLines(saved) {
		trimmed = trimmed || indent == ""
		for _, whole := range askedIndents[text] {
			if lost, fits := strings.CutSuffix(whole, indent); fits {
				votes[lost]++
				if lead := votes[lost] - votes[best]; lead > 0 || lead == 0 && len(lost) < len(best) {
					best = lost
				}
			}
		}
	}
	if !trimmed {
		return ""
	}
	return best
}

// codeLines yields the indentation and the rest of each line of a diff's files that is not blank.
func codeLines(diff string) iter.Seq2[string, string] {
	return func(yield func(indent, text string) bool) {
		for line := range strings.Lines(diff) {
			if !isCode(line) {
				continue
			}
			text := strings.TrimLeft(line[1:], " \t")
			if !yield(line[1:len(line)-len(text)], strings.TrimSpace(text)) {
				return
			}
		}
	}
}

func isCode(line string) bool { return line[0] != '@' && strings.TrimSpace(line[1:]) != "" }

func indented(diff, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		if isCode(line) {
			line = line[:1] + indent + line[1:]
		}
		out.WriteString(line)
	}
	return out.String()
}
