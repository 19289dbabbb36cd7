package codex

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// promptState pairs the two records of each prompt. The event has what the
// person typed; the model's copy, before or after it, has the images' bytes.
type promptState struct {
	copies   []promptCopy // not yet claimed by an event
	uncopied parse.Ref    // an event that came first

	live        []parse.Ref    // the starts of the turns not rolled back
	shellCopies map[string]int // per ! command, how many more events than messages
	turns       int            // how many have started
	readable    bool           // some prompt can serve as a title
	ofReview    parse.Ref
}

// promptCopy is a user message that stands as context unless an event claims it.
type promptCopy struct {
	item   parse.Ref
	text   string
	images []parse.Image
}

// maxCopies bounds the search for a prompt's copy.
const maxCopies = 8

// addMessage reads a message as the model saw it.
func (r *reader) addMessage(rec *record) {
	role := rec.body.Text("role")
	if role == "assistant" && !rec.bare {
		if !r.eventless.replyEvent { // otherwise it is a copy of an event
			texts, _ := rec.parts(rec.body.Get("content"))
			r.holdProse(rec, parse.Assistant, joinTexts(texts, ""))
		}
		return
	}
	texts, images := rec.parts(rec.body.Get("content"))
	switch role {
	case "assistant":
		r.addReply(rec, joinTexts(texts, ""))
	case "user":
		r.addUserMessage(rec, texts, images)
	default:
		r.b.AddMeta(rec, "Instructions", parse.SubjectOf(cmp.Or(texts...)))
	}
}

func (r *reader) addUserMessage(rec *record, parts []lazyjson.Value, images []parse.Image) {
	var typed []string
	for _, part := range parts {
		text := part.Text()
		if len(images) > 0 && isImageTag(text) || r.addInjected(rec, text) {
			continue
		}
		typed = append(typed, text)
	}
	text, p := strings.Join(typed, "\n"), &r.prompts
	switch {
	case text == "" && len(images) == 0:
	case rec.bare:
		r.addPrompt(rec, text).Item().Images = images
	case p.uncopied.Exists() && strings.Contains(text, p.uncopied.Item().Content):
		if len(images) > 0 {
			p.uncopied.Item().Images = images
		}
		p.uncopied = parse.Ref{}
	default:
		if r.eventless.active {
			r.showEventless()
		}
		context := r.b.AddMeta(rec, "Context", text)
		p.copies = append(p.copies[max(0, len(p.copies)-maxCopies+1):], promptCopy{context, strings.Clone(text), images})
		if mayBePrompt(rec, text) {
			r.eventless.prompt, r.eventless.ordinal, r.eventless.images = context, rec.ordinal(), images
		}
	}
}

// mayBePrompt rules out context that has a tag, or that new clients mark as such.
func mayBePrompt(rec *record, text string) bool {
	if kinds := rec.body.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds").Texts(); len(kinds) > 0 {
		return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(kind, "user.") || kind == "unknown" })
	}
	tag, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "<"), ">")
	return !strings.Contains(tag, "_") || !isEnvelope(strings.TrimSpace(text), tag)
}

func isImageTag(text string) bool {
	return text == "<image>" || text == "</image>" || strings.HasPrefix(text, "<image name=") && strings.HasSuffix(text, ">")
}

func (r *reader) addPromptEvent(rec *record) {
	texts, images := rec.parts(cmp.Or(rec.body.Get("content"), rec.body.Get("message")))
	text, paths := joinTexts(texts, "\n"), rec.body.Get("local_images").Texts()
	for _, url := range rec.body.Get("images").Texts() {
		if image, ok := rec.ImageFromURL(url); ok {
			images = append(images, image)
		}
	}
	for _, part := range rec.body.Get("content").Objects() {
		switch part.Text("type") {
		case "local_image":
			paths = append(paths, part.Text("path"))
		case "skill":
			text = cmp.Or(text, "$"+part.Text("name"))
		}
	}
	// Early clients made events of their own context too, and said so.
	if kind := rec.body.Text("kind"); kind == "user_instructions" || kind == "environment_context" {
		return
	}

	p := &r.prompts
	if r.eventless.active {
		r.showEventless()
	}
	copied, found := r.claimCopy(text)
	if r.reviewing && p.ofReview.Exists() {
		if p.ofReview.Item().Content == text { // some clients echo it twice
			return
		}
		r.reviewing = !found // one that the model saw ends a review that was cut short
	}
	added := r.addPrompt(rec, text)
	prompt := added.Item()
	if len(copied) > 0 {
		images = copied
	}
	prompt.Images = images
	for _, path := range paths {
		prompt.Paths = append(prompt.Paths, parse.ResolvePath(r.cwd, path))
	}
	p.uncopied = parse.Ref{}
	if !found {
		p.uncopied = added
	}
}

// claimCopy takes back the model's copy of a prompt, and returns its images.
func (r *reader) claimCopy(text string) (images []parse.Image, found bool) {
	p := &r.prompts
	for i, c := range slices.Backward(p.copies) {
		if strings.Contains(c.text, text) || len(c.images) > 0 && i == len(p.copies)-1 && strings.Contains(text, c.text) {
			c.item.Drop()
			p.copies = slices.Delete(p.copies, i, i+1)
			return c.images, true
		}
	}
	return nil, false
}

func (r *reader) addPrompt(rec *record, message string) parse.Ref {
	item := rec.Item(parse.User, "")
	context := r.shapePrompt(&item, message)
	prompt := r.startTurn(rec, item)
	r.prompts.readable = r.prompts.readable || item.Content != ""
	if context != "" {
		r.b.AddMeta(rec, "Editor context", context)
	}
	return prompt
}

// noteTurn counts a prompt or a ! command.
func (r *reader) noteTurn(prompt parse.Ref, ordinal int) {
	r.prompts.live, r.prompts.turns = append(r.prompts.live, prompt), r.prompts.turns+1
	if r.header.paginated {
		r.b.TurnOrdinals = append(r.b.TurnOrdinals, ordinal)
	}
}

func (r *reader) startTurn(rec *record, item parse.Item) parse.Ref {
	r.eventless.prompt, r.eventless.promptEvent, r.eventless.anyPromptEvent = parse.Ref{}, true, true
	r.imports.continued = r.imports.continued || r.imports.ended
	switch {
	case r.header.subAgent:
		item.Origin = parse.FromAgent
		r.b.Unlisted = r.b.Unlisted || strings.HasPrefix(item.Content, guardianOpening)
	case r.reviewing:
		item.Origin = parse.FromCommand
		r.reviewRepeated()
	}
	if !r.inTask && r.task.hasUsageRecords { // resumed by a client that marks no tasks
		r.enterTask("")
	}
	r.supersedeCalls()
	r.review, r.compaction, r.b.Working = parse.Ref{}, pairedNotice{}, true
	prompt := r.b.Add(item)
	if r.reviewing {
		r.prompts.ofReview = prompt
	}
	r.noteTurn(prompt, rec.ordinal())
	return prompt
}

func (r *reader) addReply(rec *record, text string) {
	r.noteActivity(rec.body.Text("phase") != "commentary")
	r.eventless.replyEvent, r.eventless.held = true, nil
	switch strings.TrimSpace(text) {
	case "":
		return
	case importMarker:
		r.endImport(rec)
		return
	}
	r.reviewRepeated()
	r.b.AddProse(rec.Item(parse.Assistant, text), r.model)
}

// addReasoning reads a thought as the model wrote it, which as a rule has an event too.
func (r *reader) addReasoning(rec *record) {
	if !rec.bare && r.eventless.promptEvent {
		return
	}
	summary, _ := rec.parts(rec.body.Get("summary"))
	raw, _ := rec.parts(rec.body.Get("content"))
	if text := joinTexts(append(summary, raw...), "\n\n"); rec.bare {
		r.addThought(rec, text)
	} else {
		r.holdProse(rec, parse.Thought, text)
	}
}

func (r *reader) addThoughtEvent(rec *record, text string) {
	r.eventless.thoughtEvent = true
	r.addThought(rec, text)
}

func (r *reader) addThought(rec *record, text string) {
	r.noteActivity(false)
	r.b.AddProse(rec.Item(parse.Thought, text), "")
}
