package opencode

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// questions returns what a call asked, with the answers that its metadata lists in the same order.
func (c *call) questions() []parse.Question {
	questions := parse.ReadQuestions(c.input.Get("questions"))
	for i, answers := range cmp.Or(c.metadata.Get("answers"), c.state.Object("structured").Get("answers")).Array() {
		if i < len(questions) {
			questions[i].SetAnswers(answers.Texts()...)
		}
	}
	return questions
}

// describePlan follows the plan's file, since the call that asks for approval does not hold its text.
func (r *reader) describePlan(c *call, item *parse.Item) {
	isPlanFile := func(edit parse.Edit) bool {
		return strings.Contains(strings.ReplaceAll(edit.Path, `\`, "/"), "/plans/")
	}
	switch {
	case c.tool == "plan_exit":
		item.Proposal = &parse.Proposal{Text: r.plan}
		if item.Subject = parse.Subject(item.Proposal.Title()); c.status == "completed" {
			item.Proposal.Verdict = parse.Approved
		} else if c.wasRefused() {
			item.Proposal.Verdict = parse.Refused
		}
	case item.Failed || !slices.ContainsFunc(item.Edits, isPlanFile):
	case c.tool == "write":
		r.plan = c.input.Clone("content")
	case c.tool == "edit" && strings.Count(r.plan, c.input.Text("oldString")) == 1:
		r.plan = strings.Replace(r.plan, c.input.Text("oldString"), c.input.Text("newString"), 1)
	default:
		r.plan = "" // it was changed in a way that cannot be followed
	}
}
