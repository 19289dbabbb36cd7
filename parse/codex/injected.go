package codex

import (
	"slices"
	"strings"

	"turnlog/parse"
)

// injections are how the texts begin that Codex itself sends in the person's
// role. Real prompts start with "<" and "#" too, so only these count.
var injections = []struct{ opening, label string }{
	{"<user_instructions>", "AGENTS.md"},
	{"# AGENTS.md instructions", "AGENTS.md"},
	{"<environment_context>", "Environment"},
	{"<turn_aborted>", "Interruption note"},
	{"<skill>", "Skill"},
	{"<user_action>", "User action"},
	{"<recommended_plugins>", "Plugins"},
	{"<goal_context>", "Goal"},
	{"<codex_internal_context", "Context"},
}

// addInjected adds a part of a user message if it is not a prompt, and reports
// whether it was so.
func (r *reader) addInjected(rec *record, text string) bool {
	text = strings.TrimSpace(text)
	switch {
	case isShellMessage(text):
		// The command may hold "</command>", but not on a line before "<result>".
		command, result, _ := strings.Cut(text, "</command>\n<result>")
		_, command, _ = strings.Cut(command, "<command>")
		result = result[:max(0, strings.LastIndex(result, "</result>"))]
		r.addShellCommand(rec, strings.TrimSpace(command), readOutput(strings.TrimPrefix(result, "\n")))
		return true
	case strings.HasPrefix(text, "<subagent_notification>"):
		r.addSubAgentNotification(rec, element(text, "subagent_notification"))
		return true
	case strings.HasPrefix(text, "<environment_context>") && (rec.bare || r.cwd == ""):
		r.setCwd(element(text, "cwd"))
	}
	for _, injection := range injections {
		if strings.HasPrefix(text, injection.opening) {
			r.b.AddMeta(rec, injection.label, text)
			return true
		}
	}
	return false
}

// isInjected reports whether a prompt is nothing but one block of such context.
func isInjected(text string) bool {
	return slices.ContainsFunc(injections, func(injection struct{ opening, label string }) bool {
		return isEnvelope(text, strings.Trim(injection.opening, "<>"))
	})
}

func isShellMessage(text string) bool { return strings.HasPrefix(text, "<user_shell_command>") }

// element returns what stands between <name> and </name>.
func element(text, name string) string {
	return strings.TrimSpace(parse.Tagged(text, name))
}

// addShellCommand adds a command that the person ran with "!". It is saved as a
// message, an event or both, and the first of a pair is shown.
func (r *reader) addShellCommand(rec *record, command string, result outcome) {
	step := 1
	if rec.family == responseItem {
		step = -1
	}
	command = strings.Clone(command)
	unpaired := r.prompts.shellCopies[command]
	if r.prompts.shellCopies[command] += step; unpaired*step < 0 {
		return
	}
	item := rec.ShellCommand(command, result.text)
	item.Failed, item.ExitCode = result.failed, result.exitCode
	r.showEventless()
	r.noteTurn(r.b.Add(item), rec.ordinal())
}
