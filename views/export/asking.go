package export

import (
	"fmt"
	"strings"

	"turnlog/parse"
)

const answerLabel = "Answer"

// AroundPlan returns the text before and after the plan in a prompt that hands one over.
func AroundPlan(item *parse.Item) (before, after string, found bool) {
	if item.Type != parse.User || item.Proposal == nil || item.Proposal.Text == "" {
		return "", "", false
	}
	before, after, found = strings.Cut(item.Content, item.Proposal.Text)
	return strings.TrimSpace(before), strings.TrimSpace(after), found
}

// askingBlocks are the plan or the questions of a call or notice, with what the person said to them.
func askingBlocks(item *parse.Item) []Block {
	var e Entry
	if !item.Asks() {
		return nil
	}
	if plan := item.Proposal; plan != nil {
		e.add(Block{Kind: Prose, Text: plan.Text})
		e.add(Block{Label: "The user said", Text: plan.Reason})
	}
	for i := range item.Questions {
		question := &item.Questions[i]
		e.add(Block{Kind: Asked, Text: questionText(question, func(text string) string { return text }), question: question})
		for _, answer := range question.Answers {
			e.add(Block{Label: answerLabel, Text: answer})
		}
	}
	return e.Blocks
}

// questionText writes a question, and its options as a list with the chosen ones ticked.
func questionText(question *parse.Question, escape func(string) string) string {
	var out strings.Builder
	out.WriteString("Question: " + escape(parse.JoinPresent(" · ", question.Header, question.Text)) + "\n")
	for _, option := range question.Options {
		box := " "
		if question.Chose(option) {
			box = "x"
		}
		fmt.Fprintf(&out, "- [%s] %s\n", box, escape(parse.JoinPresent(": ", option.Label, option.Description)))
	}
	return out.String()
}

// addAskingNotice puts the plan or the questions first. The notice's own text is
// the same in plain words, and follows only if it says more.
func (e *Entry) addAskingNotice() {
	e.Blocks = askingBlocks(e.Item)
	seen := wordSet{"Options": true, answerLabel: true}
	for _, block := range e.Blocks {
		seen.add(block.Text)
	}
	if !seen.has(e.Content) {
		e.add(Block{Text: e.Content})
	}
}
