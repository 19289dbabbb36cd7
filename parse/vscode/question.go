package vscode

import (
	"cmp"
	"strings"

	"turnlog/parse"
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
	switch kind {
	case "questionCarousel":
		for q := range part.get("questions").items() {
			text := cmp.Or(plainText(q.get("message")), plainText(q.get("title")))
			asked = append(asked, text)
			shown = append(shown, lines(text, optionsAndAnswer(q, part.get("data", q.get("id").str()))))
		}
	case "planReview":
		answer := part.get("data")
		verdict := answer.get("action").str()
		if answer.get("rejected").isTrue() {
			verdict = "rejected"
		}
		shown = append(shown, labelled("Answer", verdict, answer.get("feedback").str()))
	default:
		shown[0] = lines(heading, labelled("Options", texts(part.get("buttons"))...))
		if part.get("state").str() == "accepted" {
			shown = append(shown, labelled("Answer", append([]string{"accepted"}, texts(part.get("acceptedResult"))...)...))
		}
	}
	r.questions = append(r.questions, question{
		item: r.b.AddNotice(part, "question", parse.JoinPresent("\n\n", shown...)),
		text: strings.Clone(lines(asked...)),
		open: isOpenQuestion(part),
	})
}

func optionsAndAnswer(q, answer *node) string {
	var options []string
	labels := map[string]string{}
	for option := range q.get("options").items() {
		label := firstOf(option.get("label"), option).str()
		options, labels[option.get("value").str()] = append(options, label), label
	}
	chosen := texts(firstOf(answer.get("selectedValues"), answer.get("selectedValue")))
	if !answer.isObject() {
		chosen = texts(answer)
	}
	for i, value := range chosen {
		chosen[i] = cmp.Or(labels[value], value)
	}
	return lines(labelled("Options", options...), labelled("Answer", append(chosen, answer.get("freeformValue").str())...))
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
