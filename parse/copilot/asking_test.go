package copilot

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestTheClientsMessagesAreNotThePersons(t *testing.T) {
	const skill = `<skill-context name="rota">Steps</skill-context>`
	for name, test := range map[string]struct {
		message obj
		typed   int
	}{
		"a skill with no source": {user(skill), 1},
		"a reminder":             {user("<system_reminder>Mind the plan</system_reminder>"), 1},
		"a schedule":             {user("Check CI").having("source", "schedule-1"), 1},
		"pasted":                 {user(skill).having("source", "user"), 2},
		"only the tag":           {user("<skill-context> is the tag to parse"), 2},
	} {
		s := readEvents(t, test.message, reply("Noted"), user("Draft the rota"))
		parsetest.Equal(t, name, []any{s.TypedPrompts, s.Title == "Draft the rota"}, []any{test.typed, test.typed == 1})
	}
}

func TestPlansAndQuestions(t *testing.T) {
	plan := obj{"summary": "Add a map"}
	s := readEvents(t, user("Go"),
		use("q", "ask_user", obj{"question": "Where?", "choices": []string{"Disk", "Memory"}}), result("q", "User selected: Disk"),
		use("a", "exit_plan_mode", plan), result("a", "Plan not approved. User feedback: No maps\n\nPlease update the plan."),
		use("b", "exit_plan_mode", plan), result("b", "Plan approved!"))
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "question", calls[0].Questions, []parse.Question{{Text: "Where?", Options: []parse.Option{{Label: "Disk"}, {Label: "Memory"}}, Answers: []string{"Disk"}}})
	parsetest.Equal(t, "refused", []any{calls[1].Proposal, calls[1].Failed}, []any{&parse.Proposal{Text: "Add a map", Verdict: parse.Refused, Reason: "No maps"}, true})
	parsetest.Equal(t, "approved", []any{calls[2].Proposal.Verdict, calls[2].Failed}, []any{parse.Approved, false})
}

func TestHowAndWhereASessionRan(t *testing.T) {
	s := readEvents(t, user("One"), ev("session.permissions_changed", "allowAllPermissions", true),
		ev("session.context_changed", "repository", "dev/shop"),
		ev("session.context_changed", "cwd", "/home/dev/blog", "branch", "drafts", "repository", "dev/blog"), user("Two"))
	parsetest.Equal(t, "facts", []any{s.AutoApproves, s.MovedTo, s.Branches, s.Repository},
		[]any{true, "/home/dev/blog", []string{"main", "drafts"}, "https://github.com/dev/shop"})
}
