package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// readQuestions reads the arguments of ask_user: one question with choices, or a form with a schema.
func readQuestions(args lazyjson.Object) []parse.Question {
	question := parse.ReadQuestion(args)
	question.Text = cmp.Or(question.Text, args.Clone("message"))
	if fields := args.Object("requestedSchema").Object("properties"); len(fields) == 1 {
		for _, choice := range fields[0].Get("enum").Texts() {
			question.Options = append(question.Options, parse.Option{Label: strings.Clone(choice)})
		}
	}
	return []parse.Question{question}
}

// readAnswer gives a question or a plan what the person said to it.
func readAnswer(call, output *parse.Item) {
	if plan := call.Proposal; plan != nil {
		switch {
		case strings.HasPrefix(output.Content, "Plan approved"):
			plan.Verdict = parse.Approved
		case strings.HasPrefix(output.Content, "Plan not approved"): // a success to the client
			_, feedback, _ := strings.Cut(output.Content, "User feedback:")
			feedback, _, _ = strings.Cut(feedback, "\n\nPlease update the plan")
			plan.Verdict, plan.Reason, output.Failed = parse.Refused, strings.Clone(strings.TrimSpace(feedback)), true
		}
	}
	for _, opening := range []string{"User selected:", "User responded:"} {
		if answer, found := strings.CutPrefix(output.Content, opening); found && len(call.Questions) > 0 {
			call.Questions[0].SetAnswers(strings.TrimSpace(answer))
		}
	}
}
