package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/views/markup"
)

// Markdown writes the conversation as a document to read: a section for each
// turn, messages as they were written, and everything else in fences.
func Markdown(w io.Writer, d Document) error {
	s, t := d.Session, d.Choice.Toggles
	out := bufio.NewWriter(w)
	out.WriteString(header(s))
	if !d.Choice.Secrets {
		out.WriteString("\n" + MaskedNote(d.Masked) + "\n")
	}
	for i := range s.Turns {
		turn := &s.Turns[i]
		heading := "\n## " + turnTitle(turn) + "\n"
		var previous *parse.Item
		for item := range t.shown(turn) {
			if _, err := fmt.Fprintf(out, "%s\n### %s\n", heading, itemTitle(item, previous)); err != nil {
				return err
			}
			for _, block := range itemBlocks(item) {
				out.WriteString("\n" + terminated(block))
			}
			heading, previous = "", item
		}
	}
	if len(s.Errors) > 0 {
		out.WriteString("\n## Could not be read\n\n")
	}
	for _, e := range s.Errors {
		if e.Line > 0 {
			e.Message = fmt.Sprintf("Line %d: %s", e.Line, e.Message)
		}
		out.WriteString("- " + inline(e.Message) + "\n")
	}
	return out.Flush()
}

func header(s *parse.Session) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n", inline(cmp.Or(s.Title, s.ID)))
	for _, fact := range [][2]string{
		{"Agent", inline(s.Agent)},
		{"Session", codeSpan(s.ID)},
		{"Sub-agent of", codeSpan(s.Parent)},
		{"Forked from", codeSpan(s.ForkedFrom)},
		{"Directory", codeSpan(s.Cwd)},
		{"Branch", codeSpan(s.Branch)},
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
	return dotted(title, timeText(turn.StartedAt))
}

func itemTitle(item, previous *parse.Item) string {
	var parts []string
	switch item.Type {
	case parse.User:
		parts = []string{cmp.Or(promptTitles[item.Origin], "User")}
	case parse.Assistant:
		parts = []string{"Assistant", inline(item.Model)}
	case parse.Thought:
		parts = []string{"Thought"}
	case parse.ToolCall:
		parts = []string{"Tool call", codeSpan(item.Name), codeSpan(item.CallID)}
	case parse.ToolOutput:
		parts = []string{"Output"}
		if previous == nil || previous.Type != parse.ToolCall || previous.CallID != item.CallID {
			parts = append(parts, codeSpan(item.Name), codeSpan(item.CallID))
		}
	case parse.TokenCount:
		parts = []string{"Tokens", inline(item.Model)}
	default:
		if parts = []string{"Metadata", inline(item.Name)}; item.Notice {
			parts[0] = "Notice"
		}
	}
	if item.ParentCallID != "" {
		parts = append(parts, "inside "+codeSpan(item.ParentCallID))
	}
	if item.Failed {
		parts = append(parts, "**failed**")
	}
	if item.ExitCode != nil && *item.ExitCode != 0 {
		parts = append(parts, fmt.Sprintf("exit %d", *item.ExitCode))
	}
	return dotted(parts...)
}

var promptTitles = map[parse.Origin]string{
	parse.FromCommand: "User command",
	parse.FromAgent:   "Task",
	parse.FromClient:  "Client",
}

// itemBlocks returns an item's body as blocks, none of which is left open.
func itemBlocks(item *parse.Item) []string {
	var blocks []string
	switch {
	case isMarkdown(item) && item.Content != "":
		if closer, ok := markup.Closer(item.Content); ok {
			blocks = append(blocks, terminated(item.Content)+closer)
		} else {
			blocks = append(blocks, fenced(item.Content, "markdown"))
		}
	case len(item.Plan) > 0:
		blocks = append(blocks, checklist(item.Plan))
	default:
		if text, language := literal(item); text != "" {
			blocks = append(blocks, fenced(text, language))
		}
		// A command can be how the agent made its edits.
		if patch, hasHunks := patchText(item.Edits); hasHunks && (item.Command != "" || item.Type != parse.ToolCall) {
			blocks = append(blocks, fenced(patch, "diff"))
		}
	}
	for _, edit := range item.Edits {
		if edit.Status != "" {
			blocks = append(blocks, fmt.Sprintf("Not in effect (%s): %s", edit.Status, codeSpan(edit.Path)))
		}
	}
	if item.Type == parse.User {
		for _, path := range item.Paths {
			blocks = append(blocks, "Attached: "+codeSpan(path))
		}
	}
	for _, image := range item.Images {
		blocks = append(blocks, inline(imageNote(image)))
	}
	return blocks
}

func checklist(plan []parse.Step) string {
	var out strings.Builder
	for _, step := range plan {
		box, remark := " ", ""
		switch step.Status {
		case parse.StepCompleted:
			box = "x"
		case parse.StepInProgress:
			remark = " (in progress)"
		}
		fmt.Fprintf(&out, "- [%s] %s%s\n", box, inline(step.Text), remark)
	}
	return out.String()
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// inline returns text on one line, with nothing that reads as Markdown.
func inline(text string) string {
	var out strings.Builder
	for _, r := range parse.Excerpt(text, math.MaxInt) {
		if strings.ContainsRune("\\`*_[]<>#&~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func codeSpan(text string) string {
	if text = parse.Excerpt(text, math.MaxInt); text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestBackticks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
