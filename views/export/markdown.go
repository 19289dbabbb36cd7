package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/views/display"
	"turnlog/views/markup"
)

// Markdown writes the conversation as a document to read: a section for each
// turn, replies as they were written, and in fences whatever Markdown would change.
func Markdown(w io.Writer, d Document) error {
	s, t := d.Session, d.Choice.Toggles
	out := bufio.NewWriter(w)
	out.WriteString(header(s))
	for _, note := range d.notes() {
		out.WriteString("\n**" + note.Text + "**\n")
		for _, detail := range note.Details {
			out.WriteString("- " + Inline(detail) + "\n")
		}
	}
	if !d.Choice.Secrets {
		out.WriteString("\n" + MaskedNote(d.Masked) + "\n")
	}
	for i := range s.Turns {
		turn := &s.Turns[i]
		heading := "\n## " + turnTitle(turn) + "\n"
		if turn.Withdrawn {
			heading += "\n**" + WithdrawnNote + "**\n"
		}
		var previous *parse.Item
		for item := range t.shownInPairs(turn) {
			entry := Describe(s, turn.ID, item)
			if _, err := fmt.Fprintf(out, "%s\n### %s\n", heading, itemTitle(entry, previous)); err != nil {
				return err
			}
			for _, block := range entry.Blocks {
				out.WriteString("\n" + withNewline(markdownBlock(entry, block)))
			}
			heading, previous = "", item
		}
	}
	return out.Flush()
}

func header(s *parse.Session) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n", Inline(cmp.Or(s.Title, s.ID)))
	for _, fact := range [][2]string{
		{"Agent", Inline(s.Agent)},
		{"Session", CodeSpan(s.ID)},
		{"Sub-agent of", CodeSpan(s.Parent)},
		{"Forked from", CodeSpan(s.ForkedFrom)},
		{"Carries out the plan of", CodeSpan(s.Continues)},
		{"Directory", CodeSpan(s.Cwd)},
		{"Branch", CodeSpan(s.Branch)},
		{"Started", timeText(s.StartedAt)},
		{"Tokens", usageText(s.Usage)},
	} {
		if fact[1] != "" {
			fmt.Fprintf(&out, "- %s: %s\n", fact[0], fact[1])
		}
	}
	return out.String()
}

func turnTitle(turn *parse.Turn) string {
	title := "Session Preamble"
	if turn.ID > 0 {
		title = fmt.Sprintf("Turn %d", turn.ID)
	}
	if turn.Withdrawn {
		title += " (withdrawn)"
	}
	return display.Join(title, timeText(turn.StartedAt))
}

func itemTitle(item Entry, previous *parse.Item) string {
	var parts []string
	switch item.Type {
	case parse.User:
		if parts = []string{"Prompt"}; item.StartsTurn() && (item.Origin == "" || item.Origin == parse.FromCommand) {
			parts[0] = "User"
		}
		parts = append(parts, Inline(item.Name))
	case parse.Assistant:
		parts = []string{"Assistant", Inline(item.Model)}
	case parse.Thought:
		parts = []string{"Thought"}
	case parse.ToolCall:
		parts = []string{"Tool call", CodeSpan(item.Name), CodeSpan(item.CallID)}
		if item.Proposal != nil {
			parts[0] = "Plan"
		} else if item.Asks() {
			parts[0] = "Question"
		}
	case parse.ToolOutput:
		parts = []string{"Output"}
		if previous == nil || previous.Type != parse.ToolCall || previous.CallID != item.CallID {
			parts = append(parts, CodeSpan(item.Name), CodeSpan(item.CallID))
		}
	case parse.TokenCount:
		parts = []string{"Tokens", Inline(item.Model)}
	default:
		if parts = []string{"Metadata", Inline(item.Name)}; item.Notice {
			parts[0] = "Notice"
		}
	}
	if item.ParentCallID != "" {
		parts = append(parts, "inside "+CodeSpan(item.ParentCallID))
	}
	for _, mark := range item.Marks {
		parts = append(parts, "**"+mark+"**")
	}
	return display.Join(parts...)
}

// markdownBlock leaves nothing open that could swallow the next block.
func markdownBlock(item Entry, block Block) string {
	switch {
	case block.Kind == Prose:
		if closer, ok := markup.Closer(block.Text); ok {
			return withNewline(block.Text) + closer
		}
		return fenced(block.Text, "markdown")
	case block.Kind == Typed && !markdownSyntax.MatchString(block.Text):
		return block.Text
	case block.Kind == Checklist:
		return checklist(item.Plan, Inline)
	case block.Kind == Asked:
		return questionText(block.question, Inline)
	case block.Kind == Remark:
		return Inline(block.Text)
	case block.Label == "":
		return fenced(block.Text, block.Language)
	case parse.Excerpt(block.Text, math.MaxInt) == block.Text:
		return Inline(block.Label) + ": " + CodeSpan(block.Text)
	}
	return Inline(block.Label) + ":\n\n" + fenced(block.Text, block.Language)
}

// markdownSyntax finds what keeps a prompt from being plain paragraphs, which every
// Markdown reader shows as typed. Such a prompt goes in a fence, since escapes
// would change it for whoever reads the file as text.
var markdownSyntax = regexp.MustCompile(strings.Join([]string{
	"[\\\\`*\\[~|$]", `<\S|&#?\w+;`, `(?:^|[^[:alnum:]])_|_(?:$|[^[:alnum:]])`, // inline syntax
	`(?m:^)(?:[^\pL\d"'(/\n]|\d+[.)])`,                         // block syntax
	`[^\n]\n[^\n]|\n\n\n|\A\n|  | (?m:$)|[\x00-\x09\x0b-\x1f]`, // white space that would be joined or dropped
}, "|"))

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// inline returns text on one line, with nothing that reads as Markdown.
// Inline writes a text on one line, so that Markdown shows it as it is.
func Inline(text string) string {
	var out strings.Builder
	for _, r := range parse.Excerpt(text, math.MaxInt) {
		if strings.ContainsRune("\\`*_[]<>#&~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// CodeSpan writes a text on one line, as code.
func CodeSpan(text string) string {
	if text = parse.Excerpt(text, math.MaxInt); text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestBackticks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
