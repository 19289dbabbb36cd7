package export

import (
	"cmp"
	"fmt"
	"strings"

	"turnlog/parse"
)

// Entry is all that the page shows of an item, for the forms that are text. They
// differ in how they write an Entry, and never in what it holds.
type Entry struct {
	*parse.Item
	// Marks say who spoke if that is not plain, and what went wrong. They are our
	// own words, and none of the transcript's.
	Marks  []string
	Blocks []Block
}

// Block is one of an item's texts.
type Block struct {
	Kind     BlockKind
	Label    string // says what the text is, unless it is the item's main one
	Text     string
	Language string // of Code, if known

	question *parse.Question // that is Asked
}

// BlockKind says how a Block's text is to be read.
type BlockKind int

const (
	Code      BlockKind = iota // a command, a diff, an output: exact, and in a fixed font
	Typed                      // a prompt: exact
	Prose                      // a reply or thought, in Markdown
	Checklist                  // the item's Plan, a step on each line
	Asked                      // a question, with an option on each further line
	Remark                     // our own words
)

// Describe returns the Entry for an item of one of the session's turns.
func Describe(s *parse.Session, turn int, item *parse.Item) Entry {
	return describe(s, turn, item, (*Entry).addCall)
}

func describe(s *parse.Session, turn int, item *parse.Item, addCall func(*Entry)) Entry {
	e := Entry{Item: item}
	if origin := originMark(item); origin != "" {
		e.Marks = append(e.Marks, origin)
	}
	verdict := parse.Verdict("")
	if item.Proposal != nil && item.Proposal.Verdict != "" {
		verdict = item.Proposal.Verdict
		e.Marks = append(e.Marks, "plan "+string(verdict))
	}
	if item.Failed && verdict != parse.Refused {
		e.Marks = append(e.Marks, "failed")
	}
	if item.ExitCode != nil && *item.ExitCode != 0 {
		e.Marks = append(e.Marks, fmt.Sprintf("exit %d", *item.ExitCode))
	}
	switch before, after, handsOver := AroundPlan(item); {
	case item.Type == parse.ToolCall:
		addCall(&e)
	case item.Asks():
		e.addAskingNotice()
	case handsOver:
		e.add(Block{Kind: Typed, Text: before})
		e.add(Block{Kind: Prose, Text: item.Proposal.Text})
		e.add(Block{Kind: Typed, Text: after})
		e.addFacts()
	default:
		e.add(mainBlock(item))
		e.addFacts()
	}
	for _, edit := range item.Edits {
		if edit.Status != "" {
			e.add(Block{Label: fmt.Sprintf("Not in effect (%s)", edit.Status), Text: edit.Path})
		}
	}
	for _, image := range item.Images {
		e.add(Block{Kind: Remark, Text: "[image: " + parse.Excerpt(cmp.Or(image.MediaType, "unknown type"), 40) + "]"})
	}
	if item.Type != parse.TokenCount {
		e.add(Block{Label: "Sub-agent’s session", Text: item.Child})
	}
	for _, wait := range s.Pending {
		if wait.Turn == turn && wait.Seq == item.Seq {
			e.Marks = append(e.Marks, waitMark(&wait))
			e.add(Block{Label: "Asks", Text: wait.Reason})
		}
	}
	return e
}

func (e *Entry) add(block Block) {
	if block.Text != "" {
		e.Blocks = append(e.Blocks, block)
	}
}

// addFacts adds what any kind of item may have beside its text.
func (e *Entry) addFacts() {
	e.add(Block{Text: patchText(e.Edits), Language: "diff"})
	e.add(Block{Kind: Checklist, Text: checklist(e.Plan, func(text string) string { return text })})
	label := "File"
	if e.Type == parse.User {
		label = "Attached"
	}
	for _, path := range e.Paths {
		e.add(Block{Label: label, Text: path})
	}
}

func originMark(item *parse.Item) string {
	switch {
	case item.Origin == parse.FromAgent && item.Name != "":
		return "from another agent"
	case item.Type == parse.User && item.ParentCallID != "" || item.Origin == parse.FromAgent:
		return "task from an agent"
	case item.Origin == "":
		return ""
	case item.Origin != parse.FromCommand:
		return "not from the user"
	case item.Type == parse.User:
		return "command"
	}
	return "run by the user"
}

func waitMark(wait *parse.Pending) string {
	switch {
	case !wait.Certain:
		return "no result yet"
	case wait.Question:
		return "waiting for an answer"
	}
	return "waiting for approval"
}

// Text writes the blocks as plain text.
func (e Entry) Text() string {
	var out strings.Builder
	for _, block := range e.Blocks {
		if block.Label != "" {
			out.WriteString(block.Label + ": ")
		}
		out.WriteString(withNewline(block.Text))
	}
	return out.String()
}

func checklist(plan []parse.Step, escape func(string) string) string {
	var out strings.Builder
	for _, step := range plan {
		box, remark := " ", ""
		switch step.Status {
		case parse.StepCompleted:
			box = "x"
		case parse.StepInProgress:
			remark = " (in progress)"
		}
		fmt.Fprintf(&out, "- [%s] %s%s\n", box, escape(step.Text), remark)
	}
	return out.String()
}
