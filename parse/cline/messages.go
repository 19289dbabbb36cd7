package cline

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// message is what was sent to the model or came from it, in a task or a session.
type message struct {
	*parse.Record
	isReply bool

	// Of a message to the model:
	body             parse.Body
	files            []string          // that the person attached
	unmatchedResults []lazyjson.Object // results whose call is not there

	// Of a reply:
	prose   []prose
	calls   []*call
	thought bool     // the model reasoned, whether the text is there or not
	unknown []string // the types of blocks that have no rule
}

// prose is a thought, or a piece of a reply.
type prose struct {
	kind parse.Type
	text string
}

// call is the use of a tool, with its result if there is one yet.
type call struct {
	*parse.Record
	id, tool  string
	arguments lazyjson.Value
	result    *result
	added     parse.Ref

	// What the rows of a task tell:
	diff        string // a unified one
	shownOutput []string
	interrupted bool // the person answered the request for approval with words, or left
}

// readMessages gives each call its result, from the messages that follow its reply.
// Calls may be written as markup in the first withMarkup messages.
func readMessages(records []*parse.Record, withMarkup int) []*message {
	messages := make([]*message, len(records))
	var open []*call
	for i, record := range records {
		m := &message{Record: record, isReply: record.Text("role") == "assistant"}
		switch messages[i] = m; {
		case m.IsTrue("isSummary") || m.IsTrue("isTruncationMarker") || m.Text("type") == "reasoning":
			m.isReply = false // Roo Code puts these between a call and its result
		case m.isReply:
			if m.readReply(i < withMarkup); len(m.calls) > 0 {
				open = m.calls
			}
		default:
			m.body, m.files = readBody(record, m.Get("content"))
			answerByID(open, m)
			if i < withMarkup {
				answerByLabel(open, m)
				if len(m.body.Results) == 0 {
					open = nil
				}
			}
		}
	}
	return messages
}

// readBody is Record.Body, with the blocks for pictures and files that sessions have.
func readBody(record *parse.Record, content lazyjson.Value) (body parse.Body, files []string) {
	if !content.IsArray() {
		return record.Body(content), nil
	}
	for element := range content.Elements() {
		switch block := element.Object(); {
		case block.Text("type") == "file":
			files = append(files, block.Clone("path"))
		case block.Text("type") == "image" && block.Has("mediaType"):
			body.Images = append(body.Images, record.Image(block.Text("mediaType"), block.Clone("data")))
		default:
			record.AddBlock(&body, element)
		}
	}
	return body, files
}

func (m *message) readReply(withMarkup bool) {
	content := m.Get("content")
	if content.IsString() {
		m.prose = []prose{{parse.Assistant, content.Text()}}
	}
	for element := range content.Elements() {
		switch block := element.Object(); block.Text("type") {
		case "text":
			m.prose = append(m.prose, prose{parse.Assistant, block.Text("text")})
		case "thinking", "reasoning", "redacted_thinking":
			m.prose, m.thought = append(m.prose, prose{parse.Thought, cmp.Or(block.Get("thinking"), block.Get("text")).Text()}), true
		case "tool_use":
			m.calls = append(m.calls, &call{Record: m.Part(element), id: block.Text("id"), tool: block.Text("name"), arguments: block.Get("input").Compact()})
		default:
			m.unknown = append(m.unknown, block.Text("type"))
		}
	}
	if !withMarkup || len(m.calls) > 0 {
		return
	}
	for i, p := range m.prose {
		if p.kind == parse.Assistant {
			var calls []*call
			m.prose[i].text, calls = cutMarkup(m.Record, p.text)
			m.calls = append(m.calls, calls...)
		}
	}
}

// maxCallsPerReply bounds the search for a result's call. Models make a few dozen at most.
const maxCallsPerReply = 1000

// unanswered returns the first such call that has no result, or nil.
func unanswered(calls []*call, wanted func(*call) bool) *call {
	calls = calls[:min(len(calls), maxCallsPerReply)]
	if i := slices.IndexFunc(calls, func(c *call) bool { return c.result == nil && wanted(c) }); i >= 0 {
		return calls[i]
	}
	return nil
}

func answerByID(calls []*call, m *message) {
	for _, block := range m.body.Results {
		id := block.Text("tool_use_id")
		if c := unanswered(calls, func(c *call) bool { return c.id == id }); c != nil {
			c.result = readResult(m.Record, c.tool, block.Get("content"))
			c.result.failed = c.result.failed || block.IsTrue("is_error")
		} else {
			m.unmatchedResults = append(m.unmatchedResults, block)
		}
	}
}

// answerByLabel reads results that are text, each after a label that names its tool.
func answerByLabel(calls []*call, m *message) {
	texts := m.body.Texts
	for i := 0; i < len(texts); i++ {
		tool, text, labelled := cutLabel(texts[i])
		switch {
		case labelled && text == "" && i+1 < len(texts):
			i++
			text = texts[i]
		case labelled:
		case parse.HasAnyPrefix(text, skippedCall...):
			_, named, _ := strings.Cut(text, "[")
			tool = leadingName(named)
		case i == 0 && len(m.body.Images) > 0 && len(calls) > 0 && returnsImages(calls[0].tool): // such a result has no label
			tool = calls[0].tool
		default:
			continue
		}
		// Roo Code gives the words that came with an approval as a result of their own, before the real one.
		if c := unanswered(calls, func(c *call) bool { return c.tool == tool }); c != nil && !strings.HasPrefix(text, approvalWithWords) {
			if c.result = textResult(m.Record, tool, text); returnsImages(tool) {
				c.result.images = m.body.Images
			}
		}
	}
}

func returnsImages(tool string) bool {
	return tool == "browser_action" || tool == "read_file" || tool == "use_mcp_tool"
}

// cutLabel takes "[read_file for 'a.go'] Result:" off a text.
func cutLabel(text string) (tool, rest string, found bool) {
	inside, opens := strings.CutPrefix(text, "[")
	tool = leadingName(inside)
	if !opens || tool == "" || !parse.HasAnyPrefix(inside[len(tool):], " ", "]") {
		return "", text, false
	}
	if _, rest, found = strings.Cut(inside, "] Result:"); !found {
		return "", text, false
	}
	return tool, parse.AfterBlock(rest), true
}

// leadingName returns the name of a tool or parameter that text starts with.
func leadingName(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz_"))]
}
