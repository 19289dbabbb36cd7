package report

import (
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/views/display"
	"turnlog/views/export"
	"turnlog/views/markup"
)

// The sizes of a brief, in bytes.
const (
	DefaultBriefBytes = 8_000
	MinBriefBytes     = 1_000
	MaxBriefBytes     = 1_000_000
)

// BriefOptions say how a brief is written.
type BriefOptions struct {
	MaxBytes int
	Site     string // where links lead
	// Mask hides the secrets in a text. It is given each text whole, before that is cut.
	Mask func(string) string
	// ReadWith says how the reader of the brief gets a turn of the session.
	ReadWith string
}

type brief struct {
	*summary.Handover
	BriefOptions
}

// Brief writes a hand-over in at most MaxBytes, which must be MinBriefBytes or more.
func Brief(h *summary.Handover, opts BriefOptions) string {
	b := brief{h, opts}
	sections := []section{
		{"Goal", 4, b.goal()},
		{"Approved plan", 5, b.plan(b.Plan)},
		{"What the person said since", 7, b.laterWords()},
		{"Earlier replies", 2, b.earlierReplies()},
		{"Files changed", 2, b.files()},
		{"Commits", 2, b.commits()},
		{"Tests", 3, b.tests()},
		{"To-do list", 2, b.todo()},
		{"Plan that awaits approval", 5, b.plan(b.Proposed)},
		{"Where it stopped", 8, b.ending()},
	}
	head := fitLines(b.head(), b.MaxBytes*2/5)
	room := b.MaxBytes - len(head) - len(b.closing(nil))
	body, dropped := fit(sections, room)
	for len(head)+len(body)+len(b.closing(dropped)) > b.MaxBytes && body != "" {
		room -= len(head) + len(body) + len(b.closing(dropped)) - b.MaxBytes
		body, dropped = fit(sections, max(0, room))
	}
	text := head + body + b.closing(dropped)
	return text[:display.RuneStart(text, b.MaxBytes)] // only an absurdly long id makes this cut
}

// name puts a title, subject or label on one line.
func (b brief) name(text string, limit int) string {
	return export.Inline(parse.Excerpt(b.Mask(text), limit))
}

// code does so with a path or a command.
func (b brief) code(text string, limit int) string {
	return export.CodeSpan(parse.Excerpt(b.Mask(text), limit))
}

// place names a turn, and its session if that is an earlier one.
func (b brief) place(s *catalog.Session, turn int) string {
	if i := slices.IndexFunc(b.Earlier, func(o *summary.Overview) bool { return o.Session == s }); i >= 0 {
		return fmt.Sprintf("earlier session %d, turn %d", i+1, turn)
	}
	return fmt.Sprintf("turn %d", turn)
}

func (b brief) head() []string {
	s := b.Session
	lines := []string{
		"# Hand-over: " + b.name(display.Title(display.WholeWords(s.Title)), 80),
		`Lines that start with ">" quote the transcript. Secrets read [masked].`,
		"- " + display.Join(b.name(s.AgentLabel, 40), display.Count(s.Prompts(), "turn"), display.Active(b.Active()), "last active "+display.Timestamp(s.UpdatedAt)),
	}
	if s.Cwd != "" {
		lines = append(lines, "- Folder: "+b.code(s.Cwd, 200))
	}
	if branch := s.Fields().Branch; branch != "" {
		lines = append(lines, "- Branch: "+b.code(branch, 100))
	}
	for _, later := range b.Later {
		lines = append(lines, "- Its plan was carried out later, in session "+later.Key)
	}
	for i, o := range b.Earlier {
		lines = append(lines, fmt.Sprintf("- Earlier session %d of this work: %s, %s", i+1, o.Session.Key, b.name(display.WholeWords(o.Session.Title), 60)))
	}
	return lines
}

func (b brief) closing(dropped []string) string {
	left := "Tool calls, thoughts, remarks between calls, and what is marked above"
	if len(dropped) > 0 {
		left += "; for lack of room, " + strings.Join(dropped, ", ")
	}
	return fmt.Sprintf("\n## Left out\n%s. Read turn N with %s, or at %s/N\n", left, b.ReadWith, b.Site+b.Session.URL())
}

func (b brief) files() func(int) string {
	var lines []string
	for _, file := range b.Files {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s +%d -%d %s", b.code(file.Name, 160), file.Added, file.Removed, fileOutcomes[file.Op])))
	}
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, "Shell commands, and sub-agents whose transcripts are missing, may have changed more.")
	}
	return func(room int) string { return fitLines(lines, room) }
}

var fileOutcomes = map[parse.EditOp]string{parse.OpCreate: "new", parse.OpDelete: "deleted", parse.OpRename: "renamed"}

// commits lists the latest first, since the rest may be cut.
func (b brief) commits() func(int) string {
	var pulls, commits []string
	for _, o := range append(slices.Clone(b.Earlier), b.Overview) {
		for _, pull := range o.PullRequests {
			pulls = append(pulls, "- "+display.Join(display.PullRequest(pull.PullRequest), b.name(pull.Title, 100), b.code(pull.URL, 200)))
		}
		made, _ := o.NewCommits()
		for _, commit := range made {
			commits = append(commits, strings.TrimSpace("- "+b.code(commit.ShortHash(), 40)+" "+b.name(commit.Subject, 100)))
		}
	}
	slices.Reverse(commits)
	var lines []string
	switch {
	case b.EditedAfterCommit:
		lines = []string{"Files were edited after the last commit. Latest first:"}
	case len(b.Commits) == 0 && len(b.Files) > 0:
		lines = []string{"The transcript shows no commit of these changes."}
	case len(commits) > 1:
		lines = []string{"Latest first:"}
	}
	lines = slices.Concat(lines, pulls, commits)
	return func(room int) string { return fitLines(lines, room) }
}

func (b brief) tests() func(int) string {
	run := b.LastTests
	if run == nil {
		return func(int) string { return "" }
	}
	where := b.place(b.Session, run.Turn)
	if run.Session != b.Session.Key {
		where = "by a sub-agent"
	}
	verdict := fmt.Sprintf("Last run, %s: %s.", where, display.Tests(run.Result))
	if b.EditedAfterTests {
		verdict += " Files were edited after it."
	}
	lines, output := []string{verdict}, ""
	if b.TestCommand != "" {
		lines = append(lines, b.code(b.TestCommand, 200))
	}
	if run.HasFailed() {
		output = b.Mask(b.TestOutput)
	}
	return func(room int) string {
		const mostOutput = 1500
		text := fitLines(lines, room)
		if text != "" && output != "" {
			text += quoteEnds(output, min(mostOutput, room-len(text)), 0.6)
		}
		return text
	}
}

// todo lists what is left to do, and counts the rest.
func (b brief) todo() func(int) string {
	var open []string
	for _, step := range b.Todo {
		switch step.Status {
		case parse.StepInProgress:
			open = append(open, "- In progress: "+b.name(step.Text, 200))
		case parse.StepPending:
			open = append(open, "- "+b.name(step.Text, 200))
		}
	}
	if len(b.Todo) > 0 {
		open = slices.Insert(open, 0, fmt.Sprintf("%d of %s ticked off.", len(b.Todo)-len(open), display.Count(len(b.Todo), "step")))
	}
	return func(room int) string { return fitLines(open, room) }
}

// plan gives the start of a plan, and if that is not all of it, the headings of the rest.
func (b brief) plan(plan *summary.Said) func(int) string {
	if plan == nil {
		return func(int) string { return "" }
	}
	text, from := b.Mask(plan.Text), "From "+b.place(plan.Session, plan.Turn)+":\n"
	headings := markup.Headings(text)
	return func(room int) string {
		room -= len(from)
		quoted := quoteEnds(text, room, 0)
		rest := func() (list []string) {
			for _, heading := range headings {
				if !strings.Contains(quoted, heading) {
					list = append(list, heading)
				}
			}
			return list
		}
		if len(rest()) > 0 {
			const label = "Its other headings:\n"
			share := min(room/3, len(label)+len(strings.Join(rest(), "; "))+leastQuote)
			if quoted = quoteEnds(text, room-share, 0); quoted != "" {
				if list := quoteEnds(strings.Join(rest(), "; "), room-len(quoted)-len(label), 0); list != "" {
					quoted += label + list
				}
			}
		}
		if quoted == "" {
			return ""
		}
		return from + quoted
	}
}

// ending is the agent's last reply, and whatever happened after it.
func (b brief) ending() func(int) string {
	const lastCalls = 4
	var state []string
	for _, wait := range b.Session.Pending {
		if wait.Certain {
			state = append(state, "It waits for the person: "+display.Join(b.name(wait.Tool, 40), b.code(wait.Command, 150), b.name(wait.Reason, 200)))
		}
	}
	if b.Unanswered {
		state = append(state, "The person's last message has no reply.")
	}
	if len(b.After) > 0 {
		state = append(state, "It stopped in the middle of its work. Its last steps were:")
	}
	for _, item := range b.After[max(0, len(b.After)-lastCalls):] {
		state = append(state, "- "+b.step(item))
	}
	var reply, label string
	if b.Reply != nil {
		reply, label = b.Mask(b.Reply.Text), "The agent's last reply, "+b.place(b.Session, b.Reply.Turn)+":\n"
	}
	return func(room int) string {
		if reply == "" {
			return fitLines(state, room)
		}
		after := fitLines(state, room/2)
		if quoted := quoteEnds(reply, room-len(after)-len(label), 0.5); quoted != "" {
			return label + quoted + after
		}
		return after
	}
}

// step puts a call or a notice on one line.
func (b brief) step(item parse.Item) string {
	about := item.Command
	switch {
	case item.Type == parse.Meta:
		return b.name(item.Name, 40) + ": " + b.name(item.Content, 120)
	case about != "":
	case len(item.Edits) > 0:
		about = item.Edits[0].Path
	case len(item.Paths) > 0:
		about = item.Paths[0]
	default:
		about = item.Subject
	}
	line := strings.TrimSpace(b.name(item.Name, 40) + " " + b.code(about, 120))
	if item.Failed {
		line += ", which failed or was refused"
	}
	return line
}
