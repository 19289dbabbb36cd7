package agentstest

import (
	"hash/crc32"
	"regexp"
	"strings"
	"testing"
	"time"
)

// aiderStart differs for each conversation, since Aider's sessions are named by their start.
func aiderStart(id string) time.Time {
	return Start.Add(-time.Duration(crc32.ChecksumIEEE([]byte(id))%3600) * time.Second).Local()
}

func aiderID(id string) string { return aiderStart(id).Format("aider-20060102150405") }

var gitCommit = regexp.MustCompile(`^\[\S+ ([0-9a-f]+)\] (.*)`)

// aider writes a commit as Aider's own, and any other call as a linter's report, which is the only output that Aider saves.
func aider(_ testing.TB, c Conversation) []byte {
	var out strings.Builder
	marked := func(mark, text string) {
		for line := range strings.SplitSeq(text, "\n") {
			out.WriteString(mark + " " + line + "  \n")
		}
	}
	out.WriteString("\n# aider chat started at " + aiderStart(c.ID).Format(time.DateTime) + "\n\n")
	marked(">", "Aider v0.86.2\nModel: gpt-5 with diff edit format")
	for _, t := range c.Turns {
		out.WriteString("\n")
		marked("####", t.Prompt)
		if commit := gitCommit.FindStringSubmatch(t.Output); commit != nil {
			marked(">", "Commit "+commit[1]+" "+commit[2])
		} else if t.Output != "" {
			marked(">", "## Running: "+t.command()+"\n\n"+t.Output)
		}
		if t.replies() {
			out.WriteString("\n" + t.Reply + "\n\n")
		}
	}
	return []byte(out.String())
}
