package export

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/util"

	"turnlog/parse"
)

// ticks lets raw strings hold backticks, written as apostrophes.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func TestMarkdown(t *testing.T) {
	want := ticks(`# Fix \<Cart\>

- Agent: codex
- Session: 's1'
- Directory: '/src/shop'

**The transcript is damaged: 1 part of it could not be read, so something may be missing.**
- Line 9: not JSON

## Turn 1 · 2026-03-01 09:30 UTC

### User

Is a < b && c?

### Thought

Test it.

### Tool call · 'shell' · 'c1' · **failed**

'''sh
make
'''

### Output · **failed** · **exit 2**

'''
FAIL
'''

### Assistant · m1

**No.**

## Turn 2 (withdrawn)

**Withdrawn: rewound or rolled back**

### User

Look

\[image: image/png\]

### Notice · interrupted

'''
Stopped
'''
`)
	if got := written(t, Markdown, sample(), Toggles{Thoughts: true, Tools: true}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestMarkdownOfItems(t *testing.T) {
	edits := []parse.Edit{{Path: "a.go", Diff: "@@\n+a\n", Status: parse.EditUndone}}
	plan := []parse.Step{{Text: "a\nb", Status: parse.StepCompleted}, {Text: "c", Status: parse.StepInProgress}}
	for want, item := range map[string]parse.Item{
		"### Assistant\n\n'''go\nopen\n'''\n":                      {Type: parse.Assistant, Content: "```go\nopen"},
		"### Output · 'read' · 'c2'\n":                             {Type: parse.ToolOutput, Name: "read", CallID: "c2"},
		"### Prompt · inside '' c'1 '' · **task from an agent**\n": {Type: parse.User, Origin: parse.FromAgent, ParentCallID: "c`1"},
		"### User\n\nAttached: 'a.go'\n":                           {Type: parse.User, Paths: []string{"a.go"}},
		"\n\n- [x] a b\n- [ ] c (in progress)\n":                   {Type: parse.ToolCall, Plan: plan},
		"'''sh\npatch\n'''\n\n'''diff\n--- a.go\n+++ a.go\n@@\n+a\n'''\n\nNot in effect (undone): 'a.go'\n": {
			Type: parse.ToolCall, Command: "patch", Edits: edits},
	} {
		if got := written(t, Markdown, sessionOf(item), everything); !strings.HasSuffix(got, ticks(want)) {
			t.Errorf("got %q, want it to end in %q", got, ticks(want))
		}
	}
}

func TestNoItemSwallowsTheNext(t *testing.T) {
	parts := []string{"\n", "\n", "\n\n", " ", "  ", "\t", "```", "````", "~~~", "`", "- ", "> ", "a", "<!--", "-->", "<pre>", "<div>", "<?", "\r\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text string
		for range random.IntN(10) {
			text += parts[random.IntN(len(parts))]
		}
		s := sessionOf(
			parse.Item{Type: parse.Assistant, Content: text, Model: text},
			parse.Item{Type: parse.ToolOutput, Content: text, Name: text},
			parse.Item{Type: parse.User, Content: "last"},
		)
		s.Title, s.Cwd = text, text
		markdown := written(t, Markdown, s, everything)
		var html strings.Builder
		if err := goldmark.Convert([]byte(markdown), &html); err != nil {
			t.Fatal(err)
		}
		if strings.Count(html.String(), "<h3>") != 3 || !strings.HasSuffix(html.String(), "<h3>User</h3>\n<p>last</p>\n") {
			t.Fatalf("%q gives\n%s", text, markdown)
		}
	}
}

func TestAPromptRendersAsItWasTyped(t *testing.T) {
	parts := []string{
		"a", "word", " ", " ", "\n", "\n\n", "\t", "*", "_", "`", "```", "~", `\`, "#", "-", "+", "=", "1", ".", ")", ">", "<", "&", "amp;", "[", "]", "(", "!", "|", ":", `"`, "é",
	}
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	random, unfenced := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		prompt := "a"[:random.IntN(2)]
		for range 1 + random.IntN(6) {
			prompt += parts[random.IntN(len(parts))]
		}
		_, markdown, _ := strings.Cut(written(t, Markdown, sessionOf(parse.Item{Type: parse.User, Content: prompt}), everything), "### User\n")
		var html strings.Builder
		if err := renderer.Convert([]byte(markdown), &html); err != nil {
			t.Fatal(err)
		}
		text := strings.TrimSuffix(string(util.EscapeHTML([]byte(prompt))), "\n")
		want := "<pre><code>" + text + "\n</code></pre>\n"
		if !strings.HasPrefix(markdown, "\n```") {
			unfenced++
			want = "<p>" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n\n", "</p>\n<p>") + "</p>\n"
		}
		if html.String() != want || !strings.Contains(markdown, prompt) {
			t.Fatalf("%q is written as %q, which renders as %q", prompt, markdown, html.String())
		}
	}
	if unfenced < 1000 {
		t.Errorf("only %d prompts went without a fence", unfenced)
	}
}

func TestItemTextAndMarkdown(t *testing.T) {
	const patch = "--- /dev/null\n+++ a.go\n@@\n+a\n--- b.go\n+++ c.go\n"
	edits := []parse.Edit{{Path: "a.go", Op: parse.OpCreate, Diff: "@@\n+a"}, {Path: "c.go", OldPath: "b.go", Op: parse.OpRename}}
	deep := strings.Repeat("[", 500) + strings.Repeat("]", 500)
	for _, c := range []struct {
		item           parse.Item
		text, markdown string
	}{
		{parse.Item{Type: parse.Assistant, Content: "**a** `b`\r\n"}, "a b", "**a** `b`\r\n"},
		{parse.Item{Type: parse.User, Content: "+ **a** \\.\r\n"}, "+ **a** \\.\r\n", "+ **a** \\.\r\n"},
		{parse.Item{Type: parse.User, Command: "ls *a*", Content: "ls *a*\nb"}, "ls *a*\nb", "```\nls *a*\nb\n```"},
		{parse.Item{Type: parse.ToolCall, Command: "ls", Content: "{}", Edits: edits}, "ls", "```sh\nls\n```"},
		{parse.Item{Type: parse.ToolCall, Content: "{}", Edits: edits}, patch, "```diff\n" + patch + "```"},
		{parse.Item{Type: parse.ToolCall, Content: `{"a":"<"}`}, "{\n  \"a\": \"<\"\n}", "```json\n{\n  \"a\": \"<\"\n}\n```"},
		{parse.Item{Type: parse.ToolCall, Content: deep}, deep, "```\n" + deep + "\n```"},
		{parse.Item{Type: parse.ToolCall, Subject: "retry"}, "retry", "```\nretry\n```"},
		{parse.Item{Type: parse.ToolOutput, Content: "\x1b[31m*a*\x1b[0m\n````\n"}, "*a*\n````\n", "`````\n*a*\n````\n`````"},
	} {
		if got := ItemText(&c.item); got != c.text {
			t.Errorf("ItemText = %q, want %q", got, c.text)
		}
		if got := ItemMarkdown(&c.item); got != c.markdown {
			t.Errorf("ItemMarkdown = %q, want %q", got, c.markdown)
		}
	}
}
