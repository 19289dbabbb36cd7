package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/vscode"
)

// compactionCapability is the capabilityType of the bubble that marks a compaction.
const compactionCapability = 22

func (c *chat) addBubble(bubble *parse.Record) {
	bubble.Time = cmp.Or(bubble.Get("createdAt").Time(), bubble.Get("startedAtMs").Time(), bubble.Get("timingInfo").Get("clientRpcSendTime").Time())
	c.setModel(cmp.Or(bubble.Get("modelInfo").Get("modelName").Text(), bubble.Text("modelType")))
	switch kind := bubble.Get("type"); {
	case kind.Int() == 1, kind.Text() == "user":
		c.addPersonBubble(bubble)
	case kind.Int() == 2, kind.Text() == "ai":
		c.addAgentBubble(bubble)
	default:
		c.b.AddUnknown(bubble, "bubble of type "+kind.Display(), bubble.Text("text"))
	}
	c.addCount(bubble)
}

func (c *chat) addPersonBubble(bubble *parse.Record) {
	text := cmp.Or(bubble.Text("text"), richText(embedded(cmp.Or(bubble.Get("richText"), bubble.Get("initText")))))
	if bubble.IsTrue("isSimulatedMsg") && !bubble.IsTrue("isPlanExecution") {
		c.addClientMessage(bubble, text)
		return
	}
	prompt := bubble.Item(parse.User, text)
	if bubble.IsTrue("isPlanExecution") {
		prompt.Origin = parse.FromClient
	}
	attach := func(path string) {
		if path != "" {
			if path = parse.ResolvePath(c.b.Cwd, path); !slices.Contains(prompt.Paths, path) {
				prompt.Paths = append(prompt.Paths, path)
			}
		}
	}
	context := slices.Concat(bubble.Object("context"), bubble.Fields) // a tab's bubbles have these fields themselves
	for _, selection := range slices.Concat(context.Get("fileSelections").Array(), context.Get("selections").Array()) {
		attach(vscode.PlaceOf(string(selection.Get("uri"))).Path())
	}
	for _, selected := range context.Get("selectedImages").Objects() {
		if image, found := c.pastedImage(selected.Text("path")); found {
			prompt.Images = append(prompt.Images, image)
		} else {
			attach(selected.Text("path"))
		}
	}
	if text != "" || len(prompt.Paths)+len(prompt.Images) > 0 {
		c.waiting = nil
		c.addPrompt(prompt)
	}
}

// richText returns the text of the input box's own document, which some prompts have in place of plain text.
func richText(document lazyjson.Value) string {
	node := document.Object()
	if node.Has("root") {
		return richText(node.Get("root"))
	}
	text := node.Text("text")
	for i, child := range cmp.Or(node.Get("children"), node.Get("content")).Array() {
		if kind := child.Get("type").Text(); kind == "linebreak" || kind == "hardBreak" || kind == "paragraph" && i > 0 {
			text += "\n"
		}
		text += richText(child)
	}
	return text
}

var imageTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp"}

// pastedImage reads a picture from workspaceStorage/<id>/images. Only the id and
// the name are taken from the saved path, so that it can lead nowhere else.
func (c *chat) pastedImage(saved string) (image parse.Image, found bool) {
	names := parse.PathNames(saved)
	names = names[max(0, len(names)-4):]
	below, user := filepath.Join(names...), userFolder(c.src.Path)
	image.MediaType = imageTypes[strings.ToLower(filepath.Ext(below))]
	if len(names) < 4 || names[0] != parse.WorkspaceStorage || names[2] != "images" || slices.Contains(names, "..") ||
		!filepath.IsLocal(below) || user == "" || image.MediaType == "" {
		return image, false
	}
	return c.b.SavedImage(filepath.Join(user, below), image.MediaType)
}

func (c *chat) addAgentBubble(bubble *parse.Record) {
	thinking := bubble.Get("thinking")
	c.b.AddProse(bubble.Item(parse.Thought, cmp.Or(thinking.Get("text").Text(), thinking.Text())), c.model)

	text, call := cmp.Or(bubble.Text("text"), bubble.Text("rawText")), bubble.Object("toolFormerData")
	if bubble.Get("capabilityType").Int() == compactionCapability {
		c.b.AddNotice(bubble, "compaction", text)
	} else {
		c.addReply(bubble, text)
	}
	if call.Text("name") != "" { // one without a name is a stub that ordinary replies have
		c.addBubbleCall(bubble, call)
	}
	if failure := bubble.Object("errorDetails"); failure != nil {
		c.b.AddError(bubble, "error", parse.JoinPresent(": ", failure.Text("title"), failure.Text("message")))
		c.b.Working = false
	}
}

// addCount adds the tokens of a turn, which are about those of its last request alone.
func (c *chat) addCount(bubble *parse.Record) {
	tokens := bubble.Object("tokenCount")
	if tokens.Get("inputTokens").Int() <= 0 && tokens.Get("outputTokens").Int() <= 0 {
		return
	}
	count := bubble.Item(parse.TokenCount, "")
	count.Usage = &parse.Usage{Input: tokens.Get("inputTokens").Count(), Output: tokens.Get("outputTokens").Count(), LowerBound: parse.AllLow}
	count.Model, count.ResponseID = c.model, cmp.Or(bubble.Text("serverBubbleId"), bubble.Text("bubbleId"))
	c.b.AddTrailingCount(count)
}
