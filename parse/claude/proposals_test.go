package claude

import (
	"slices"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	cachePlan = "# Plan: Cache the prices\n\n1. Add a map"
	refusal   = "The user doesn't want to proceed with this tool use. The tool use was rejected."
)

func TestVerdictsOfPlans(t *testing.T) {
	interrupted := user("[Request interrupted by user for tool use]")
	cleared := user(planOpening+"\n\n"+cachePlan).with("parentUuid", nil)
	for name, test := range map[string]struct {
		after   []obj
		verdict parse.Verdict
		reason  string
	}{
		"waiting":                   {nil, "", ""},
		"approved":                  {[]obj{result("p", "User has approved your plan.")}, parse.Approved, ""},
		"refused":                   {[]obj{failure("p", refusal+" To tell you how to proceed, the user said:\nNo maps")}, parse.Refused, "No maps"},
		"handed to another session": {[]obj{failure("p", refusal), interrupted}, parse.Approved, ""},
		"handed on in this file":    {[]obj{failure("p", refusal), interrupted, cleared, reply("Done")}, parse.Approved, ""},
		"dismissed":                 {[]obj{failure("p", refusal), interrupted, user("Something else"), reply("Fine")}, parse.Refused, ""},
	} {
		s := readRecords(t, slices.Concat([]obj{user("Plan it"), use("p", "ExitPlanMode", obj{"plan": cachePlan})}, test.after)...)
		call := parsetest.Items(s, parse.ToolCall)[0]
		parsetest.Equal(t, name, []any{call.Proposal, call.Subject, call.Failed, s.Turns[0].Withdrawn},
			[]any{&parse.Proposal{Text: cachePlan, Verdict: test.verdict, Reason: test.reason}, "Cache the prices", test.verdict == parse.Refused, false})
	}
}

func TestAPromptThatNamesItsPlanner(t *testing.T) {
	for _, folder := range []string{"/home/dev/.claude/projects/app/", `C:\Users\dev\.claude\projects\app\`} {
		s := readRecords(t, user(planOpening+"\n\n"+cachePlan+plannerHint+", read the full transcript at: "+folder+otherID+".jsonl"))
		prompt := s.Turns[0].Items[0]
		parsetest.Equal(t, folder, []any{s.Continues, prompt.Origin, prompt.Proposal.Text}, []any{otherID, parse.FromClient, cachePlan})
	}
}

func TestAnswersToQuestions(t *testing.T) {
	ask := use("q", questionTool, obj{"questions": []obj{{"question": "Which?", "options": []obj{{"label": "Red, dark"}, {"label": "Blue"}}}}})
	answered := func(answer any) obj {
		return result("q", "").with("toolUseResult", obj{"answers": obj{"Which?": answer}})
	}
	for name, test := range map[string]struct {
		result obj
		want   []string
	}{
		"one":                {answered("Blue"), []string{"Blue"}},
		"several, and words": {answered("Red, dark, Blue, or green, maybe"), []string{"Red, dark", "Blue", "or green, maybe"}},
		"a list":             {answered([]string{"Blue", "Red, dark"}), []string{"Blue", "Red, dark"}},
		"only in the output": {result("q", `User has answered your questions: "Which?"="Blue". You can now continue.`), []string{"Blue"}},
		"declined":           {failure("q", refusal), nil},
	} {
		s := readRecords(t, user("Go"), ask, test.result)
		parsetest.Equal(t, name, parsetest.Items(s, parse.ToolCall)[0].Questions[0].Answers, test.want)
	}
}

func TestAForkMarksWhereItLeavesItsOrigin(t *testing.T) {
	copied := obj{"sessionId": otherID}
	s := readRecords(t, user("One").with("forkedFrom", copied), reply("1").with("forkedFrom", copied), user("Two"), reply("2"))
	last := s.Turns[0].Items[len(s.Turns[0].Items)-1]
	parsetest.Equal(t, "the end of the copied turn", []any{last.IsForkPoint(), len(story(s))}, []any{true, 5})
}
