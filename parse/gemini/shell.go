package gemini

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// shellRun is how a command went.
type shellRun struct {
	output   string
	exitCode *int
	killed   bool
}

func (run shellRun) failed() bool { return run.killed || parse.IsFailure(run.exitCode) }

// reportFields end the model's copy of a command's output, in this order. Recent
// clients leave out those that say nothing, such as an exit code of 0.
var reportFields = []string{"Error: (none)", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "}

// readShellReport takes the exit code from the model's copy of an output, and
// the text from the person's copy if there is one.
func readShellReport(report, display string) shellRun {
	before, body, isReport := strings.Cut("\n"+report, "\nOutput: ")
	if isReport = isReport && (before == "" || strings.HasPrefix(before, "\nCommand: ")); !isReport {
		body = report // cut short or summarised by the client, or no run at all
	}
	output, fields := cutFields(body)
	// A command may print lines that look like the fields, so leave its own out.
	if rest, found := strings.CutPrefix(body, display); found && (display != "" || fields == "") {
		fields = rest
	}
	if output == "(empty)" {
		output = ""
	}

	signal, exit := lastField(fields, "Signal"), lastField(fields, "Exit Code")
	run := shellRun{output: cmp.Or(display, output), killed: signal != "" && signal != "0" && signal != "(none)"}
	if run.exitCode = parse.ExitCode(exit); isReport && exit == "" && !run.killed {
		run.exitCode = new(0)
	}
	return run
}

func cutFields(body string) (output, fields string) {
	output = strings.TrimRight(body, "\n")
	for _, field := range slices.Backward(reportFields) {
		if end := strings.LastIndexByte(output, '\n'); end >= 0 && strings.HasPrefix(output[end+1:], field) {
			output = output[:end]
		}
	}
	return output, body[len(output):]
}

func lastField(fields, name string) string {
	start := strings.LastIndex(fields, "\n"+name+": ")
	if start < 0 {
		return ""
	}
	value, _, _ := strings.Cut(fields[start+len("\n"+name+": "):], "\n")
	return strings.TrimSpace(value)
}
