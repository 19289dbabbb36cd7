package transcript

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/testrun"
	"turnlog/views/display"
)

// callLine says in one line what a call did: "$", "go test ./...".
type callLine struct{ verb, object string }

// brief shortens the line, for where it only has to identify the call.
func (l callLine) brief() callLine { return callLine{l.verb, parse.Excerpt(l.object, 40)} }

// outputSize says how much an output holds.
func outputSize(output *parse.Item) string {
	switch text := strings.TrimSpace(readable(output.Content)); {
	case text != "":
		return display.Count(strings.Count(text, "\n")+1, "line")
	case len(output.Images) > 0:
		return display.Count(len(output.Images), "image")
	}
	return "empty"
}

func describeCall(call *parse.Item, cwd string) callLine {
	name := cmp.Or(display.Label(call.Name), "tool")
	switch {
	case len(call.Edits) > 0:
		verb, paths := editVerb(call.Edits[0]), []string{}
		for _, edit := range call.Edits {
			paths = append(paths, edit.Path)
			if editVerb(edit) != verb {
				verb = "edit"
			}
		}
		return callLine{verb, pathList(paths, cwd)}
	case call.Command != "":
		return callLine{"$", parse.Excerpt(call.Command, 200)}
	case len(call.Plan) > 0:
		return callLine{"plan", planProgress(call.Plan)}
	case call.Subject != "":
		return callLine{name, parse.Excerpt(call.Subject, 200)}
	case len(call.Paths) > 0:
		return callLine{name, pathList(call.Paths, cwd)}
	}
	var values []string
	fields, _ := display.First(arguments(call.Content), 4)
	for _, field := range fields {
		values = append(values, parse.Excerpt(cmp.Or(strings.Join(leaves(field.parts, 3), ", "), field.value), 200))
	}
	return callLine{name, parse.Excerpt(strings.Join(values, " · "), 200)}
}

// leaves returns the first few plain values inside a list or an object.
func leaves(value gjson.Result, depth int) (found []string) {
	value.ForEach(func(_, inner gjson.Result) bool {
		if inner.Type != gjson.JSON {
			found = append(found, parse.Excerpt(inner.String(), 200))
		} else if depth > 1 {
			found = append(found, leaves(inner, depth-1)...)
		}
		return len(found) < 8
	})
	return found
}

func editVerb(edit parse.Edit) string { return cmp.Or(string(edit.Op), "edit") }

func pathList(paths []string, cwd string) string {
	shown, left := display.First(paths, 3)
	var names []string
	for _, path := range shown {
		names = append(names, relativePath(path, cwd))
	}
	if left > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), left)
	}
	return strings.Join(names, ", ")
}

func planProgress(plan []parse.Step) string {
	done, current := 0, ""
	for _, step := range plan {
		switch {
		case step.Status == parse.StepCompleted:
			done++
		case step.Status == parse.StepInProgress && current == "":
			current = " · " + display.Label(step.Text)
		}
	}
	return fmt.Sprintf("%d of %d done%s", done, len(plan), current)
}

var stepMarks = map[parse.StepStatus]string{parse.StepCompleted: "done", parse.StepInProgress: "in progress"}

// outcome says how a call ended, if not well.
func outcome(item *parse.Item) string {
	switch {
	case item.Tests.HasFailed():
		return (&testrun.Result{Outcome: testrun.Failed, Failed: item.Tests.Failed, LowerBound: item.Tests.LowerBound}).Summary()
	case item.ExitCode != nil && *item.ExitCode != 0:
		return "exit " + strconv.Itoa(*item.ExitCode)
	case item.Failed:
		return "failed"
	case len(item.Edits) > 0 && item.Edits[0].Status == parse.EditUndone:
		return "undone"
	}
	return ""
}

// achieved says what a call made, or else that its tests passed.
func achieved(item *parse.Item) string {
	switch commits := item.Commits; {
	case len(item.PullRequests) == 1 && item.PullRequests[0].Number() > 0:
		return "pull request " + strconv.Itoa(item.PullRequests[0].Number())
	case len(item.PullRequests) > 0:
		return display.Count(len(item.PullRequests), "pull request")
	case len(commits) == 1:
		return "commit " + commits[0].ShortHash()
	case len(commits) > 1:
		return display.Count(len(commits), "commit")
	case item.Tests.HasFailed():
		return ""
	}
	return item.Tests.Summary()
}

func changedLines(edits []parse.Edit) (added, removed int) {
	for _, edit := range edits {
		added, removed = added+edit.Added, removed+edit.Removed
	}
	return added, removed
}

// field is one argument of a call.
type field struct {
	name, value string
	parts       gjson.Result // of a list or an object
}

// arguments unpacks a JSON object, so that strings read without their escapes.
// Any other text is one field with no name.
func arguments(content string) []field {
	text := strings.TrimSpace(content)
	if text == "" {
		return nil
	}
	if text[0] != '{' || !lazyjson.Valid(text) {
		return []field{{value: content}}
	}
	var fields []field
	gjson.Parse(text).ForEach(func(name, value gjson.Result) bool {
		f := field{name: display.Label(name.Str), value: cmp.Or(value.Str, value.Raw)}
		if value.Type == gjson.JSON {
			f.value, f.parts = readable(value.Raw), value
		}
		fields = append(fields, f)
		return true
	})
	return fields
}

// pathsAreRedundant says that an item's Paths need no list of their own.
func pathsAreRedundant(item *parse.Item) bool {
	return len(item.Paths) == 0 || len(item.Paths) == 1 && item.Type == parse.ToolCall && strings.Contains(item.Content, item.Paths[0])
}

// hasParsedArguments reports whether a call is shown as a command, edits or a plan, which its raw arguments would repeat.
func hasParsedArguments(call *parse.Item) bool {
	return call.Command != "" || len(call.Edits) > 0 || len(call.Plan) > 0
}

// relativePath shortens a path inside the project, whichever system wrote it.
func relativePath(path, cwd string) string {
	cwd = strings.TrimRight(cwd, `/\`)
	if rest, inside := strings.CutPrefix(path, cwd); inside && cwd != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		path = rest[1:]
	}
	return parse.Excerpt(path, 300)
}
