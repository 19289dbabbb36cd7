package markup

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// emphasisParser takes * and _ for emphasis only where they stand as in prose.
// That leaves __init__.py, a*b*c, COUNT(*), .*foo.* and src/**/*.go alone.
type emphasisParser struct{ parser.InlineParser }

var (
	dunderName = regexp.MustCompile(`^__[[:alnum:]][-\w.]*__`)
	// globStart is a ** that belongs to a path whose next * does too.
	globStart = regexp.MustCompile(`^\*\*/(?:[^*]*/)?\*`)
)

func (p emphasisParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if name := dunderName.Find(line); name != nil {
		block.Advance(len(name))
		return ast.NewTextSegment(segment.WithStop(segment.Start + len(name)))
	}
	before := block.PrecendingCharacter()
	node := p.InlineParser.Parse(parent, block, pc)
	run, ok := node.(*parser.Delimiter)
	if !ok {
		return node
	}
	if run.Char == '_' && continuesName(block.Source()[:segment.Start]) {
		run.CanOpen = false
	}
	if after := line[run.OriginalLength:]; run.OriginalLength == 1 {
		run.CanOpen = run.CanOpen && opensItalics(before, after)
		run.CanClose = run.CanClose && closesItalics(before, after)
	} else {
		run.CanOpen = run.CanOpen && !endsOperand(before) && !globStart.Match(line)
		run.CanClose = run.CanClose && (before != '/' || !continuesPath(after))
	}
	return node
}

// continuesName reports whether text ends in a word and one or two marks that join it to
// more, as a_-_b does before its second _. Markdown sees only the last mark, and so no word.
func continuesName(text []byte) bool {
	for i := len(text) - 1; i >= max(0, len(text)-3); i-- {
		if !startsWithAny(text[i:], "_-+&@#=:") {
			return util.IsAlphaNumeric(text[i])
		}
	}
	return false
}

func opensItalics(before rune, after []byte) bool {
	return !endsOperand(before) && before != '.' && !startsWithAny(after, `./\_,;:)]}=+?$^|`)
}

func closesItalics(before rune, after []byte) bool {
	return !strings.ContainsRune(`/\_-([{=`, before) && !startsWord(after) && !continuesPath(after) && !startsWithAny(after, `\([{$+=`)
}

// endsOperand reports whether a * after the character is more likely a product,
// a power, a repetition or a wildcard.
func endsOperand(before rune) bool {
	return before < 0x80 && util.IsAlphaNumeric(byte(before)) || strings.ContainsRune(`/\)]}+^$`, before)
}

func continuesPath(text []byte) bool {
	extension, dotted := bytes.CutPrefix(text, []byte("."))
	return startsWithAny(text, "/") || dotted && (startsWord(extension) || startsWithAny(extension, "{"))
}

func startsWord(text []byte) bool { return len(text) > 0 && util.IsAlphaNumeric(text[0]) }

func startsWithAny(text []byte, chars string) bool {
	return len(text) > 0 && strings.IndexByte(chars, text[0]) >= 0
}
