package gemini

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestPlansAndQuestions(t *testing.T) {
	name := obj{"plan_filename": "cache.md"}
	s := readLog(t, user("u", "Go"),
		reply("r1", "", done("q", questionTool, obj{"questions": []obj{{"question": "Where?", "options": []obj{{"label": "Disk"}}}}}, `{"answers":{"0":"Disk"}}`)),
		reply("r2", "", done("w", writeTool, obj{"file_path": "/plans/cache.md", "content": "# Add a map"}, "Created")),
		reply("r3", "", done("a", planTool, name, "Plan rejected. User feedback: No maps\n\nThe plan is stored at: /plans/cache.md")),
		reply("r4", "", done("b", planTool, name, "Plan approved. Switching to Default mode.")))
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "answers", calls[0].Questions[0].Answers, []string{"Disk"})
	parsetest.Equal(t, "refused", []any{calls[2].Proposal, calls[2].Failed}, []any{&parse.Proposal{Text: "# Add a map", Verdict: parse.Refused, Reason: "No maps"}, true})
	parsetest.Equal(t, "approved", []any{calls[3].Proposal.Verdict, calls[3].Failed}, []any{parse.Approved, false})
}

func TestTheClientsPromptsAreNotThePersons(t *testing.T) {
	s := readLog(t, user("a", "Go"), reply("r1", "First"), user("b", "Please continue."), reply("r2", "Second"),
		user("c", "System: Please continue."), reply("r3", "Third"), user("d", "Please continue.").with("timestamp", second(30)))
	var origins []parse.Origin
	for _, prompt := range parsetest.Items(s, parse.User) {
		origins = append(origins, prompt.Origin)
	}
	parsetest.Equal(t, "origins", origins, []parse.Origin{"", parse.FromClient, parse.FromClient, ""})
}

func TestFurtherDirectories(t *testing.T) {
	s := readLog(t, user("u", "Go"), set("directories", []string{project, "/home/dev/blog"}))
	parsetest.Equal(t, "folders", s.Folders, []string{"/home/dev/blog"})
}
