package views

import (
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/search/summary"
	"turnlog/views/display"
	"turnlog/views/markup"
	"turnlog/views/transcript"
)

// Overview is the page of a session's requests, and what came of each.
type Overview struct {
	*summary.Overview
	Options transcript.Options
	Shown   []*summary.Request // those of this page
	Page    int
	Notes   map[*summary.Request][]string
	Landing *summary.Request // the one that the browser is to scroll to, if any
}

// RequestsPerPage keeps the page of a very long session quick.
const RequestsPerPage = 100

// How much of a request shows. Each part links to the whole.
const (
	overviewPromptRunes = 200
	overviewReplyRunes  = 220
	overviewFiles       = 5
	overviewCommits     = 10
)

func (o Overview) turnLink(m summary.Message) string {
	return o.Options.Link(o.Session.TurnURL(m.Turn, m.Seq))
}

func (o Overview) pageLink(page int) string {
	return o.Options.Link(o.Session.URL()+"/overview", "page", pageParam(page))
}

func requestID(r *summary.Request) string { return "r" + strconv.Itoa(r.Prompt.Turn) }

func promptText(r *summary.Request) string {
	switch text := parse.Excerpt(r.Prompt.Text, overviewPromptRunes); {
	case text != "":
		return text
	case r.HasImages:
		return "An image"
	}
	return display.TurnName(r.Prompt.Turn)
}

// replyText is the start of a reply as running text, and the question with which it ends if that would be cut off.
func replyText(markdown string) string {
	const enough = 6 * overviewReplyRunes
	start := markup.PlainText(markdown[:display.RuneStart(markdown, enough)])
	text := parse.Excerpt(joinLines(start), overviewReplyRunes)
	if question := display.LastQuestion(markdown); question != "" && strings.HasSuffix(text, "…") {
		text += " " + markup.PlainText(question)
	}
	return text
}

// joinLines keeps the headings and list entries of a text apart when it is put on one line.
func joinLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "- ")); line == "" || line == "---" {
			continue
		}
		if before := out.String(); before != "" && !strings.ContainsAny(before[len(before)-1:], ".:?!,;") {
			out.WriteString(" ·")
		}
		out.WriteString(" " + line)
	}
	return out.String()
}

func testsClass(run *summary.TestRun) string { return "tests " + run.Outcome.String() }
