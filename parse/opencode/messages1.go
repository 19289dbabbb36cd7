package opencode

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// messageWithParts reads a message of the tree or of the first tables.
func (r *reader) messageWithParts(messages []*message) (used int) {
	m := messages[0]
	if len(messages) > 1 && isShellCommand(m, messages[1]) {
		tool := messages[1].parts[0]
		state := tool.Object("state")
		metadata := state.Object("metadata")
		r.shellCommand(tool.at(m.Time), shellRun{
			command: state.Get("input").Get("command").Text(),
			output:  cmp.Or(state.Text("output"), state.Text("error"), metadata.Text("output")),
			exit:    metadata.Get("exit").OptionalInt(),
			failed:  state.Text("status") == "error",
			running: state.Text("status") == "running",
		})
		return 2
	}
	switch cmp.Or(m.role, likelyRole(m)) {
	case "user":
		r.userParts(m)
	case "assistant":
		r.response(m, m.parts)
	default:
		for _, p := range append([]part{m.part}, m.parts...) {
			r.unknown(p.at(m.Time), cmp.Or(p.kind(), m.role))
		}
	}
	return 1
}

// likelyRole saves the parts of a message that is itself damaged. Only a model's
// text is timed.
func likelyRole(m *message) string {
	if slices.ContainsFunc(m.parts, func(p part) bool { return p.kind() == "step-start" || p.kind() == "tool" || p.Has("time") }) {
		return "assistant"
	}
	return "user"
}

// isShellCommand knows a ! command, which is saved as if a model had been told
// to run it. A real response would have started a step.
func isShellCommand(asked, answer *message) bool {
	isTyped := func(p part) bool { return p.kind() != "text" || !p.IsTrue("synthetic") }
	return asked.role == "user" && len(asked.parts) > 0 && !slices.ContainsFunc(asked.parts, isTyped) &&
		answer.role == "assistant" && len(answer.parts) == 1 && runsShell(answer.parts[0].Text("tool")) &&
		!hasCounts(answer.Object("tokens"))
}

// userParts reads a message with the role "user", which need not be a prompt.
func (r *reader) userParts(m *message) {
	prompt := parse.Item{Timestamp: m.Time}
	var texts, raws []string
	var others []part
	for _, p := range m.parts {
		switch kind := p.kind(); {
		case kind == "text" && !p.IsTrue("synthetic") && !p.IsTrue("ignored"):
			texts = append(texts, p.Text("text"))
		case kind == "file":
			r.attach(&prompt, p.Fields)
		case kind == "subtask": // a slash command that a sub-agent carries out
			prompt.Origin = parse.FromCommand
			if name := p.Text("command"); name != "" {
				texts = append(texts, "/"+name)
			}
			texts = append(texts, p.Text("prompt"))
		case kind == "agent": // an @name, which the text has too
		default:
			others = append(others, p)
			continue
		}
		raws = append(raws, string(p.Raw))
	}

	if len(raws) > 0 {
		prompt.Content = parse.JoinPresent("\n\n", texts...)
		prompt.Raw = `{"message":` + string(cmp.Or(m.Raw, lazyjson.Value("null"))) + `,"parts":[` + strings.Join(raws, ",") + `]}`
		r.prompt(prompt)
	}
	for _, p := range others {
		switch p := p.at(m.Time); {
		case p.kind() == "compaction": // its answer makes the marker
			r.endWaits(true)
		case p.kind() != "text":
			r.unknown(p, p.kind())
		case p.IsTrue("synthetic"):
			r.b.AddMeta(p, "context", p.Text("text")).Item().Notice = len(raws) == 0 // with no prompt, it is what the model answers
		default: // shown to the person and not to the model, as plug-ins do
			r.b.AddNotice(p, "note", p.Text("text"))
		}
	}
}
