package kimi

import (
	"cmp"
	"html"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// prompts is what is known of the turns so far. A prompt is recorded as an input, and
// again as a message when it enters the model's context.
type prompts struct {
	live     []turn         // those that have not been undone
	uncopied map[string]int // the inputs whose message is still to come, by the kind of their origin
	// unrecorded is the start of the last prompt if that was a message alone. Some releases write the input after it.
	unrecorded string
	command    parse.Ref // a ! command that awaits its output
}

type turn struct {
	prompt parse.Ref
	typed  bool // an undo counts only these
}

func originKind(origin lazyjson.Object) string { return cmp.Or(origin.Clone("kind"), "user") }

// input reads a prompt. One that steers was given during a turn.
func (r *reader) input(line *parse.Record, steers bool) {
	origin, body := line.Object("origin"), r.body(line, line.Get("input"))
	if steers && r.prompts.unrecorded != "" && r.prompts.unrecorded == parse.Subject(body.Text()) {
		r.prompts.unrecorded = ""
		return
	}
	r.noteImport(line)
	switch kind := originKind(origin); {
	case len(body.Texts)+len(body.Images) == 0 && kind != "user": // a retry
		return
	case steers && kind != "user" && origin.Text("trigger") != "user-slash":
		r.b.AddNotice(line, parse.Label(kind), body.Text())
	default:
		r.addPrompt(line, body, origin)
	}
	r.prompts.uncopied[originKind(origin)]++
	r.b.Working = true
}

func (r *reader) addPrompt(line *parse.Record, body parse.Body, origin lazyjson.Object) {
	item, kind := line.Item(parse.User, body.Text()), originKind(origin)
	item.Images = body.Images
	var context []parse.Block
	switch {
	case kind == "user" && (r.place.agent == "" || r.imported != untouched):
	case origin.Text("trigger") == "user-slash":
		context = []parse.Block{{Label: parse.Label(kind), Text: item.Content}}
		item.Origin, item.Content = parse.FromCommand, slashCommand(origin)
	case origin.Text("name") == "subagent" || kind == "user": // a migration calls a sub-agent's task the person's
		item.Origin = parse.FromAgent
		context, item.Content = parse.CutBlocks(item.Content, "git-context")
	default:
		item.Origin, item.Name = parse.FromClient, parse.Label(cmp.Or(origin.Text("name"), kind))
	}
	r.startTurn(item, item.Origin == "" || item.Origin == parse.FromCommand)
	for _, block := range context {
		r.b.AddMeta(line, block.Label, block.Text)
	}
}

// slashCommand returns what was typed to start a skill or a plugin's command.
func slashCommand(origin lazyjson.Object) string {
	name := parse.JoinPresent(":", cmp.Or(origin.Text("pluginId"), "skill"), origin.Text("commandName"), origin.Text("skillName"))
	return parse.JoinPresent(" ", "/"+name, origin.Text("commandArgs"), origin.Text("skillArgs"))
}

func (r *reader) startTurn(prompt parse.Item, typed bool) {
	r.requests, r.step, r.prompts.unrecorded = nil, nil, ""
	r.prompts.live = append(r.prompts.live, turn{r.b.Add(prompt), typed})
}

// message reads an addition to the model's context. Only an imported session has responses and results among those.
func (r *reader) message(m *parse.Record) {
	origin := m.Object("origin")
	switch role, kind := m.Text("role"), originKind(origin); {
	case role == "assistant":
		for _, part := range m.Get("content").Objects() {
			r.addProse(m, part)
		}
		for _, call := range m.Get("toolCalls").Objects() {
			function := append(call.Object("function"), call...)
			r.addCall(m, call.Text("id"), function.Text("name"), function.Get("arguments").Display(), nil)
		}
	case role == "tool":
		r.addResult(m, m.Text("toolCallId"), r.body(m, m.Get("content")), m.IsTrue("isError"))
	case role == "user" && r.prompts.uncopied[kind] > 0:
		r.prompts.uncopied[kind]--
	case kind == "shell_command":
		r.shellCommand(m, origin)
	case role == "user" && kind == "user":
		body := r.body(m, m.Get("content"))
		r.addPrompt(m, body, origin)
		r.prompts.unrecorded = parse.Subject(body.Text())
	case kind == "task" || kind == "background_task" || kind == "cron_job":
		r.b.AddNotice(m, parse.Label(kind), r.body(m, m.Get("content")).Text())
	default:
		r.b.AddMeta(m, parse.Label(cmp.Or(origin.Text("variant"), kind)), r.body(m, m.Get("content")).Text())
	}
}

// shellCommand reads one of the two messages of a ! command: its input, and then its output.
func (r *reader) shellCommand(m *parse.Record, origin lazyjson.Object) {
	text := r.body(m, m.Get("content")).Text()
	tagged := func(name string) string {
		return strings.TrimRight(html.UnescapeString(parse.Tagged(text, name)), "\r\n")
	}
	if origin.Text("phase") == "input" {
		r.startTurn(m.ShellCommand(strings.TrimSpace(tagged("bash-input")), ""), false)
		r.prompts.command = r.b.Last()
		return
	}
	output := parse.JoinPresent("\n", tagged("bash-stdout"), tagged("bash-stderr"))
	if !r.prompts.command.Exists() {
		r.b.AddNotice(m, "command output", output)
		return
	}
	command := r.prompts.command.Item()
	command.Content, command.Failed = parse.JoinPresent("\n", command.Content, output), origin.IsTrue("isError")
	r.prompts.command = parse.Ref{}
}

// undo withdraws so many typed turns, and all that followed them.
func (r *reader) undo(line *parse.Record) {
	live := r.prompts.live
	for count := line.Get("count").Int(); count > 0 && len(live) > 0; live = live[:len(live)-1] {
		last := live[len(live)-1]
		if last.prompt.SetWithdrawn(true); last.typed {
			count--
		}
	}
	r.prompts.live = live
	r.b.AddMeta(line, "undo", line.Get("count").Display())
	r.stop()
}
