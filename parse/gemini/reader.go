package gemini

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"turnlog/parse"
)

// reader turns a history into items: the older entries for good, and the latest anew each time.
type reader struct {
	*history
	src *parse.Source
	b   *parse.Builder

	// What the items that were added for good assume. If it changes, the file is read again.
	settledPlace place
	anyAdded     bool
	mentions     pathSearch // in those entries

	planFile  planFile
	turns     turns
	scheduled []parse.Ref // the calls that the latest message waits for
	continues bool        // the latest response is not the model's last word
	noticed   bool        // the client has shown a message of its own
}

// place is what the chat as a whole means for each of its items.
type place struct {
	id, cwd, projectHash string
	subagent             bool
}

func read(src *parse.Source, b *parse.Builder) error {
	h := &history{b: b, messages: map[string]*entry{}, added: parse.NewTable[bool](b)}
	r := &reader{history: h, src: src, b: b, turns: turns{of: parse.NewTable[int](b)}}
	head, err := src.Start(8 << 10)
	if err != nil {
		return err
	}
	if !isDocument(head, src.Path) {
		return b.ReadLog(r)
	}
	document, err := b.ReadDocument()
	h.addHeader(document)
	r.Flush()
	r.Finish()
	return err
}

func (r *reader) Flush() {
	path := parse.Absolute(r.src.Path)
	inParentFolder := parse.Ancestor(path, 2) == chatsDir && parse.IsUUID(parse.Ancestor(path, 1))
	now := place{cmp.Or(r.sessionID, parse.Stem(path)), r.findCwd(), r.projectHash, r.subagent || r.projectHash == "" && inParentFolder} // its header may be lost
	if r.anyAdded && now != r.settledPlace {
		r.b.Reread("the chat's project or kind has changed")
	}
	r.settledPlace, r.b.ID, r.b.Cwd = now, now.id, now.cwd
	settled := r.takeSettled()
	if r.anyAdded = r.anyAdded || len(settled) > 0; r.b.Growing() {
		r.mentions.lookIn(settled, r.projectHash)
	}
	r.addEntries(settled)
}

func (r reader) Finish() {
	b, path := r.b, parse.Absolute(r.src.Path)
	r.addEntries(r.entries)
	r.turns.applyRewind()
	for _, call := range r.scheduled {
		call.Wait(r.waitFor(call.Item()))
	}
	for _, dir := range r.directories {
		b.AddFolder(dir)
	}
	_, err := r.readMarker()
	b.SidecarFailed(markerName, err)

	switch folder := parse.Ancestor(path, 1); {
	case !r.settledPlace.subagent:
		if b.Title = r.summary; parse.IsUUID(r.sessionID) && b.Agent == "gemini" { // a sub-agent's summary is its result
			b.AddResume("gemini --resume %s", r.sessionID)
		}
	case folder != chatsDir && (parse.Ancestor(path, 2) == chatsDir || parse.IsUUID(folder)):
		b.Parent = folder
	}
	if b.StartedAt, b.Unlisted = r.started, b.OnlyMetadata() && !r.noticed; r.sessionID != "" {
		b.Copy = parse.Copy{Of: "gemini:" + r.sessionID, Rank: rank(path, r.updated, r.turns.count > 0)}
	}
}

// rank orders the files that upgrades and resumes leave of one session: by
// whether they have prompts, then the log before the document, then the later.
// Of equal files, the one in the folder that the client now uses wins.
func rank(path string, updated time.Time, hasPrompts bool) int64 {
	rank := max(0, updated.UnixMilli()) << 1
	if !isProjectHash(filepath.Base(projectFolder(path))) {
		rank |= 1
	}
	if filepath.Ext(path) != ".json" {
		rank |= 1 << 61
	}
	if hasPrompts {
		rank |= 1 << 62
	}
	return rank
}

func (r *reader) addEntries(entries []*entry) {
	for _, e := range entries {
		if !e.isCopy() {
			r.addEntry(e)
		}
	}
}

func (r *reader) addEntry(e *entry) {
	switch e.kind {
	case messageEntry:
		r.message(e)
	case snapshotEntry:
		r.b.AddNotice(e, "compaction", withHeadings(parse.TaggedToLast(e.openingText(), "state_snapshot")))
		r.b.AddUncounted(e.Item(parse.TokenCount, ""), "the compaction")
	case rewindEntry:
		r.turns.applyRewind()
		r.turns.rewindTo = e.Clone("$rewindTo")
		r.stop()
	case restartEntry:
		r.stop()
	case unknownEntry:
		name := e.Text("type")
		if name == "" && len(e.Fields) > 0 {
			name = e.Fields[0].Key
		}
		r.b.AddUnknown(e, name, "")
	}
}

func (r *reader) message(e *entry) {
	kind := e.Text("type")
	if kind == "error" {
		r.turns.rewindTo = "" // the client took back a request that failed; the person did not
	}
	r.turns.applyRewind()
	r.stop()
	switch kind {
	case "user":
		r.user(e)
	case "gemini", forkReply:
		r.reply(e)
		r.turns.note(e)
	case "info", "warning", "error":
		if text := strings.TrimSpace(textOf(partsOf(e.Get("content")))); text != "" {
			r.b.AddNotice(e, kind, readableError(text)).Item().Failed, r.noticed = kind == "error", true
			r.turns.note(e)
		}
	default:
		r.b.AddUnknown(e, kind, textOf(partsOf(e.Get("content"))))
	}
}

// stop notes that whatever the agent was doing is over.
func (r *reader) stop() { r.b.Working, r.scheduled = false, nil }
