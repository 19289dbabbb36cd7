package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/patch"
)

// script is a code-mode call: JavaScript that calls the real tools.
type script struct {
	// Of the calls that the client reported.
	summaries         []string
	commands, outputs map[string]bool
	patches           int
	// What its latest output says.
	running, stopped bool
}

func newScript() *script { return &script{commands: map[string]bool{}, outputs: map[string]bool{}} }

func (s *script) noteCall(call *parse.Item) {
	s.summaries = append(s.summaries, summarise(call))
	if call.Command != "" {
		s.commands[call.Command] = true
	}
	if call.Name == "apply_patch" || len(call.Edits) > 0 {
		s.patches++
	}
}

func (s *script) noteOutput(text string) { s.outputs[strings.TrimSpace(text)] = true }

func (s *script) noteResult(result outcome) {
	s.running, s.stopped = result.handle != "", result.failed || patchFailedIn(result.text)
}

// withoutRepeats unwraps the results that a script printed as JSON, and leaves out what
// the outputs of its calls already show.
func (s *script) withoutRepeats(printed []string, result *outcome) []string {
	var kept []string
	for _, text := range printed {
		pieces := []string{text}
		if strings.HasPrefix(text, `{"`) && strings.Contains(text, `"wall_time_seconds":`) {
			pieces = strings.Split(text, "\n")
		}
		for _, piece := range pieces {
			if command := lazyjson.Embedded(piece).Object(); command.Has("wall_time_seconds") && command.Get("output").IsString() {
				piece = command.Text("output")
				if code := command.Get("exit_code").OptionalInt(); parse.IsFailure(code) {
					result.exited(code)
				}
			}
			if bare := strings.TrimSpace(piece); bare != "{}" && !s.outputs[bare] {
				kept = append(kept, piece)
			}
		}
	}
	return kept
}

// describeScript gives a code-mode call the facts that only its source has:
// plans, and the commands and patches that the client has not reported.
func (c *call) describeScript(item *parse.Item) {
	s, asked := c.script, readSource(item.Content)
	item.Plan = asked.plan

	var commands []string
	for _, command := range asked.commands {
		if !s.commands[command] {
			commands = append(commands, command)
		}
	}
	// Legacy files report no commands, and none reports one that still waits.
	if len(commands) > 0 && (!c.Answered() || len(s.commands) == 0) {
		item.Command = strings.Join(commands, "\n")
	}
	cwd := parse.ResolvePath(c.cwd, asked.workdir)

	// An applied patch is always reported, so any other has failed or is to come.
	if !c.Answered() || s.running || s.stopped {
		for _, text := range asked.patches[min(s.patches, len(asked.patches)):] {
			edits, _ := editsInShell(text, cwd)
			if patch.Is(text) {
				edits = patch.Edits(text, cwd)
			}
			item.Edits = append(item.Edits, edits...)
		}
		if parse.MarkEdits(item.Edits, parse.EditWaiting); s.stopped {
			parse.MarkEdits(item.Edits, parse.EditFailed)
		}
	}
	if item.Command == "" && len(item.Edits)+len(item.Plan) == 0 {
		item.Subject = parse.Subject(cmp.Or(strings.Join(s.summaries, "; "), strings.Join(asked.tools, ", "), item.Content))
	}
}

// summarise says in a few words what a script's call did.
func summarise(call *parse.Item) string {
	if len(call.Edits) == 0 {
		return parse.Subject(cmp.Or(call.Command, call.Name+" "+call.Subject))
	}
	var names []string
	for _, edit := range call.Edits {
		names = append(names, parse.BaseName(edit.Path))
	}
	return "edit " + strings.Join(names, ", ")
}
