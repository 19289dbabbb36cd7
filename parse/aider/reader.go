package aider

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"turnlog/parse"
)

// reader turns the blocks of one launch into items.
type reader struct {
	b    *parse.Builder
	rest []block // those that are still to be read

	model, editorModel string
	editing            bool // the editor model is carrying out the architect's reply

	prompt  parse.Ref // the latest
	reply   string    // the latest of this turn, without its thought
	changes []change  // that it asks for

	newFiles    map[string]bool        // that Aider is about to create
	uncommitted []parse.Ref            // the calls that applied the reply's edits
	committed   map[string][]parse.Ref // such calls, by the hash of their commit
}

func read(src *parse.Source, b *parse.Builder) error {
	l, err := loadLaunch(src, b)
	if err != nil {
		return err
	}
	b.ID, b.Cwd, b.StartedAt, b.UpdatedAt = l.id, l.cwd, l.started, l.active
	r := &reader{b: b, rest: splitBlocks(l.text, l.line), newFiles: map[string]bool{}, committed: map[string][]parse.Ref{}}
	for len(r.rest) > 0 {
		switch next := r.rest[0]; next.kind {
		case headingBlock:
			r.take(1)
		case promptBlock:
			r.readPrompt(r.take(1))
		case replyBlock:
			r.readReply(r.take(1))
		case noticeBlock:
			r.readNotices()
		}
	}
	// The file is often committed, and then each clone and worktree has the same launch.
	b.Copy = parse.CopyIn(l.cwd, cmp.Or(b.Copy.Of, l.id), int64(len(l.text)))
	return nil
}

// take returns the next blocks as one.
func (r *reader) take(count int) block {
	joined := r.rest[0]
	if count > 1 {
		var texts, sources []string
		for _, b := range r.rest[:count] {
			texts, sources = append(texts, b.text), append(sources, b.source)
		}
		joined.text, joined.source = strings.Join(texts, "\n"), strings.Join(sources, "")
	}
	r.rest = r.rest[count:]
	return joined
}

const emptyPrompt = "<blank>"

func isCommand(prompt string) bool { return parse.HasAnyPrefix(prompt, "/", "!") }

var (
	// modeCommand sends its text in another mode. Aider then writes that text as a prompt too.
	modeCommand  = regexp.MustCompile(`(?s)^/(?:ask|code|architect|context)\s+(\S.*)`)
	shellCommand = regexp.MustCompile(`(?s)^(?:!|/run\s|/test\s|/(git\s))\s*(\S.*)`)
)

// clientPrompts start the prompts that Aider writes itself: for a linter's findings, and for comments in watched files.
var clientPrompts = []string{lintHeading, "I've written your instructions in comments in the code", "/ask\nFind the \"AI\" comments below"}

func (r *reader) readPrompt(p block) {
	text := strings.TrimSpace(p.text)
	item := p.Item(parse.User, p.text)
	switch {
	case text == emptyPrompt || answerOf(text) != "" || r.isRepeatedNext(text):
		r.b.AddMeta(p, "input", p.text)
		return
	case r.editorModel != "" && !r.editing && r.reply != "" && strings.HasSuffix(collapseSpace(text), collapseSpace(r.reply)):
		r.b.AddMeta(p, "handed to the editor model", p.text)
		r.editing, r.b.Working = true, true
		return
	case parse.HasAnyPrefix(text, clientPrompts...),
		strings.HasPrefix(text, "# Question: ") && r.prompt.Exists() && strings.HasPrefix(r.prompt.Item().Content, "/help"):
		item.Origin = parse.FromClient
	case isCommand(p.text):
		if item.Origin = parse.FromCommand; shellCommand.MatchString(text) {
			item.Command = shellCommand.ReplaceAllString(text, "$1$2")
		}
	}
	if r.b.Copy.Of == "" {
		r.b.Copy.Of = r.fingerprint(text)
	}
	r.prompt, r.reply, r.changes, r.uncommitted, r.editing = r.b.Add(item), "", nil, nil, false
	r.b.Working = item.Origin != parse.FromCommand
}

// fingerprint tells a part of this launch from those of another project's that started in the same second.
func (r *reader) fingerprint(text string) string {
	return fmt.Sprintf("%s/%08x", r.b.ID, crc32.ChecksumIEEE([]byte(text)))
}

func (r *reader) isRepeatedNext(prompt string) bool {
	if match := modeCommand.FindStringSubmatch(prompt); match != nil {
		for _, next := range r.rest {
			if next.kind != noticeBlock {
				return next.kind == promptBlock && collapseSpace(next.text) == collapseSpace(match[1])
			}
		}
	}
	return false
}

// collapseSpace makes texts comparable whose lines Aider has trimmed.
func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

var thoughtTag = regexp.MustCompile(`^\s*<(thinking-content-\w+|think)>`)

func (r *reader) readReply(reply block) {
	r.reply = reply.text
	if match := thoughtTag.FindStringSubmatch(reply.text); match != nil {
		thought, rest, _ := strings.Cut(reply.text[len(match[0]):], "</"+match[1]+">")
		r.b.AddProse(reply.Item(parse.Thought, strings.TrimSpace(thought)), r.currentModel())
		r.reply = strings.TrimLeft(rest, "\n")
	}
	r.b.AddProse(reply.Item(parse.Assistant, r.reply), r.currentModel())
	r.changes, r.uncommitted, r.b.Working = readChanges(r.reply), nil, false
}

func (r *reader) currentModel() string {
	if r.editing {
		return r.editorModel
	}
	return r.model
}
