package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
)

// reader turns a history into items.
type reader struct {
	src      *parse.Source
	b        *parse.Builder
	subagent bool
	turns    turns

	unanswered map[string]*parse.Item // calls by id
	scheduled  []*parse.Item          // the calls that the latest message waits for
	goesOn     bool                   // the latest response is not the model's last word
}

func read(src *parse.Source, b *parse.Builder) error {
	h, err := loadHistory(src, b)
	if err != nil {
		return err
	}
	path := parse.Absolute(src.Path)
	folder, inParentFolder := parse.Ancestor(path, 1), parse.Ancestor(path, 2) == chatsDir
	b.ID, b.StartedAt, b.Cwd = cmp.Or(h.sessionID, parse.Stem(path)), h.started, findCwd(src, b, h)

	r := &reader{src: src, b: b, turns: turns{of: map[string]int{}}, unanswered: map[string]*parse.Item{}}
	r.subagent = h.subagent || h.projectHash == "" && inParentFolder && parse.IsUUID(folder) // its header may be lost
	for _, e := range h.entries {
		r.entry(e)
	}
	r.turns.applyRewind(b)
	for _, call := range r.scheduled {
		b.Wait(call, r.waitFor(call))
	}

	switch {
	case !r.subagent:
		b.Title = h.summary // a sub-agent's is its result
		if parse.IsUUID(h.sessionID) {
			b.Resume.Commands = [][]string{{"gemini", "--resume", h.sessionID}}
		}
	case folder != chatsDir && (inParentFolder || parse.IsUUID(folder)):
		b.Parent = folder
	}
	b.Unlisted = len(b.Errors) == 0 && len(b.Unknown) == 0 &&
		!slices.ContainsFunc(b.Items(), func(it *parse.Item) bool { return it.Type != parse.Meta || it.Notice })
	if h.sessionID != "" {
		b.Copy = parse.Copy{Of: "gemini:" + h.sessionID, Rank: rank(path, h, r.turns.count > 0)}
	}
	return nil
}

// rank orders the files that upgrades and resumes leave of one session: by
// whether they have prompts, then the log before the document, then the later.
// Between twins, the one in the folder that the client now uses wins.
func rank(path string, h *history, hasPrompts bool) int64 {
	rank := max(0, h.updated.UnixMilli()) << 1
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

func (r *reader) entry(e *entry) {
	switch e.kind {
	case messageEntry:
		r.message(e)
	case snapshotEntry:
		r.b.AddNotice(e.item(parse.Meta, e.summary()), "compaction")
		r.b.AddUncounted(e.item(parse.TokenCount, ""), "the compaction")
	case rewindEntry:
		r.turns.applyRewind(r.b)
		r.turns.rewindTo = e.Text("$rewindTo")
		r.stop()
	case restartEntry:
		r.stop()
	case unknownEntry:
		name := e.Text("type")
		if name == "" && len(e.Object) > 0 {
			name = e.Object[0].Key
		}
		r.b.AddUnknown(e.item(parse.Meta, ""), name)
	}
}

func (r *reader) message(e *entry) {
	kind := e.Text("type")
	if kind == "error" {
		r.turns.rewindTo = "" // the client took back a request that failed; the person did not
	}
	r.turns.applyRewind(r.b)
	r.stop()
	switch kind {
	case "user":
		r.user(e)
	case "gemini":
		r.reply(e)
		r.turns.note(e)
	case "info", "warning", "error":
		if text := strings.TrimSpace(textOf(partsOf(e.Get("content")))); text != "" {
			r.b.AddNotice(e.item(parse.Meta, readableError(text)), kind).Failed = kind == "error"
			r.turns.note(e)
		}
	default:
		r.b.AddUnknown(e.item(parse.Meta, textOf(partsOf(e.Get("content")))), kind)
	}
}

// stop notes that whatever the agent was doing is over.
func (r *reader) stop() { r.b.Working, r.scheduled = false, nil }

// item returns an item that comes from the entry.
func (e *entry) item(kind parse.Type, content string) parse.Item {
	item := e.source.Item(kind, content)
	item.Timestamp = e.time
	if e.nested {
		item.Raw = e.source.Raw
	}
	return item
}

// turns follows which turns a rewind can take back.
type turns struct {
	count    int
	of       map[string]int // the turn of each message that is shown, by id
	live     []liveTurn
	rewindTo string // a message's id, until the next message tells whether the person meant it
}

type liveTurn struct {
	number int
	prompt *parse.Item
}

func (t *turns) start(prompt *parse.Item) {
	t.count++
	t.live = append(t.live, liveTurn{t.count, prompt})
}

func (t *turns) note(e *entry) { t.of[e.Text("id")] = t.count }

func (t *turns) applyRewind(b *parse.Builder) {
	from, shown := t.of[t.rewindTo]
	for t.rewindTo != "" && shown && len(t.live) > 0 && t.live[len(t.live)-1].number >= from {
		b.Withdraw(t.live[len(t.live)-1].prompt)
		t.live = t.live[:len(t.live)-1]
	}
	t.rewindTo = ""
}
