package cline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Texts that the client sends as if the person had.
const (
	conversionWarning = "Warning: this is a legacy conversation"
	planApproval      = "The user approved switching to act mode."
)

// countConverted returns how many messages are a task's, which the client copies to the start of a session and follows with a warning.
func countConverted(records []*parse.Record) int {
	opening := func(record *parse.Record) string {
		content := record.Get("content")
		return cmp.Or(firstElement(content).Get("text"), content).Start(len(conversionWarning))
	}
	if len(records) == 0 || !strings.HasPrefix(opening(records[0]), "<task>") {
		return 0
	}
	if end := slices.IndexFunc(records, func(r *parse.Record) bool { return parse.HasAnyPrefix(opening(r), conversionWarning, "<user_input") }); end >= 0 {
		return end
	}
	return len(records)
}

func (s *session) addMessage(m *message, converted bool) {
	b, metadata := s.b, m.Object("metadata")
	text := m.body.Text()
	if m.isReply && len(m.prose) > 0 {
		text = m.prose[0].text
	}
	switch role := metadata.Text("displayRole"); {
	case metadata.Text("kind") == "compaction_summary":
		s.addCompaction(m.Record)
	case role == "error":
		b.AddError(m, "request failed", text)
		b.Working = false
	case role == "system" || role == "status":
		b.AddMeta(m, cmp.Or(parse.Label(metadata.Text("kind")), "context"), text)
	case m.isReply:
		s.addReply(m, converted)
	case m.Text("role") != "user":
		b.AddUnknown(m, m.Text("role"), text)
	case converted:
		s.addConvertedPrompts(m)
	default:
		for _, block := range m.unmatchedResults {
			r := readResult(m.Record, block.Text("name"), block.Get("content"))
			output := m.Item(parse.ToolOutput, r.text)
			output.Name, output.Failed = block.Text("name"), r.failed
			b.Add(output)
		}
		s.addInput(m, metadata)
	}
}

func (s *session) addReply(m *message, converted bool) {
	b, model := s.b, m.Get("modelInfo").Get("id").Text()
	for _, p := range m.prose {
		b.AddProse(m.Item(p.kind, p.text), model)
	}
	for _, kind := range m.unknown {
		b.AddUnknown(m, "assistant/"+kind, "")
	}
	s.open, b.Working = m.calls, false
	for _, c := range m.calls {
		if c.isReply() {
			b.AddProse(c.Item(parse.Assistant, c.arguments.Get(replyTools[c.tool]).Text()), model)
		} else {
			c.add(b)
			b.Working = true
		}
	}
	if metrics := m.Object("metrics"); metrics != nil {
		count := m.Item(parse.TokenCount, "")
		count.Usage = parse.Usage{
			Input: metrics.Get("inputTokens").Count(), Output: metrics.Get("outputTokens").Count(),
			Cached: metrics.Get("cacheReadTokens").Count(), CacheWrite: metrics.Get("cacheWriteTokens").Count(),
		}.WithoutCache()
		// A converted task has its whole total on its last reply. Otherwise the output leaves out reasoning.
		if count.Model, count.ResponseID, count.Summed = model, m.Text("id"), converted; m.thought && !converted {
			count.Usage.LowerBound = parse.OutputLow
		}
		b.Add(count)
	}
}

var (
	userInput    = regexp.MustCompile(`(?s)^\s*<user_input\b([^>]*)>(.*)</user_input>\s*$`)
	modeNotice   = regexp.MustCompile(`<mode_notice>[^<]*</mode_notice>\n*`)
	slashCommand = regexp.MustCompile(`(?s)<user_command slash="([^"]*)">.*?</user_command>`) // around the command's instructions
)

// addInput adds a message that holds more than results.
func (s *session) addInput(m *message, metadata lazyjson.Object) {
	texts := slices.Clone(m.body.Texts)
	for i, text := range texts {
		if match := userInput.FindStringSubmatch(text); match != nil {
			texts[i], s.b.AutoApproves = modeNotice.ReplaceAllString(match[2], ""), strings.Contains(match[1], `mode="yolo"`)
		}
	}
	text := strings.Join(texts, "\n\n")
	prompt := m.Item(parse.User, slashCommand.ReplaceAllString(text, "/$1"))
	switch prompt.Images, prompt.Paths = m.body.Images, m.files; {
	case text == "" && len(prompt.Images)+len(prompt.Paths) == 0:
		return
	case metadata.Get("userRunSpan") == "0" || metadata.Has("kind") && !metadata.Has("userRunSpan") || strings.HasPrefix(text, conversionWarning):
		s.b.AddMeta(m, cmp.Or(parse.Label(metadata.Text("kind")), "reminder"), text)
		return
	case parse.HasAnyPrefix(text, "[TASK RESUMPTION]", "[SYSTEM]", planApproval):
		prompt.Origin = parse.FromClient
	case s.b.Parent != "":
		prompt.Origin = parse.FromAgent
	case strings.HasPrefix(text, "<user_command"):
		prompt.Origin = parse.FromCommand
	}
	s.addPrompt(prompt)
}

func (s *session) addPrompt(prompt parse.Item) {
	s.b.Add(prompt)
	s.open, s.b.Working, s.firstPrompt = nil, true, cmp.Or(s.firstPrompt, prompt.Content)
}

// typedInTask matches the tags in which a task's messages hold the person's words, at the start of a text or after the client's words.
var typedInTask = regexp.MustCompile(`(?s)^(?:(?:\[\w+\] Result:|\[TASK RESUMPTION\]|The user|\[The user|You seem|New instructions|New message)[^<]*)?` +
	`<(?:task|feedback|answer|user_message)>\n(.*?)\n</(?:task|feedback|answer|user_message)>`)

func (s *session) addConvertedPrompts(m *message) {
	texts := slices.Clone(m.body.Texts)
	for _, block := range m.body.Results {
		texts = append(texts, block.Text("content"))
	}
	for _, text := range texts {
		if match := typedInTask.FindStringSubmatch(text); match != nil {
			prompt := m.Item(parse.User, match[1])
			prompt.Images = m.body.Images
			s.addPrompt(prompt)
		}
	}
}
