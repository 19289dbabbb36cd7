package aider

import (
	"regexp"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestTheFixture(t *testing.T) {
	s := parsetest.Read(t, Format, fixture)
	var names, commits []string
	for _, call := range calls(s) {
		names = append(names, parse.JoinPresent(": ", call.Name, call.Command))
	}
	for _, commit := range s.Commits {
		commits = append(commits, commit.Hash)
	}
	parsetest.Equal(t, "calls", names, []string{"edit", "edit", "commit", "lint: flake8 tides.py", "edit", "commit", "shell: pytest -q"})
	parsetest.Equal(t, "commits", commits, []string{"4be19c7", "90d2fa3"})
	parsetest.Equal(t, "title", s.Title, "The tide table shows high water an hour late in summer. Fix it.")
	parsetest.Equal(t, "thoughts", parsetest.Contents(s, parse.Thought), []string{"The offset is fixed, so daylight saving is ignored."})
	parsetest.Equal(t, "the linter's output", parsetest.Contents(s, parse.ToolOutput)[1], "tides.py:12:30: F821 undefined name 'HARBOUR'")
	parsetest.Equal(t, "usage", s.Usage, &parse.Usage{Input: new(int64(5500)), Cached: new(int64(6400)), CacheWrite: new(int64(3200)), Output: new(int64(319))})
	parsetest.Equal(t, "model", parsetest.Items(s, parse.TokenCount)[0].Model, "anthropic/claude-sonnet-4-5")
}

func TestARepliesOwnMarksAreText(t *testing.T) {
	const reply = "First\n\n#### Heading$\n\nThen\n\n> A quote$\n\nLast"
	text := "#### Explain$\n\n" + reply + "\n\n" + count + "\n#### Thanks$\n"
	trim := func(text string) string { return regexp.MustCompile(`\$\n`).ReplaceAllString(text, "\n") }
	for _, form := range []func(string) string{written, trim} {
		s := readLaunch(t, form(text))
		parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"Explain", "Thanks"})
		parsetest.Equal(t, "replies", parsetest.Contents(s, parse.Assistant), []string{form(reply)})
		parsetest.Equal(t, "working", s.Working, true)
	}
}

func TestWithoutCountsAPromptEndsAReply(t *testing.T) {
	s := readLaunch(t, "#### One$\n\nYes\n\n#### Heading\n\n#### Two$\n\nNo\n\n> 1200 prompt tokens, 3 completion tokens, $0.01 cost$\n")
	parsetest.Equal(t, "replies", parsetest.Contents(s, parse.Assistant), []string{"Yes\n\n#### Heading", "No"})
	parsetest.Equal(t, "input", *s.Usage.Input, 1200)
}

func TestWhoSpoke(t *testing.T) {
	s := readLaunch(t, "> Model: big with architect edit format$\n> Editor model: small with editor-diff edit format$\n"+
		"\n#### <blank>$\n\n#### !make$\n\n#### /git status$\n> clean$\n\n#### /architect Plan it$\n\n#### Plan it$\n\nMove\n\n  the loop\n\n"+count+
		"> a.py$\n\n#### Add file to the chat? (Y)es/(N)o/(A)ll/(S)kip all [Yes]: all$\n> Add file to the chat? (Y)es/(N)o/(A)ll/(S)kip all [Yes]: a$\n"+
		"\n#### Move$\n#### $\n####   the loop$\n\nMoved\n\n"+count+
		"\n#### # Fix any errors below, if possible.$\n>$\n> ^C again to exit$\n\n#### /ask Not repeated$\n> litellm.RateLimitError: slow down$\n")
	var prompts, models, notices []string
	for _, item := range parsetest.Items(s, parse.User) {
		prompts = append(prompts, parse.JoinPresent("|", item.Content, string(item.Origin), item.Command))
	}
	for _, item := range parsetest.Items(s, parse.TokenCount) {
		models = append(models, item.Model)
	}
	for _, item := range parsetest.Items(s, parse.Meta) {
		if item.Notice {
			notices = append(notices, item.Name)
		}
	}
	parsetest.Equal(t, "prompts", prompts, []string{
		"!make|command|make", "/git status|command|git status", "Plan it", "# Fix any errors below, if possible.|client", "/ask Not repeated|command",
	})
	parsetest.Equal(t, "models", models, []string{"big", "small"})
	parsetest.Equal(t, "notices", notices, []string{"output", "interrupted", "error"})
}

func TestTheCommandLineTellsWhoAttended(t *testing.T) {
	for options, want := range map[string][2]bool{"--model m a.py": {}, "-m Fix it": {true, false}, "--yes-always --message=x": {true, true}} {
		s := readLaunch(t, `> C:\Program Files\aider.exe `+options+"$\n\n#### Fix it$\n")
		parsetest.Equal(t, options, [2]bool{s.Scripted, s.AutoApproves}, want)
	}
}

func TestSuggestedCommands(t *testing.T) {
	const question = "Run shell commands? (Y)es/(N)o/(D)on't ask again [Yes]: "
	s := readLaunch(t, "#### Go$\n\nRun these\n\n"+count+"> cd app    $\nmake install$\n> "+question+"y$\n> Running cd app$\n> rm -r out$\n> "+question+"n$\n")
	got := calls(s)
	parsetest.Equal(t, "calls", []any{len(got), got[0].Command, got[0].Failed, got[1].Command, got[1].Failed}, []any{2, "cd app\nmake install", false, "rm -r out", true})
	parsetest.Equal(t, "replies", parsetest.Contents(s, parse.Assistant), []string{"Run these"})
}

func TestEveryEditFormat(t *testing.T) {
	const replacement, changed = "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n", "@@\n-old\n+new\n"
	for name, c := range map[string]struct{ reply, want string }{
		"diff":              {"**src/a.py**\n'''py\n" + replacement + "'''\n\nAnd here too:\n'''py\n" + replacement + "'''", "src/a.py\n" + changed + changed},
		"diff-fenced":       {"'''py\nsrc/a.py\n" + replacement + "'''", "src/a.py\n" + changed},
		"tags for fences":   {"a.py\n<source>\n" + replacement + "</source>", "a.py\n" + changed},
		"the first marks":   {"a.py\n<<<<<<< ORIGINAL\nold\n=======\nnew\n>>>>>>> UPDATED", "a.py\n" + changed},
		"whole":             {"a.py\n'''py\nnew\n'''\n\nb.py\n'''\nother\n'''", "a.py\n@@\n+new\n"},
		"udiff":             {"'''diff\n--- a/a.py\n+++ b/a.py\n@@ ... @@\n-old\n+new\n--- b.py\n+++ b.py\n@@ ... @@\n+other\n'''", "a.py\n" + changed},
		"patch":             {"*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** End Patch", "a.py\n" + changed},
		"none that is read": {"I changed it.", "a.py\n"},
	} {
		parsetest.Equal(t, name, edits(readLaunch(t, "#### Go$\n\n"+c.reply+"\n\n"+count+"> Applied edit to a.py$\n")), []string{c.want})
	}
}

func TestWhatBecameOfEdits(t *testing.T) {
	replacing := func(path, old string) string {
		return path + "\n'''\n<<<<<<< SEARCH\n" + old + "=======\nnew\n>>>>>>> REPLACE\n'''\n\n"
	}
	s := readLaunch(t, "#### Go$\n\n"+replacing("a.py", "one\n")+replacing("b.py", "two\n")+count+"> "+badEditNotice+"$\n"+
		"> # 1 SEARCH/REPLACE block failed to match!\n\n<<<<<<< SEARCH\ntwo\n=======\nnew\n>>>>>>> REPLACE\n\n# The other 1 SEARCH/REPLACE block were applied successfully.$\n"+
		"\n"+replacing("c.py", "")+count+"> c.py$\n> Create new file? (Y)es/(N)o [Yes]: y$\n> Applied edit to c.py$\n> Commit 1234abc Add c$\n"+
		"\n#### /undo$\n> Removed: 1234abc Add c$\n")
	parsetest.Equal(t, "edits", edits(s), []string{"a.py\n@@\n-one\n+new\n", "b.py failed\n@@\n-two\n+new\n", "c.py create undone\n@@\n+new\n"})
}
