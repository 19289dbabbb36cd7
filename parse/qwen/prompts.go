package qwen

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/gemini"
	"turnlog/parse/lazyjson"
)

// mentionedFiles opens the files that a prompt names with @, each of which opens with a part that mentionedFile matches.
const mentionedFiles = "--- Content from referenced files ---"

var mentionedFile = regexp.MustCompile(`^\nContent from @?(.+):\n$`)

func (r *reader) user(line *parse.Record, parts []lazyjson.Object) {
	var typed []string
	var context []parse.Block
	item, inFiles := line.Item(parse.User, ""), false
	for _, part := range parts {
		text := part.Text("text")
		blocks, rest := parse.CutBlocks(text, "system-reminder", "qwen:user-prompt-submit-context")
		switch file := mentionedFile.FindStringSubmatch(text); {
		case strings.TrimSpace(text) == mentionedFiles:
			inFiles = true
		case inFiles && file != nil:
			item.Paths = append(item.Paths, parse.ResolvePath(r.b.Cwd, file[1]))
		case !inFiles:
			context, typed = append(context, blocks...), append(typed, rest)
		}
	}
	item.Content = parse.JoinPresent("\n\n", typed...)

	switch subtype := line.Text("subtype"); {
	case subtype != "" && subtype != "mid_turn_user_message" && subtype != "realtime_message":
		if item.Origin, item.Name = parse.FromClient, parse.Label(subtype); item.Content == "" && len(context) > 0 {
			item.Content, context = context[0].Text, context[1:]
		}
	case r.subagent || r.b.Parent != "" && len(r.prompts) == 0:
		item.Origin = parse.FromAgent
	case r.command != "":
		context = append(context, parse.Block{Label: "command text", Text: item.Content})
		item.Content, item.Origin = r.command, parse.FromCommand
	default:
		item.Content = cmp.Or(line.Get("systemPayload").Get("displayText").Text(), item.Content)
	}
	gemini.Attach(line, &item, parts)
	if item.Content != "" || len(item.Images)+len(item.Paths) > 0 {
		r.prompts = append(r.prompts, prompt{line.Clone("parentUuid"), r.b.Add(item)})
	}
	for _, block := range context {
		r.b.AddMeta(line, block.Label, block.Text)
	}
	r.b.Working, r.asked, r.counted, r.open, r.command = true, true, false, nil, ""
}

// slashCommand reads either of a command's two records, which follow whatever it did in the client.
func (r *reader) slashCommand(line *parse.Record, payload lazyjson.Object) {
	command := payload.Text("rawCommand")
	if payload.IsTrue("sentToModel") {
		r.command = strings.Clone(command)
	}
	if payload.Text("phase") != "result" || r.command == command {
		return
	}
	r.command = ""
	// An editor records the command as a prompt too.
	if last := len(r.prompts) - 1; r.asked && last >= 0 && r.prompts[last].ref.Exists() && r.prompts[last].ref.Item().Content == command {
		r.prompts[last].ref.Item().Origin = parse.FromCommand
		r.stop()
	} else if command == "/quit" || command == "/exit" {
		r.stop()
	}
	texts := []string{command}
	for _, shown := range payload.Get("outputHistoryItems").Objects() {
		texts = append(texts, shown.Text("text"))
	}
	r.b.AddMeta(line, "command", parse.JoinPresent("\n", texts...))
}
