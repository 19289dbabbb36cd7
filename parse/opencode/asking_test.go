package opencode

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestPlansAndQuestions(t *testing.T) {
	s := read1(t, user1("go"),
		reply1(tool1("question", `"status":"completed","input":{"questions":[{"question":"Where?","options":[{"label":"Disk"}]}]},"metadata":{"answers":[["Disk"]]}`)),
		reply1(tool1("write", `"status":"completed","input":{"filePath":"/work/app/.opencode/plans/a.md","content":"# Add a map"}`)),
		reply1(tool1("edit", `"status":"completed","input":{"filePath":"/work/app/.opencode/plans/a.md","oldString":"map","newString":"list"}`)),
		reply1(tool1("plan_exit", `"status":"completed","input":{}`)))
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "answers", calls[0].Questions[0].Answers, []string{"Disk"})
	parsetest.Equal(t, "plan", calls[3].Proposal, &parse.Proposal{Text: "# Add a list", Verdict: parse.Approved})
}

func TestHowAndWhereASessionRan(t *testing.T) {
	s := readSaved(t, session1("ses_a", user1("go"), user1("Go on "+pluginMarker)), `ALTER TABLE session ADD permission text;
		UPDATE session SET permission = '[{"permission":"question","action":"deny","pattern":"*"}]'`)
	parsetest.Equal(t, "opencode run", []any{s.Scripted, s.TypedPrompts}, []any{true, 1})

	s = read2(t, user2("go"), said{role: "location-switched", fields: `"location":{"directory":"/work/blog"}`})
	parsetest.Equal(t, "moved", []any{s.Scripted, s.MovedTo}, []any{false, "/work/blog"})
}
