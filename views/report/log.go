// Package report writes summaries as Markdown: the log of a period, and the brief
// that hands a session over to another model.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"turnlog/search/summary"
	"turnlog/search/usage"
	"turnlog/views/display"
	"turnlog/views/export"
)

// Log writes a log that has been masked. It has no links to the site, which would mean nothing to those who are sent it.
func Log(log *summary.Log) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Work log, %s\n\n", display.Dates(log.From, log.To))
	if len(log.Days) == 0 {
		out.WriteString("Nothing was done in this period.\n")
	} else {
		out.WriteString(Totals(log.Total) + "\n")
	}
	for _, day := range log.Days {
		fmt.Fprintf(&out, "\n## %s\n", display.Weekday(day.Date))
		for _, project := range day.Projects {
			fmt.Fprintf(&out, "\n**%s** · %s\n\n", export.Inline(ProjectName(project)), Totals(project.Total))
			for _, e := range project.Sessions {
				writeEntry(&out, e)
			}
			if project.ScriptedRuns > 0 {
				fmt.Fprintf(&out, "- %s\n", display.Count(project.ScriptedRuns, "scripted run"))
			}
		}
	}
	for _, caveat := range Caveats(log) {
		out.WriteString("\n" + caveat + "\n")
	}
	return out.String()
}

func writeEntry(out *strings.Builder, e *summary.Entry) {
	fmt.Fprintf(out, "- %s (%s)\n", export.Inline(display.Label(display.Title(e.Title))), display.Join(export.Inline(display.Label(e.Agent)), Figures(&e.Outcomes)))
	commits, rebased := e.NewCommits()
	for _, commit := range commits {
		fmt.Fprintf(out, "  - %s\n", strings.TrimSpace(export.CodeSpan(commit.ShortHash())+" "+export.Inline(display.Label(commit.Subject))))
	}
	if rebased > 0 {
		fmt.Fprintf(out, "  - Rebased %s\n", display.Count(rebased, "commit"))
	}
	for _, pull := range e.PullRequests {
		fmt.Fprintf(out, "  - %s\n", display.Join(display.PullRequest(pull.PullRequest), export.Inline(display.Label(pull.Title)), address(pull)))
	}
}

// address leaves the address of a real pull request as it is, so that it is still a link where it is pasted.
func address(pull summary.PullRequest) string {
	if pull.Number() > 0 && !strings.ContainsAny(pull.URL, " <>[]`\\") {
		return display.Label(pull.URL)
	}
	return export.CodeSpan(display.Label(pull.URL))
}

// ProjectName also names the sessions that record no folder.
func ProjectName(project *summary.Project) string {
	return cmp.Or(display.Label(project.Name), "No project")
}

// Figures is as much as is known of some work's tests, time and cost.
func Figures(o *summary.Outcomes) string {
	tests := ""
	if o.LastTests != nil {
		tests = display.Tests(o.LastTests.Result)
	}
	return display.Join(tests, display.Active(o.Active()), Cost(o.Usage))
}

// Totals leaves out what there is none of, and what is unknown.
func Totals(t summary.Totals) string {
	return display.Join(counted(t.Sessions, "session"), counted(t.Commits, "commit"), counted(t.PullRequests, "pull request"),
		display.Active(t.Active()), Cost(t.Usage))
}

// Cost is "" if it is unknown.
func Cost(t usage.Totals) string {
	if !t.Cost.Known {
		return ""
	}
	return t.CostText()
}

func counted(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return display.Count(n, noun)
}

// Caveats says what a log leaves out.
func Caveats(log *summary.Log) (caveats []string) {
	if log.Unfinished {
		caveats = append(caveats, "The index is unfinished, so sessions may be missing.")
	}
	if log.Hidden > 0 {
		caveats = append(caveats, "Left out: "+display.Count(log.Hidden, "hidden session")+".")
	}
	return caveats
}
