package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// agentPrefix starts the file name, and so the session id, of a sub-agent.
const agentPrefix = "agent-"

type subagents struct {
	ownFile     bool    // this transcript is a sub-agent's
	warmUp      bool    // the client ran one to fill the prompt cache
	unclaimed   []*call // calls whose sub-agent may yet appear in this file
	latest      string  // the thread of the last inline record
	copiedItems int     // how many items have been left out as a copy of the parent's
}

// placeSidechain puts the lines of a 1.0 sub-agent, which lie among its
// parent's, inside the call that started it.
func (r *reader) placeSidechain(rec *record) {
	s := &r.subagents
	if !rec.IsTrue("isSidechain") {
		rec.place.thread = ""
		return
	}
	if !r.origins.hasConversation && (rec.Has("agentId") || strings.HasPrefix(r.b.ID, agentPrefix)) {
		s.ownFile = true // wherever the file lies
	}
	if s.ownFile {
		return
	}
	if rec.place.thread == "" && rec.Text("parentUuid") != "" && !r.tree.places.Has(rec.Text("parentUuid")) {
		rec.place.thread = s.latest // its parent is on a broken line
	}
	if rec.place.thread == "" {
		task := rec.Body(rec.Get("message").Get("content")).Text()
		// One that no call started still needs a thread, so as to start no turn.
		rec.place.thread = cmp.Or(r.claimCall(task), "sidechain-"+rec.Text("uuid"))
	}
	s.latest = rec.place.thread
}

// claimCall returns the id of the running call that gave this task, or else of
// the oldest that has no sub-agent yet.
func (r *reader) claimCall(task string) string {
	for len(r.subagents.unclaimed) > 0 {
		c := takeMatch(&r.subagents.unclaimed, func(c *call) bool { return r.calls.isOpen(c) && c.Item().Arguments().Text("prompt") == task })
		if r.calls.isOpen(c) {
			return c.id
		}
	}
	return ""
}

// subagentPrompt adds a prompt of a sub-agent. The file of a /btw question
// repeats the parent's history first, so only its last prompt is its own.
func (r *reader) subagentPrompt(rec *record, text string, images []parse.Image) {
	prompt, fromTeammate := agentMessages(text)
	switch {
	case strings.HasPrefix(r.b.ID, agentPrefix+"aside_question-"):
		r.dropCopiedHistory(len(r.tree.turns))
		prompt = parse.Item{Content: text}
	case !fromTeammate:
		prompt = parse.Item{Content: text, Origin: parse.FromAgent}
	}
	prompt.Images = images
	r.addPrompt(rec, prompt)
}

// forkTag encloses the instructions to a sub-agent that starts from a copy of its parent's history.
const forkTag = "fork-boilerplate"

func (r *reader) forkedTask(rec *record, text string) {
	turns := len(r.tree.turns)
	if len(rec.Body(rec.Get("message").Get("content")).Results) > 0 {
		turns-- // the first release put the task in the last copied turn
	}
	r.dropCopiedHistory(max(0, turns))
	_, task, _ := strings.Cut(text, "</"+forkTag+">")
	task = strings.TrimPrefix(strings.TrimSpace(task), "Your directive: ")
	r.addPrompt(rec, parse.Item{Content: cmp.Or(task, text), Origin: parse.FromAgent})
}

// dropCopiedHistory takes back all items so far, which the parent's session shows.
func (r *reader) dropCopiedHistory(turns int) {
	r.b.DropSince(r.subagents.copiedItems)
	r.subagents.copiedItems, r.b.Renumbering.Dropped = r.b.Len(), turns
}

func setChild(c *parse.Item, agentID string) {
	if agentID != "" {
		c.Child = agentPrefix + agentID
	}
}

// agentTrailer tells the model how to address a sub-agent again.
var agentTrailer = regexp.MustCompile(`^\nagentId: ([\w-]+) \(`)

// subagentAnswer links a call to its sub-agent, and returns the output without
// the client's instructions to the model.
func subagentAnswer(c *parse.Item, details lazyjson.Object, output string) string {
	launched := details.Text("status") == "async_launched" || strings.HasPrefix(output, "Async agent launched")
	if start := strings.LastIndex(output, "\nagentId: "); start >= 0 {
		if match := agentTrailer.FindStringSubmatch(output[start:]); match != nil {
			setChild(c, match[1])
			output = trimLines(output[:start])
		}
	}
	setChild(c, details.Text("agentId"))
	if launched {
		return "Started in the background."
	}
	return output
}

// notification reads the news that a background agent or command has ended.
func (r *reader) notification(rec *record, text string) {
	// The result is free text, so the other tags are looked for ahead of it.
	heading, _, _ := strings.Cut(text, "<result>")
	status := parse.Tagged(heading, "status")
	said := parse.JoinPresent("\n\n", strings.TrimSpace(parse.Tagged(heading, "summary")), trimLines(parse.TaggedToLast(text, "result")))
	item := r.b.AddNotice(rec, "background task", cmp.Or(said, status, unwrap(text))).Item()
	item.Failed = status == "failed"
	if call := r.b.Call(parse.Tagged(heading, "tool-use-id")); call.Exists() {
		c := call.Item()
		if startsSubagent(c.Name) {
			setChild(c, parse.Tagged(heading, "task-id"))
		}
		item.CallID, item.Child = c.CallID, c.Child
		c.Failed = c.Failed || item.Failed
	}
	r.tree.advance(rec)
	r.setWorking(rec, true)
}

// describeSubagent fills in the session of a sub-agent that has its own file.
func (r *reader) describeSubagent() {
	b := r.b
	b.Unlisted = b.Unlisted || parse.HasAnyPrefix(b.ID, agentPrefix+"acompact-", agentPrefix+"aprompt_suggestion-")
	b.Parent = r.origins.sessionID
	// A fork gets copies of the files, in which the old session may still be named.
	if folder := filepath.Base(folderAboveSubagents(r.src.Path)); parse.IsUUID(folder) {
		b.Parent = folder
	}

	meta := b.SidecarJSON(filepath.Join(filepath.Dir(r.src.Path), b.ID+".meta.json")).Object()
	b.Title = cmp.Or(meta.Text("description"), b.Title)
	if outer := meta.Text("parentAgentId"); outer != "" {
		b.Parent = agentPrefix + outer
	}
}

// folderAboveSubagents returns the session folder that a sub-agent's file is
// in, directly or below workflows/<run>, or "".
func folderAboveSubagents(path string) string {
	path = parse.Absolute(path)
	for range 3 {
		if path = filepath.Dir(path); filepath.Base(path) == "subagents" {
			return filepath.Dir(path)
		}
	}
	return ""
}
