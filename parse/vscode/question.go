package vscode

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// question is a part that asks the person something.
type question struct {
	item parse.Ref
	text string // without its options and answers
	open bool
}

// isOpenQuestion reports whether a part asks something and records no answer.
func isOpenQuestion(part *node) bool {
	switch part.get("kind").str() {
	case "questionCarousel", "planReview":
		return !part.get("isUsed").isTrue() && len(part.get("data").expand()) == 0
	case "confirmation": // whose data is the asker's, not an answer
		return !part.get("isUsed").isTrue()
	case "elicitationSerialized", "elicitation": // saved as "rejected" while it is open
		return part.get("state").str() != "accepted" && !part.get("isHidden").isTrue()
	}
	return false
}

func (r *request) addQuestion(part *node, kind string) {
	heading := lines(plainText(part.get("title")), plainText(firstOf(part.get("message"), part.get("content"))))
	asked, shown := []string{heading}, []string{heading}
	var (
		questions []parse.Question
		proposal  *parse.Proposal
	)
	switch kind {
	case "questionCarousel":
		for q := range part.get("questions").items() {
			question := readQuestion(q, part.get("data", q.get("id").str()))
			var labels []string
			for _, option := range question.Options {
				labels = append(labels, option.Label)
			}
			questions, asked = append(questions, question), append(asked, question.Text)
			shown = append(shown, lines(question.Text, labelled("Options", labels...), labelled("Answer", question.Answers...)))
		}
	case "planReview":
		answer := part.get("data")
		verdict := answer.get("action").str()
		proposal = &parse.Proposal{Text: strings.Clone(markdownOf(part.get("content"))), Reason: strings.Clone(answer.get("feedback").str())}
		switch {
		case answer.get("rejected").isTrue():
			verdict, proposal.Verdict = "rejected", parse.Refused
		case verdict != "":
			proposal.Verdict = parse.Approved
		case proposal.Reason != "": // feedback alone sends the plan back
			proposal.Verdict = parse.Refused
		}
		shown = append(shown, labelled("Answer", verdict, answer.get("feedback").str()))
	default:
		shown[0] = lines(heading, labelled("Options", texts(part.get("buttons"))...))
		if part.get("state").str() == "accepted" {
			shown = append(shown, labelled("Answer", append([]string{"accepted"}, texts(part.get("acceptedResult"))...)...))
		}
	}
	notice := r.b.AddNotice(part, "question", parse.JoinPresent("\n\n", shown...))
	notice.Item().Questions, notice.Item().Proposal = questions, proposal
	r.questions = append(r.questions, question{
		item: notice,
		text: strings.Clone(lines(asked...)),
		open: isOpenQuestion(part),
	})
}

func isCarousel(part *node) bool { return part.get("kind").str() == "questionCarousel" }

// questionsOfCall reads the tool's own record, for a chat that has not saved the carousel. Its answers go by header.
func questionsOfCall(arguments, output string) []parse.Question {
	questions, answers := parse.ReadQuestions(lazyjson.Embedded(arguments).Get("questions")), lazyjson.Embedded(output).Get("answers").Object()
	for i := range questions {
		answer := answers.Object(questions[i].Header)
		questions[i].SetAnswers(append(answer.Get("selected").Texts(), answer.Text("freeText"))...)
	}
	return questions
}

func readQuestion(q, answer *node) parse.Question {
	question := parse.Question{Text: strings.Clone(cmp.Or(plainText(q.get("message")), plainText(q.get("title"))))}
	labels := map[string]string{}
	for option := range q.get("options").items() {
		label := firstOf(option.get("label"), option).str()
		question.Options, labels[option.get("value").str()] = append(question.Options, parse.Option{Label: strings.Clone(label)}), label
	}
	chosen := texts(firstOf(answer.get("selectedValues"), answer.get("selectedValue")))
	if !answer.isObject() {
		chosen = texts(answer)
	}
	for i, value := range chosen {
		chosen[i] = cmp.Or(labels[value], value)
	}
	question.SetAnswers(append(chosen, answer.get("freeformValue").str())...)
	return question
}

// texts returns a plain value, or the plain values in an array or object.
func texts(value *node) []string {
	values := value.expand()
	if value.exists() && !value.isArray() && !value.isObject() {
		values = []node{*value}
	}
	var all []string
	for _, v := range values {
		if text := v.lazy().Display(); text != "" && !v.isArray() && !v.isObject() {
			all = append(all, text)
		}
	}
	return all
}

func labelled(label string, values ...string) string {
	if list := parse.JoinPresent(", ", values...); list != "" {
		return label + ": " + list
	}
	return ""
}

func lines(texts ...string) string { return parse.JoinPresent("\n", texts...) }
