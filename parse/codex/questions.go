package codex

import (
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// answerQuestions gives a call's questions the answers in its output, which go by each question's id.
func answerQuestions(call *parse.Item, output string) {
	if len(call.Questions) == 0 {
		return
	}
	answers := lazyjson.Embedded(output).Object().Object("answers")
	for i, asked := range lazyjson.Embedded(call.Content).Get("questions").Objects() {
		chosen := answers.Object(asked.Text("id")).Get("answers").Texts()
		for n := range chosen {
			chosen[n] = strings.TrimPrefix(chosen[n], "user_note: ")
		}
		if len(chosen) > 0 && i < len(call.Questions) {
			call.Questions[i].SetAnswers(chosen...)
		}
	}
}

// questionReplyTag encloses the answers to questions that the agent did not wait for. They come as a prompt.
const questionReplyTag = "send_user_message_question_reply"

// answerLater gives such answers to their questions, and returns them as text.
func (r *reader) answerLater(replies string) string {
	var said []string
	for _, reply := range lazyjson.Embedded(replies).Objects() {
		said = append(said, reply.Text("answer"))
		address := lazyjson.Embedded(reply.Text("questionItemId")).Array() // the tool, the call and the question's place
		if len(address) != 3 {
			continue
		}
		if call := r.b.Call(address[1].Text()); call.Exists() {
			if questions, i := call.Item().Questions, address[2].Int(); 0 <= i && i < int64(len(questions)) {
				questions[i].SetAnswers(reply.Text("answer"))
			}
		}
	}
	return parse.JoinPresent("\n", said...)
}
