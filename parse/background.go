package parse

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"turnlog/parse/lazyjson"
	"turnlog/parse/shell"
)

// A command that an agent leaves running gets a handle, with which later calls fetch its output.
// Agents word this much alike, so the Builder sets Item.Polls for all that leave the handle in the output.

// handlePattern matches how an output's first or last line announces a handle.
var handlePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:background(?:ed by user)?|Background shell(?: started)?|running in terminal) \(?(?:with )?(?:P?ID|shellId|sessionId)[:=] ?([\w-]+)|with (?:shellId|sessionId): ([\w-]+) is still running`)
})

// handleKeys are the arguments in which a poll names one.
var handleKeys = []string{"task_id", "bash_id", "shell_id", "shellId", "sessionId", "id", "pid"}

// noteHandle remembers the command of a call whose output says that it goes on running.
func (b *Builder) noteHandle(call *Item, output string) {
	const maxBytes = 250 // of the output's start and end
	if call.Command == "" {
		return
	}
	for _, part := range [...]string{output[:min(len(output), maxBytes)], output[max(0, len(output)-maxBytes):]} {
		if !strings.Contains(part, "ID") && !strings.Contains(part, "Id: ") {
			continue
		}
		if match := handlePattern().FindStringSubmatch(part); match != nil {
			Set(b, b.running, strings.Clone(match[1]+match[2]), call.Command)
			return
		}
	}
}

// polledCommand returns the running command whose output a call fetches, by its handle or from the file that is named after that.
func (b *Builder) polledCommand(call *Item) string {
	const maxArgumentBytes = 500
	if len(b.running) == 0 || len(call.Content) > maxArgumentBytes {
		return ""
	}
	if !onlyReads(call) {
		return ""
	}
	if before, _, found := strings.Cut(call.Content, ".output"); found {
		return b.running[BaseName(before)]
	}
	arguments := lazyjson.Embedded(call.Content).Object()
	for _, key := range handleKeys {
		if command := b.running[arguments.Get(key).Display()]; command != "" {
			return command
		}
	}
	return ""
}

// onlyReads leaves out the calls that stop a command, and those that pick lines from its output.
func onlyReads(call *Item) bool {
	if call.Command != "" {
		return !slices.ContainsFunc(shell.Split(call.Command), func(c shell.Command) bool {
			return c.Program != "cat" && c.Program != "tail" && c.Program != "sleep"
		})
	}
	name := strings.ToLower(call.Name)
	return strings.Contains(name, "output") || strings.Contains(name, "read")
}

// saysRunning reports whether an output is that of a command that has not ended.
func saysRunning(output string) bool {
	return strings.Contains(output, "<status>running</status>") || strings.Contains(output, " is still running") || strings.HasPrefix(output, "Status: running\n")
}
