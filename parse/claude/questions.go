package claude

import (
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const questionTool = "AskUserQuestion"

// clarifyStart opens what the client says in the person's name when they choose to talk instead of answering.
const clarifyStart = "The user wants to clarify these questions."

// answerQuestions gives a call's questions their answers, and returns those as text.
func answerQuestions(call *parse.Item, details lazyjson.Object, output string) string {
	if call.Questions == nil {
		for _, answer := range details.Object("answers") {
			call.Questions = append(call.Questions, parse.Question{Text: strings.Clone(answer.Key)})
		}
	}
	var pairs []string
	for i := range call.Questions {
		question := &call.Questions[i]
		answer := details.Object("answers").Get(question.Text)
		chosen := answer.Texts()
		if !answer.IsArray() {
			chosen = question.SplitAnswer(answer.Text())
		}
		if !details.Has("answers") { // in some files only the output has them
			chosen = question.SplitAnswer(quotedAnswer(output, question.Text))
		}
		if question.SetAnswers(append(chosen, details.Object("annotations").Object(question.Text).Text("notes"))...); question.Answers != nil {
			pairs = append(pairs, question.Text+"\n→ "+strings.Join(question.Answers, ", "))
		}
	}
	return strings.Join(pairs, "\n\n")
}

// quotedAnswer finds an answer in a list of "question"="answer", which the client does not escape.
func quotedAnswer(output, question string) string {
	_, answer, _ := strings.Cut(output, `"`+question+`"="`)
	answer, _, _ = strings.Cut(answer, `", "`)
	answer, _, _ = strings.Cut(answer, `". You can now continue`)
	return answer
}
