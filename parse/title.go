package parse

import (
	"cmp"
	"slices"
	"strings"
)

const (
	titleRunes   = 100
	previewRunes = 160
)

// Typed reports whether the item is a prompt that a person typed.
func (it *Item) Typed() bool { return it.StartsTurn() && it.Origin == "" }

// Gist returns what a prompt is about: the title of the plan that it hands over, or else its text.
func (it *Item) Gist() string {
	if it.Proposal != nil {
		return cmp.Or(it.Proposal.Title(), it.Content)
	}
	return it.Content
}

// Title returns the plan's first line, without the marks of a heading or a leading "Plan:".
func (p *Proposal) Title() string {
	for line := range strings.Lines(p.Text) {
		line = strings.TrimSpace(strings.TrimLeft(line, "# "))
		for _, label := range []string{"Plan:", "Implementation Plan:"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, label))
		}
		if !slices.Contains(emptyHeadings, strings.ToLower(line)) {
			return line
		}
	}
	return ""
}

// emptyHeadings say nothing about a plan, so the line after them is its title.
var emptyHeadings = []string{"", "---", "plan", "implementation plan", "context", "summary", "overview", "goal"}

// titleCandidates finds the prompt that says what a session is about. Each field is the start of the first prompt of its kind.
type titleCandidates struct {
	descriptive string // typed, a task, a plan, or a slash command with arguments that the model worked on
	worked      string // any other that the model worked on
	other       string
}

func (o *titleCandidates) add(turn *Turn) {
	if o.descriptive != "" || len(turn.Items) == 0 || !turn.Items[0].StartsTurn() {
		return
	}
	const fewWords = 3
	prompt := &turn.Items[0]
	text := Excerpt(prompt.Gist(), previewRunes)
	worked := slices.ContainsFunc(turn.Items, func(it Item) bool { return it.Type == Assistant || it.Type == ToolCall })
	slash, words := prompt.Origin == FromCommand && prompt.Command == "", strings.Count(text, " ")+1
	switch {
	case text == "":
	case prompt.Typed() && words <= fewWords && strings.HasPrefix(o.worked, "/"):
		o.descriptive = o.worked + " · " + text // "yes" says nothing without the command that it follows
	case prompt.Typed(), prompt.Origin == FromAgent, prompt.Proposal != nil, slash && worked && words > 1:
		o.descriptive = text
	case worked && prompt.Command == "":
		o.worked = cmp.Or(o.worked, text)
	default:
		o.other = cmp.Or(o.other, text)
	}
}

func (o *titleCandidates) preview() string { return cmp.Or(o.descriptive, o.worked, o.other) }
func (o *titleCandidates) title() string   { return Excerpt(o.preview(), titleRunes) }

// TitleOf returns the title that these turns would give a session that has none.
func TitleOf(turns []Turn) string {
	var o titleCandidates
	for i := range turns {
		o.add(&turns[i])
	}
	return o.title()
}

// TitleRepeatsPrompt reports whether a client's title is only the start of a prompt, perhaps with an ellipsis, and so no title of its own.
func TitleRepeatsPrompt(title, prompt string) bool {
	return strings.HasPrefix(Subject(prompt), strings.TrimRight(Subject(title), ".…"))
}
