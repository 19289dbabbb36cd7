package parse

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse/lazyjson"
)

// Proposal is a plan that an agent put to the person before acting on it.
type Proposal struct {
	Text    string  `json:"text"`              // Markdown; empty if the transcript does not hold it
	Verdict Verdict `json:"verdict,omitempty"` // empty while there is none
	Reason  string  `json:"reason,omitempty"`  // what the person said with the verdict
}

// Verdict is the person's answer to a Proposal. The call of an approved plan is not Failed, and that of a refused one is.
type Verdict string

const (
	Approved Verdict = "approved"
	Refused  Verdict = "refused"
)

// Question is something that an agent asked the person through a tool.
type Question struct {
	Header  string   `json:"header,omitempty"` // a word or two on its topic
	Text    string   `json:"text"`
	Options []Option `json:"options,omitempty"`
	// Answers are the labels of the options chosen, and any words that the person
	// typed. There are none if the question was not answered.
	Answers []string `json:"answers,omitempty"`
}

// Option is an answer that a Question offers.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Asks reports whether the item is a call or notice that puts a plan or questions to the person.
func (it *Item) Asks() bool {
	return (it.Type == ToolCall || it.Type == Meta) && (it.Proposal != nil || len(it.Questions) > 0)
}

// ReadQuestions reads a list of {header, question, options}, the form that most agents use.
func ReadQuestions(list lazyjson.Value) (questions []Question) {
	for _, question := range list.Objects() {
		questions = append(questions, ReadQuestion(question))
	}
	return questions
}

// ReadQuestion reads one entry of such a list. An option is a string or {label, description}.
func ReadQuestion(fields lazyjson.Object) Question {
	question := Question{Header: fields.Clone("header"), Text: cmp.Or(fields.Clone("question"), fields.Clone("title"))}
	for option := range cmp.Or(fields.Get("options"), fields.Get("choices")).Elements() {
		if option.IsString() {
			question.Options = append(question.Options, Option{Label: strings.Clone(option.Text())})
		} else if described := option.Object(); described.Text("label") != "" {
			question.Options = append(question.Options, Option{described.Clone("label"), described.Clone("description")})
		}
	}
	return question
}

// QuestionText returns the "questions" in a call's arguments as text, a line each.
func QuestionText(arguments lazyjson.Object) string {
	var asked []string
	for _, question := range arguments.Get("questions").Objects() {
		asked = append(asked, cmp.Or(question.Clone("question"), question.Clone("title")))
	}
	return JoinPresent("\n", asked...)
}

// SetQuestions gives a call the "questions" in its arguments, and a Subject from them.
func (it *Item) SetQuestions(arguments lazyjson.Object) {
	it.Subject, it.Questions = Subject(QuestionText(arguments)), ReadQuestions(arguments.Get("questions"))
}

// SetAnswers replaces the question's answers with copies of those that are not blank.
func (q *Question) SetAnswers(answers ...string) {
	q.Answers = nil
	for _, answer := range answers {
		if strings.TrimSpace(answer) != "" {
			q.Answers = append(q.Answers, strings.Clone(answer))
		}
	}
}

// SetJoinedAnswer is SetAnswers for a client that saves either labels joined with commas, or the
// person's own words, and never both. For one that mixes them, see SplitAnswer.
func (q *Question) SetJoinedAnswer(joined string) {
	q.SetAnswers(strings.Split(joined, ", ")...)
	if slices.ContainsFunc(q.Answers, func(answer string) bool { return !q.Offers(answer) }) {
		q.SetAnswers(joined)
	}
}

// Chose reports whether the option is among the answers.
func (q *Question) Chose(option Option) bool { return slices.Contains(q.Answers, option.Label) }

// Offers reports whether an answer is one of the options, rather than the person's own words.
func (q *Question) Offers(answer string) bool {
	return slices.ContainsFunc(q.Options, func(option Option) bool { return option.Label == answer })
}

// SplitAnswer parts an answer in which a client has joined several choices with
// commas. A label may have commas of its own, and so may the words typed after the last.
func (q *Question) SplitAnswer(joined string) (answers []string) {
	for range q.Options {
		var longest string
		for _, option := range q.Options {
			if len(option.Label) > len(longest) && strings.HasPrefix(joined+", ", option.Label+", ") {
				longest = option.Label
			}
		}
		if longest == "" {
			break
		}
		answers, joined = append(answers, longest), strings.TrimPrefix(joined[len(longest):], ", ")
	}
	if joined != "" {
		answers = append(answers, joined)
	}
	return answers
}
