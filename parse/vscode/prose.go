package vscode

import (
	"bytes"
	"strings"

	"turnlog/parse"
)

// prose joins neighbouring Markdown parts and references into one reply, since
// a sentence, a list or a code block can span several of them.
type prose struct {
	item      *parse.Item
	text      []byte
	sources   []string // the parts, as JSON
	backticks int      // an odd number means that a code span or block is open
	// inEditFence says that the text may end with the opening fence of the
	// empty code block that VS Code writes where it draws an edit.
	inEditFence bool
}

const blank = " \t\r\n"

func (p *prose) write(markdown string) {
	if p.inEditFence && strings.Trim(markdown, blank) != "" {
		p.inEditFence = false
		closing, rest, _ := strings.Cut(strings.TrimLeft(markdown, blank), "\n")
		if isFence(closing) && p.dropOpeningFence() {
			markdown = "\n\n" + strings.TrimLeft(rest, "\r\n")
		}
	}
	p.backticks += strings.Count(markdown, "`")
	p.text = append(p.text, markdown...)
}

func isFence(line string) bool {
	line = strings.Trim(line, blank)
	return len(line) >= 3 && strings.Trim(line, "`") == ""
}

// dropOpeningFence removes the last line if it opens a code block.
func (p *prose) dropOpeningFence() bool {
	const longestFence = 80 // with the name of a language
	text := bytes.TrimRight(p.text, blank)
	tail := text[max(0, len(text)-longestFence):]
	line := tail[bytes.LastIndexByte(tail, '\n')+1:]
	if !bytes.HasPrefix(line, []byte("```")) {
		return false
	}
	p.backticks -= bytes.Count(line, []byte("`"))
	p.text = bytes.TrimRight(text[:len(text)-len(line)], blank)
	return true
}

// writeCode adds the name of a file or symbol, as a code span unless it stands in one.
func (p *prose) writeCode(label string) {
	if p.backticks%2 == 0 {
		label = codeSpan(label)
	}
	p.text = append(p.text, label...)
}

// end finishes the reply and returns it, or nil if it says nothing.
func (p *prose) end() *parse.Item {
	defer func() { *p = prose{} }()
	if p.item == nil {
		return nil
	}
	if p.inEditFence {
		p.dropOpeningFence()
	}
	text := strings.TrimRight(strings.TrimLeft(string(p.text), "\r\n"), blank)
	if text == "" {
		p.item.Type = "" // which drops it
		return nil
	}
	p.item.Content, p.item.Raw = labelLinks(text), p.sources[0]
	if len(p.sources) > 1 {
		p.item.Raw = "[" + strings.Join(p.sources, ",") + "]"
	}
	return p.item
}
