package cli

import (
	"fmt"
	"strconv"
	"strings"

	"turnlog/handlers/api"
	"turnlog/parse"
	"turnlog/views/display"
)

// blamedTurn is a turn that wrote some of the lines, and its number in the output.
type blamedTurn struct {
	api.BlamedLine // the first of them
	mark           string
}

// printBlame prints the lines with a mark for each turn, and then the turns.
func printBlame(blame api.Blame, links links) error {
	turns, marks := markTurns(blame.Lines)
	out, attributed := newOutput(), 0
	if len(turns) > 0 {
		margins, width := make([]string, len(marks)), 0
		for i, line := range blame.Lines {
			if line.Edit != nil {
				margins[i] = fmt.Sprintf("%-*s %s %s", len(turns[len(turns)-1].mark), marks[i], line.Timestamp.Local().Format("2006-01-02"), line.Agent)
				width, attributed = max(width, len(margins[i])), attributed+1
			}
		}
		digits := len(strconv.Itoa(blame.Lines[len(marks)-1].Line))
		for i, line := range blame.Lines {
			margin := fmt.Sprintf("%-*s %*d │", width, margins[i], digits, line.Line)
			out.line("%s %s", out.style(faint, margin), strings.ReplaceAll(line.Text, "\t", "    "))
		}
	}
	for _, turn := range turns {
		printTurn(out, turn, blame.Path, links)
	}
	if err := out.finish(); err != nil {
		return err
	}
	explainBlame(blame, attributed)
	if attributed > 0 {
		links.hint()
	}
	return nil
}

func markTurns(lines []api.BlamedLine) (turns []blamedTurn, marks []string) {
	known := map[string]string{}
	for _, line := range lines {
		key := ""
		if line.Edit != nil {
			if key = fmt.Sprint(line.Session, "/", line.Turn, line.Rewritten, line.NextCommit); known[key] == "" {
				known[key] = fmt.Sprintf("[%d]", len(turns)+1)
				turns = append(turns, blamedTurn{line, known[key]})
			}
		}
		marks = append(marks, known[key])
	}
	return turns, marks
}

func printTurn(out *output, turn blamedTurn, path string, links links) {
	about := []string{display.Timestamp(turn.Timestamp), turn.Agent, fmt.Sprint("turn ", turn.Turn)}
	if !strings.HasPrefix(turn.Prompt, strings.TrimSuffix(turn.Title, "…")) {
		about[2] += " of " + parse.Excerpt(turn.Title, 60)
	}
	if turn.SubAgent {
		about = append(about, "sub-agent")
	}
	if turn.Withdrawn {
		about = append(about, "rewound")
	}
	indent := strings.Repeat(" ", len(turn.mark))
	out.line("\n%s %s", turn.mark, out.style(faint, display.Join(about...)))
	if turn.Prompt != "" {
		out.line("%s %s", indent, out.style(bold, turn.Prompt))
	}
	if commit := turn.NextCommit; commit != nil {
		out.line("%s %s %s", indent, out.style(faint, "next commit"), strings.TrimSpace(parse.Commit{Hash: commit.Hash}.ShortHash()+" "+commit.Subject))
	}
	if turn.Edit.Path != path {
		out.line("%s %s", indent, out.style(faint, "in "+turn.Edit.Path))
	}
	if turn.Rewritten {
		out.line("%s %s", indent, out.style(faint, "It wrote over text that no transcript shows, so the lines may be older."))
	}
	out.line("%s %s", indent, links.URL()+turn.URL)
}

func explainBlame(blame api.Blame, attributed int) {
	switch {
	case blame.Edits == 0:
		say("No transcript has an edit of %s. Changes by shell commands cannot be known.", blame.Path)
	case attributed == 0:
		say("Not attributed. Agents made %s of this file, but what you asked about was written otherwise, or is too common to tell.", display.Count(blame.Edits, "edit"))
	case attributed < len(blame.Lines):
		say("%d of %s attributed. The rest were written otherwise, or are too common to tell.", attributed, display.Count(len(blame.Lines), "line"))
	}
	for _, path := range blame.Unrelated {
		say("%s reads alike, but is left out: its project's other files are not here.", path)
	}
}
