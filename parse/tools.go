package parse

import (
	"cmp"
	"strconv"
	"strings"

	"turnlog/parse/lazyjson"
)

const maxSubjectRunes = 120

// Subject shortens text to what fits on the line of a call.
func Subject(text string) string { return Excerpt(text, maxSubjectRunes) }

// SubjectOf returns the Subject of the first of these strings that has any text. It decodes only their starts.
func SubjectOf(values ...lazyjson.Value) string {
	for _, value := range values {
		if text := Subject(value.Start(2 * maxSubjectRunes)); text != "" {
			return text
		}
	}
	return ""
}

// subjectKeys are the arguments that say most about a call, best first, in the tools of all agents and of MCP servers.
var subjectKeys = []string{
	"url", "question", "query", "q", "subject", "title", "objective", "fact", "description", "intent", "summary", "skill", "pattern", "command",
	"file_path", "filePath", "path", "dir_path", "uri", "message", "task_name", "name", "tool", "prompt", "target", "reason",
	"task_id", "taskId", "bash_id", "shell_id", "shellId",
}

// CallSubject returns the Subject of a call to a tool that the reader has no rule for.
func CallSubject(arguments lazyjson.Object) string {
	for _, key := range subjectKeys {
		if text := SubjectOf(arguments.Get(key)); text != "" {
			return text
		}
	}
	return Subject(strings.Join(arguments.Get("queries").Texts(), "; "))
}

// SearchSubject returns the Subject of a search for the "pattern" in its arguments, in the first of the places that is given.
func SearchSubject(arguments lazyjson.Object, places ...string) string {
	return Subject(JoinPresent(" in ", arguments.Text("pattern"), cmp.Or(places...)))
}

// PathList returns the Paths of a call that reads one file. They are nil for an empty name.
func PathList(dir, name string) []string {
	if name == "" {
		return nil
	}
	return []string{ResolvePath(dir, name)}
}

// ExitCode reads an exit code that an output gives as text. It is nil for anything but a number.
func ExitCode(text string) *int {
	if code, err := strconv.Atoi(text); err == nil {
		return &code
	}
	return nil
}

// IsFailure reports whether an exit code is known, and is not 0.
func IsFailure(exitCode *int) bool { return exitCode != nil && *exitCode != 0 }

// Attachment returns the text that stands for a file which cannot be shown.
func Attachment(name string) string { return "[attachment: " + Subject(name) + "]" }

// Arguments returns the members of a call's Content, or nil if that is no JSON object.
// Of arguments that are cut short, it returns those before the cut.
func (it *Item) Arguments() lazyjson.Object { return lazyjson.Parse(it.Content).Object() }
