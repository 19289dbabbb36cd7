package blame

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/parse"
)

// diffLine is a line as a diff has it.
type diffLine struct {
	sign           byte
	key            string
	weight, indent int
}

func newDiffLine(sign byte, content string) diffLine {
	return diffLine{sign, keyOf(content), weightOf(content), len(content) - len(strings.TrimLeft(content, " \t"))}
}

func (l diffLine) closes() bool {
	return parse.HasAnyPrefix(l.key, "}", ")", "]", "</") || l.key == "end" || l.key == "fi" || l.key == "done" || l.key == "esac"
}

// keyOf is what a line is compared by: all but its white space, which
// formatters and line endings change.
func keyOf(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\uFEFF' {
			return -1
		}
		return r
	}, line)
}

// distinctive is the weight from which lines are unlikely to be alike by chance.
const distinctive = 8

// weightOf says how distinctive a line is: the bytes in its words, without those
// that any program is full of. `}` and `return nil` weigh nothing.
func weightOf(line string) (weight int) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r < utf8.RuneSelf && !isWordByte(byte(r)) || unicode.IsSpace(r) }) {
		if !commonWords[word] {
			weight += len(word)
		}
	}
	return weight
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}

var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		if else elif elsif then fi for while do done end begin in switch case esac default match break continue
		return yield pass try catch except finally throw raise defer async await as is not and or new
		func function def fn class struct interface enum type impl const let var mut val static final void
		public private protected pub export package main __main__ __name__ __init__
		true false True False nil null None undefined this self super int string str bool
		err error Error Exception e ok Ok Err Some div span li ul tr td p`) {
		words[word] = true
	}
	return words
}()

// openersOf maps each line that closes a block to the line that opens it, where
// that is in sight. Indentation tells, in any language.
func openersOf(lines []diffLine) map[int]int {
	openers := map[int]int{}
	var outer []int
	for i, l := range lines {
		if l.key == "" {
			continue
		}
		for ; len(outer) > 0 && lines[outer[len(outer)-1]].indent >= l.indent; outer = outer[:len(outer)-1] {
			if top := outer[len(outer)-1]; lines[top].indent == l.indent && l.closes() {
				openers[i] = top
			}
		}
		outer = append(outer, i)
	}
	return openers
}
