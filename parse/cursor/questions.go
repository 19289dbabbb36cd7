package cursor

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func readQuestions(arguments lazyjson.Object) (questions []parse.Question) {
	for _, fields := range arguments.Get("questions").Objects() {
		question := parse.ReadQuestion(fields)
		question.Text = cmp.Or(fields.Clone("prompt"), question.Text)
		questions = append(questions, question)
	}
	return questions
}

// setAnswers gives a call's questions their answers, which name questions and
// options by the ids in its arguments. It returns them as text.
func setAnswers(call *parse.Item, answers lazyjson.Value) (text string) {
	asked := lazyjson.Parse(call.Content).Get("questions").Objects()
	for _, answer := range answers.Objects() {
		i := slices.IndexFunc(asked, func(question lazyjson.Object) bool { return question.Text("id") == answer.Text("questionId") })
		if i < 0 || i >= len(call.Questions) {
			continue
		}
		chosen := append(answer.Get("selectedOptionIds").Texts(), answer.Text("selectedOptionId"))
		var labels []string
		for _, option := range asked[i].Get("options").Objects() {
			if id := option.Text("id"); id != "" && slices.Contains(chosen, id) {
				labels = append(labels, option.Text("label"))
			}
		}
		question := &call.Questions[i]
		question.SetAnswers(append(labels, answer.Text("freeformText"))...)
		text = parse.JoinPresent("\n", text, parse.JoinPresent(" ", question.Text, strings.Join(question.Answers, ", ")))
	}
	return text
}
