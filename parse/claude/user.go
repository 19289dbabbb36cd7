package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	interruptionStart = "[Request interrupted by user"
	summaryStart      = "This session is being continued from a previous conversation that ran out of context."
)

// user reads a record of type "user". Few of them are a person's words.
func (r *reader) user(rec *record) {
	body := rec.Get("message").Get("content")
	if !body.IsString() && !strings.HasPrefix(string(body), "[") {
		r.unknown(rec, "user without content")
		return
	}
	c := rec.Body(body)
	if len(c.Results) == 0 {
		r.input(rec, c, rec.Fields)
		return
	}
	for _, result := range c.Results {
		r.result(rec, result, len(c.Results) == 1)
	}
	r.tree.advance(rec)
	r.setWorking(rec, true)

	switch text := strings.TrimSpace(c.Text()); {
	case isInterruption(text):
		r.interruption(rec, text)
	case r.subagents.ownFile && leadingTag(text) == forkTag:
		r.forkedTask(rec, text)
	case text != "" || len(c.Images) > 0:
		note := r.b.AddMeta(rec, "note", unwrap(text)).Item()
		note.Images, note.Notice = c.Images, leadingTag(text) != "system-reminder" && !rec.IsTrue("isMeta")
	}
}

// input tells who is speaking in a message to the model. flags is the object
// that marks it: the record, or the attachment of a queued message.
func (r *reader) input(rec *record, c parse.Body, flags lazyjson.Object) {
	tags := contextTags
	if flags.Has("promptSource") {
		tags = tags[:len(tags)-2]
	}
	context, text := parse.CutBlocks(c.Text(), tags...)
	sender := flags.Get("origin").Get("kind").Text()
	scheduled := r.scheduled || isScheduled(flags)
	switch trimmed := strings.TrimSpace(text); {
	case r.subagents.ownFile && leadingTag(trimmed) == forkTag:
		r.forkedTask(rec, trimmed)
	case sender == "task-notification" || leadingTag(trimmed) == "task-notification":
		r.notification(rec, trimmed)
	case flags.IsTrue("isCompactSummary") || strings.HasPrefix(trimmed, summaryStart) && !flags.Has("promptSource"):
		r.compactionSummary(rec, trimmed)
	case isInterruption(trimmed):
		r.interruption(rec, trimmed)
	case trimmed == "" && len(c.Images) == 0:
		if len(context) == 0 {
			r.b.AddMeta(rec, "empty message", "")
		}
	case sender != "" && sender != "human" && !rec.IsTrue("isSidechain"):
		r.addAutomaticMessage(rec, parse.Label(sender)+" message", trimmed, c.Images)
	case flags.IsTrue("isMeta") && scheduled:
		r.addAutomaticMessage(rec, "scheduled task", trimmed, c.Images)
	case flags.IsTrue("isMeta") && (flags.Text("promptSource") == "system" || isFromAgent(trimmed)):
		r.addAutomaticMessage(rec, "message", trimmed, c.Images)
	case flags.IsTrue("isMeta"):
		context := r.injected(rec, trimmed)
		if context.Item().Images = c.Images; !r.b.Working && rec.place.thread == "" {
			r.idleContext = context
		}
	case rec.IsTrue("isSidechain"):
		r.subagents.warmUp = r.subagents.warmUp || trimmed == "Warmup" && !r.prompt.Exists()
		r.subagentPrompt(rec, trimLines(text), c.Images)
	case r.command(rec, trimmed, c.Images):
	default:
		if rec.kind == "user" {
			r.beforePrompt(text)
		}
		prompt, found := r.planPrompt(rec, trimmed)
		if !found {
			prompt, found = machinePrompt(trimmed, flags)
		}
		if !found {
			prompt.Content = withoutPasteTags(text)
		}
		if prompt.Images = c.Images; !found && r.scheduled && !isMarkedTyped(flags) {
			prompt.Origin, prompt.Name = parse.FromClient, "scheduled task"
		}
		r.noteOwnStart(rec)
		r.addPrompt(rec, prompt)
	}
	// These follow the prompt that they came with, so as to be in its turn.
	for _, block := range context {
		r.b.AddMeta(rec, block.Label, block.Text)
	}
}

// addAutomaticMessage adds a message that no person wrote and that the model answers. It starts no turn.
func (r *reader) addAutomaticMessage(rec *record, label, text string, images []parse.Image) {
	if message, found := agentMessages(text); found {
		label, text = "message from "+message.Name, message.Content
	}
	r.b.AddNotice(rec, label, unwrap(text)).Item().Images = images
	r.scheduled = false
	r.tree.advance(rec)
	r.setWorking(rec, true)
}

func isFromAgent(text string) bool {
	_, found := agentMessages(text)
	return found
}

// addPrompt adds a user item with the given content. Outside an inline
// sub-agent, it starts a turn.
func (r *reader) addPrompt(rec *record, said parse.Item) {
	item := rec.Item(parse.User, said.Content)
	item.Origin, item.Command, item.Images = said.Origin, said.Command, said.Images
	item.Name, item.Proposal = said.Name, said.Proposal
	prompt := r.b.Add(item)
	if item.StartsTurn() {
		r.dismissPlan()
		r.prompt, r.scheduled, r.hasActivity = prompt, false, r.hasActivity || !opensOrCloses(&item)
		r.tree.startTurn(rec, prompt)
	}
	// A command saved as a system record can run while the agent is at work.
	if rec.kind != "system" {
		r.calls.supersede(rec.place.thread)
		r.setWorking(rec, true)
		r.inCommand = item.Origin == parse.FromCommand
	}
}

// contextTags enclose what the client puts in front of a prompt. People structure their own
// prompts with the last two as well, so those count only in a message that is not marked as one.
var contextTags = []string{"system-reminder", "ide_opened_file", "ide_selection", "session-start-hook", "local-command-caveat", "goal", "tick"}

// injected adds text that the client wrote for the model.
func (r *reader) injected(rec *record, text string) parse.Ref {
	if feedback, found := strings.CutPrefix(text, "Stop hook feedback:"); found {
		r.setWorking(rec, true)
		return r.b.AddNotice(rec, "stop hook", strings.TrimSpace(feedback))
	}
	return r.b.AddMeta(rec, cmp.Or(parse.Label(leadingTag(text)), "context"), unwrap(text))
}

func isInterruption(text string) bool {
	return strings.HasPrefix(text, interruptionStart) && strings.IndexByte(text, ']') == len(text)-1
}

func (r *reader) interruption(rec *record, text string) {
	notice := r.b.AddNotice(rec, "interrupted", strings.Trim(text, "[]"))
	// Handing over a plan leaves one at the end of the old session, or at the start of the new.
	if r.clearedPlan.interruption = notice; r.clearedPlan.call.Exists() || !r.hasActivity && strings.HasSuffix(text, "for tool use]") {
		notice.Item().Notice = false
	}
	r.stop(rec)
}
