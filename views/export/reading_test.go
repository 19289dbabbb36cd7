package export

import (
	"slices"
	"testing"

	"turnlog/parse"
)

func TestReadingMode(t *testing.T) {
	// An item whose text starts with + is kept.
	prompt := func(text string, origin parse.Origin) parse.Item {
		return parse.Item{Type: parse.User, Content: text, Origin: origin}
	}
	reply := func(text string) parse.Item { return parse.Item{Type: parse.Assistant, Content: text} }
	notice := func(name, text string) parse.Item {
		return parse.Item{Type: parse.Meta, Name: name, Content: text, Notice: true}
	}
	typed, call := prompt("+go", ""), parse.Item{Type: parse.ToolCall, Content: "ls"}
	for name, items := range map[string][]parse.Item{
		"work":            {typed, {Type: parse.Thought, Content: "hm"}, reply("looking"), call, {Type: parse.ToolOutput, Content: "a.go"}, reply("+done"), reply("+and more")},
		"ticking off":     {typed, reply("+done"), {Type: parse.ToolCall, Content: "todo", Plan: []parse.Step{{}}}},
		"woken again":     {typed, reply("+started"), notice("background task", "ended"), reply("checking"), call, reply("+it passed")},
		"compacted":       {typed, reply("looking"), notice("compaction", "so far"), call, reply("+done")},
		"cut short":       {typed, reply("first"), call, reply("+last"), call, notice("interrupted", "+by the user")},
		"a refusal":       {typed, call, notice("feedback", "+not that"), call, reply("+done")},
		"a plan":          {typed, reply("+here"), {Type: parse.ToolCall, Content: "+plan", Proposal: &parse.Proposal{}}, call, reply("+done")},
		"a sub-agent":     {typed, call, {Type: parse.Assistant, Content: "inner", ParentCallID: "c"}, reply("+done")},
		"/clear":          {prompt("/clear", parse.FromCommand), notice("output", "cleared")},
		"an answered one": {prompt("+Check CI", parse.FromClient), call, reply("+green")},
	} {
		var want []string
		for _, item := range items {
			if item.Content[0] == '+' {
				want = append(want, item.Content)
			}
		}
		// Prepare and the writers each apply the toggles, so a second pass must change nothing.
		for pass := range 2 {
			items = shownItems(&parse.Turn{Items: items}, Choice{Toggles: Toggles{Thoughts: true, Tools: true, Meta: true, Reading: true}})
			var got []string
			for _, item := range items {
				got = append(got, item.Content)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s, pass %d: %q, want %q", name, pass, got, want)
			}
		}
	}
}
