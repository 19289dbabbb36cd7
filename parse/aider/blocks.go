package aider

import (
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// block is a run of lines with one author.
type block struct {
	kind   blockKind
	line   int
	source string // the lines as they are written, with the blank ones after them
	text   string // without Aider's marks
}

type blockKind int

const (
	headingBlock blockKind = iota // the launch's first line
	promptBlock                   // lines of "#### text  "
	noticeBlock                   // "> text  ", of which the text may span lines
	replyBlock                    // anything else
)

const (
	promptMark = "####"
	noticeMark = ">"
	// lineBreak ends each line that Aider marks. It is what tells those from a reply's own headings and quotes.
	lineBreak = "  "
)

func (b block) json() string { return `{"text":` + lazyjson.Quote(b.source) + `}` }

// Item makes a block a parse.ItemSource.
func (b block) Item(kind parse.Type, content string) parse.Item {
	return parse.Item{Type: kind, Content: content, Line: b.line, Raw: b.json()}
}

func hasTokenCounts(text string) bool { return strings.Contains(text, "\n> Tokens: ") }

// splitter finds the blocks in the lines of one launch.
type splitter struct {
	lines []string // with their line ends
	// trimmed says that an editor has taken off the trailing spaces, so that the marks alone must do.
	trimmed bool
	// counted says that this release of Aider follows each reply with a notice of its tokens.
	counted bool
}

// splitBlocks divides a launch that starts at the given line. The blocks' sources add up to the text.
func splitBlocks(text string, firstLine int) (blocks []block) {
	s := splitter{lines: slices.Collect(strings.Lines(text)), counted: hasTokenCounts(text), trimmed: true}
	for i := range s.lines {
		if strings.HasSuffix(s.line(i), lineBreak) && (s.hasMark(i, promptMark) || s.hasMark(i, noticeMark)) {
			s.trimmed = false
			break
		}
	}
	for start, end := 0, 0; start < len(s.lines); start = end {
		b := block{line: firstLine + start}
		b.kind, end = s.blockAt(start)
		b.text = s.unmarked(b.kind, start, end)
		end = s.skipBlank(end)
		b.source = strings.Join(s.lines[start:end], "")
		blocks = append(blocks, b)
	}
	return blocks
}

// line is empty outside the text.
func (s *splitter) line(i int) string {
	if i < 0 || i >= len(s.lines) {
		return ""
	}
	return strings.TrimRight(s.lines[i], "\r\n")
}

func (s *splitter) isBlank(i int) bool { return strings.TrimSpace(s.line(i)) == "" }

func (s *splitter) skipBlank(i int) int {
	for i < len(s.lines) && s.isBlank(i) {
		i++
	}
	return i
}

func (s *splitter) hasMark(i int, mark string) bool {
	rest, has := strings.CutPrefix(s.line(i), mark)
	return has && (rest == "" || rest[0] == ' ')
}

func (s *splitter) hasBreak(i int) bool { return s.trimmed || strings.HasSuffix(s.line(i), lineBreak) }
func (s *splitter) isPrompt(i int) bool { return s.hasMark(i, promptMark) && s.hasBreak(i) }
func (s *splitter) isNotice(i int) bool { return s.hasMark(i, noticeMark) && s.hasBreak(i) }

func (s *splitter) blockAt(start int) (kind blockKind, end int) {
	switch {
	case start == 0 && (s.isBlank(0) || strings.HasPrefix(s.line(0), launchPrefix)):
		return headingBlock, 1
	case s.isPrompt(start):
		for end = start; s.isPrompt(end); {
			end++
		}
		return promptBlock, end
	case s.isNotice(start) || s.hasMark(start, noticeMark) && start > 0 && !s.isBlank(start-1): // a reply has a blank line before it
		return noticeBlock, s.noticeEnd(start)
	}
	return replyBlock, s.replyEnd(start)
}

// noticeEnd goes on past a line break if unmarked text follows at once, as it does
// in a list of commands that Aider has padded to one width.
func (s *splitter) noticeEnd(start int) int {
	for i := start; i < len(s.lines); i++ {
		if s.isPrompt(i+1) || s.hasBreak(i) && (s.isBlank(i+1) || s.hasMark(i+1, noticeMark)) {
			return i + 1
		}
	}
	return len(s.lines)
}

// replyEnd does not trust the marks alone where it knows that a notice must follow,
// since some models end their own headings and quotes with two spaces.
func (s *splitter) replyEnd(start int) int {
	for i := start + 1; i < len(s.lines); i++ {
		switch {
		case !s.isBlank(i - 1):
		case s.isPrompt(i) && (!s.counted || strings.HasPrefix(s.line(i), promptMark+" /")):
			return i
		case s.isNotice(i) && (!s.counted || !s.isQuote(i)):
			return i
		}
	}
	return len(s.lines)
}

// isQuote reports whether marked lines are nothing that Aider says after a reply, and more of the reply or its count follows.
func (s *splitter) isQuote(i int) bool {
	for ; s.hasMark(i, noticeMark); i++ {
		if parse.HasAnyPrefix(s.line(i), "> Tokens: ", "> ^C", "> litellm.", "> Applied edit to ") {
			return false
		}
	}
	next := s.skipBlank(i)
	return next < len(s.lines) && !s.isPrompt(next)
}

func (s *splitter) unmarked(kind blockKind, start, end int) string {
	lines := make([]string, 0, end-start)
	for i := start; i < end; i++ {
		line := s.line(i)
		if kind == promptBlock {
			line = strings.TrimPrefix(strings.TrimSuffix(line[len(promptMark):], lineBreak), " ")
		} else if kind == noticeBlock && i == start {
			line = strings.TrimPrefix(line[len(noticeMark):], " ")
		}
		lines = append(lines, line)
	}
	if kind == promptBlock {
		return strings.Join(lines, "\n")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \n")
}
