package gemini

import (
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const planTool = "exit_plan_mode"

// planFile is the plan that the agent last wrote. The call that proposes it has only the file's name.
type planFile struct{ name, text string }

func (r *reader) notePlanFile(call *parse.Item, display lazyjson.Object) {
	if call.Failed || len(call.Edits) != 1 || !strings.HasSuffix(call.Edits[0].Path, ".md") {
		return
	}
	text := display.Clone("newContent")
	if text == "" && call.Name == writeTool {
		text = call.Arguments().Clone("content")
	}
	r.planFile = planFile{strings.Clone(parse.BaseName(call.Edits[0].Path)), text}
}

func (r *reader) describePlan(call *parse.Item, args lazyjson.Object) {
	name := parse.BaseName(args.Text("plan_filename") + args.Text("plan_path"))
	if call.Proposal, call.Subject = (&parse.Proposal{}), parse.Subject(name); name == r.planFile.name {
		call.Proposal.Text = r.planFile.text
	}
}

// judgePlan reads the verdict from the call's output, which is a success to the client either way.
func judgePlan(plan *parse.Proposal, output string) {
	feedback, hasFeedback := strings.CutPrefix(output, "Plan rejected. User feedback: ")
	switch {
	case hasFeedback:
		feedback, _, _ = strings.Cut(feedback, "\n\nThe plan is stored at: ")
		plan.Verdict, plan.Reason = parse.Refused, strings.Clone(feedback)
	case parse.HasAnyPrefix(output, "Plan rejected", "User cancelled the plan"):
		plan.Verdict = parse.Refused
	case strings.HasPrefix(output, "Plan approved"):
		plan.Verdict = parse.Approved
	}
}

// answerQuestions reads an output whose answers go by each question's place.
func answerQuestions(questions []parse.Question, output string) {
	answers := lazyjson.Embedded(output).Object().Object("answers")
	for i := range questions {
		questions[i].SetAnswers(questions[i].SplitAnswer(answers.Text(strconv.Itoa(i)))...)
	}
}
