package codex

import (
	"cmp"
	"hash/maphash"
	"time"

	"turnlog/parse"
)

const startOrdinalKey = "subagent_history_start_ordinal"

const copiedNote = "The conversation up to here belongs to the session that this one came from, and is shown there."

// noteCopiedHistory marks where a fork leaves its origin. A sub-agent's page has no need to say so.
func (r *reader) noteCopiedHistory(rec *record) {
	if r.header.subAgent {
		r.b.AddMeta(rec, "Copied history", copiedNote)
	} else {
		r.b.AddNotice(rec, parse.ForkLabel, copiedNote)
	}
}

// skipCopy reads a line that a fork or sub-agent copied from its parent.
// It shows nothing, but later token counts are measured against it.
func (r *reader) skipCopy(rec *record) {
	if !r.copied.noted {
		r.copied.noted = true
		r.noteCopiedHistory(rec)
	}
	switch rec.kind {
	case "session_meta":
		r.header.origin = cmp.Or(rec.body.Clone("id"), r.header.origin)
	case "turn_context":
		r.applyContext(rec)
	case "thread_settings_applied":
		r.tokens.applyTier(rec.body.Object("thread_settings"))
	case "token_count":
		r.tokens.advance(rec)
	case "thread_name_updated": // a fork can be named before its first turn
		if rec.body.Text("thread_id") == r.header.thread {
			r.b.Title = rec.body.Clone("thread_name")
		}
	}
}

// copiedHistory finds the end of the history that was copied in after a header.
// In order of trust, it goes by the ordinal that the header gives, by the time
// in each turn's id, and by what the parent's file holds. What none of these
// shows to be a copy is kept.
type copiedHistory struct {
	created      time.Time // of this thread
	startOrdinal *int
	parent       parentFile

	lastCopy   int  // the last line known to be a copy
	scanned    int  // the last line that was looked at
	done       bool // no later line can change lastCopy
	copiedTurn bool // inside a turn that is older than this thread
	diverged   bool // past a line that the parent lacks
	unanswered int  // lastCopy before a prompt that matched, until its answer does too
	noted      bool // an item stands for the copies
}

// findCopies looks ahead from a header.
func (r *reader) findCopies(headerLine int, parentID string, startOrdinal *int) {
	h := &copiedHistory{created: uuidTime(r.header.thread), startOrdinal: startOrdinal, lastCopy: headerLine, scanned: headerLine}
	h.parent, r.copied = parentFile{child: r.src, id: parentID, forkedAt: cmp.Or(r.b.StartedAt, h.created)}, h
	// The reading that called this reports broken lines and failures.
	_ = r.src.Records(nil, func(line *parse.Record) bool {
		h.scan(unwrap(line))
		return !h.done
	})
}

// isCopy reports whether a line is a copy. One that was appended since
// findCopies may show earlier lines to have been copies too, or not to have been.
func (r *reader) isCopy(rec *record) bool {
	h := r.copied
	if h == nil {
		return false
	}
	before := h.lastCopy
	if h.scan(rec); min(h.lastCopy, rec.Line-1) != min(before, rec.Line-1) {
		r.b.Reread("the copied history ends elsewhere")
	}
	return rec.Line <= h.lastCopy
}

func (h *copiedHistory) scan(rec *record) {
	if h.done || rec.Line <= h.scanned {
		return
	}
	h.scanned = rec.Line
	// Migration leaves a start ordinal that no line reaches.
	if ordinal := rec.Get("ordinal").OptionalInt(); h.startOrdinal != nil && ordinal != nil && *ordinal >= *h.startOrdinal {
		h.lastCopy, h.done = rec.Line-1, true
		return
	}
	if began := uuidTime(rec.turnID); rec.startsTask() && !h.created.IsZero() && !began.IsZero() {
		if h.done = !began.Before(h.created); h.done {
			return
		}
		h.copiedTurn, h.diverged = true, false
	}

	switch mark, ok := checksum(rec); {
	case h.copiedTurn:
		h.lastCopy = rec.Line
	case h.diverged:
	case rec.kind == "session_meta":
		h.lastCopy = rec.Line
		h.parent.noteHeader(rec)
	case !ok:
	case !h.parent.take(mark):
		h.diverged = true
		if h.unanswered > 0 && !rec.isPrompt() && !rec.startsTask() {
			h.lastCopy = h.unanswered // the same words, asked again in the fork
		}
	case rec.isPrompt():
		h.lastCopy, h.unanswered = rec.Line, h.lastCopy
	case rec.kind == "token_count": // a request opens by repeating the last count
		h.lastCopy = rec.Line
	default:
		h.lastCopy, h.unanswered = rec.Line, 0
	}
}

// parentFile tells which records a fork's parent held when it was forked. It
// is read at the first question, which clients with turn ids never cause.
type parentFile struct {
	child             *parse.Source
	id                string
	started, forkedAt time.Time
	marks             map[uint64]int
}

func (p *parentFile) noteHeader(rec *record) {
	if rec.body.Text("id") == p.id {
		p.started = rec.body.Get("timestamp").Time()
	}
}

// take reports whether the parent has a record like this that is not yet taken.
func (p *parentFile) take(mark uint64) bool {
	if p.marks == nil {
		p.load()
	}
	p.marks[mark]--
	return p.marks[mark] >= 0
}

func (p *parentFile) load() {
	p.marks = map[uint64]int{}
	if !parse.IsUUID(p.id) {
		return
	}
	path := findRollout(p.child, p.id, cmp.Or(p.started, uuidTime(p.id), p.forkedAt))
	if path == "" {
		return
	}
	// An unreadable parent is as good as a missing one, and is reported under its own name.
	_ = p.child.Sidecar(path).Records(nil, func(source *parse.Record) bool {
		rec := unwrap(source)
		if !p.forkedAt.IsZero() && rec.Time.After(p.forkedAt) {
			return false
		}
		if mark, ok := checksum(rec); ok {
			p.marks[mark]++
		}
		return true
	})
}

var hashSeed = maphash.MakeSeed()

// checksum identifies a record of the conversation by the fields that stay
// the same when a later client copies it. Context and settings have none, as a
// thread repeats them in its own turns.
func checksum(rec *record) (mark uint64, ok bool) {
	var identity string
	switch rec.kind {
	case "task_started", "turn_started", "task_complete", "turn_complete", "turn_aborted":
		identity = rec.turnID
	case "user_message", "agent_message", "compacted":
		identity = rec.body.Text("message")
	case "agent_reasoning", "agent_reasoning_raw_content":
		identity = rec.body.Text("text")
	case "UserMessage", "AgentMessage", "message":
		texts, _ := rec.parts(rec.body.Get("content"))
		if identity = joinTexts(texts, ""); rec.kind == "message" && !isShellMessage(identity) {
			return 0, false
		}
	case "Reasoning":
		identity = joinTexts(rec.body.Get("summary_text").Array(), "")
	case "token_count":
		identity = totalsOf(rec.body.Object("info").Object("total_token_usage")).String()
	case "web_search_call", "context_compacted", "ContextCompaction", "thread_rolled_back":
	default:
		if identity = rec.body.Text("call_id"); identity == "" {
			return 0, false
		}
	}
	return maphash.Comparable(hashSeed, [2]string{rec.kind, identity}), true
}
