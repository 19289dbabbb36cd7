package vscode

import (
	"cmp"

	"turnlog/parse"
)

func (r *request) addPrompt() {
	message := r.value.get("message")
	if !message.exists() {
		r.b.AddNotice(r.value, "lost prompt", "The prompt for what follows is missing from the file.")
		return
	}
	ref := r.b.Add(parse.Item{
		Type:      parse.User,
		Content:   firstOf(message.get("text"), message).str(),
		Line:      message.line(),
		Raw:       r.value.json("response", "result"),
		Timestamp: r.value.get("timestamp").time(),
		Origin:    r.origin(),
	})
	ref.SetWithdrawn(r.undoneFrom == 0 || r.value.get("hiddenFromTranscript").isTrue())
	prompt := ref.Item()
	for variable := range r.value.get("variableData", "variables").items() {
		r.attach(prompt, variable)
	}
	prompt.Paths = distinct(prompt.Paths)
}

func (r *request) origin() parse.Origin {
	if r.value.get("isSystemInitiated").isTrue() || r.value.get("confirmation").str() != "" {
		return parse.FromClient
	}
	for part := range r.value.get("message", "parts").items() {
		switch part.get("kind").str() {
		case "slash", "subcommand", "prompt":
			return parse.FromCommand
		}
	}
	return ""
}

// attach adds one piece of a prompt's context. What VS Code adds to every
// prompt, such as instruction files, is left to the prompt's raw JSON.
func (r *request) attach(prompt *parse.Item, variable *node) {
	kind, value := variable.get("kind").str(), variable.get("value")
	switch {
	case variable.get("automaticallyAdded").isTrue() || kind == "workspace":
	case kind == "image" || variable.get("isImage").isTrue():
		if image, ok := imageOf(variable.get("mimeType").str(), value); ok {
			prompt.Images = append(prompt.Images, image)
		} else {
			r.b.AddMeta(variable, "attachment", cmp.Or(variable.get("name").str(), "An image")+" (not saved in the chat)")
		}
	case value.isObject() && fileOf(value) != "":
		prompt.Paths = append(prompt.Paths, fileOf(value))
	default:
		if text := firstOf(variable.get("code"), value).str(); text != "" {
			r.b.AddMeta(variable, "attachment", text)
		}
	}
}

// distinct keeps the first of each non-empty text.
func distinct(texts []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			kept = append(kept, text)
		}
	}
	return kept
}
