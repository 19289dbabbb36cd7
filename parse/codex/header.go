package codex

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"turnlog/parse"
)

// header is what the rest of a rollout needs from its first line.
type header struct {
	seen     bool
	thread   string // not session_id, which in a sub-agent names the root thread
	subAgent bool
	nickname string
	// origin is the oldest thread whose lines this file may hold a copy of.
	origin string
}

func (r *reader) addHeader(rec *record) {
	body := rec.body
	// If a fork's own header is broken, only the file's name shows this one to be a copy.
	if r.header.seen || len(r.b.Errors) > 0 && r.header.thread != "" && body.Text("id") != r.header.thread {
		r.addLaterHeader(rec)
		return
	}
	subAgent := body.Object("source").Get("subagent")
	spawn := subAgent.Object().Object("thread_spawn")
	forkedFrom, base := body.Clone("forked_from_id"), body.Object("history_base").Clone("thread_id")
	continuesThread := r.header.thread != r.b.ID // as the file's name has it

	r.b.Parent = cmp.Or(body.Clone("parent_thread_id"), spawn.Clone("parent_thread_id"))
	r.header = header{
		seen:     true,
		thread:   cmp.Or(body.Clone("id"), r.header.thread),
		subAgent: !subAgent.IsNull() || r.b.Parent != "",
		nickname: cmp.Or(body.Clone("agent_nickname"), spawn.Clone("agent_nickname")),
		origin:   forkedFrom,
	}
	switch {
	case continuesThread:
		r.b.ForkedFrom = cmp.Or(base, r.header.thread)
	case r.header.subAgent:
		r.b.Parent = cmp.Or(r.b.Parent, forkedFrom)
	default:
		r.b.ForkedFrom = cmp.Or(forkedFrom, base)
	}

	r.setCwd(body.Text("cwd"))
	r.b.Branch = body.Object("git").Clone("branch")
	r.b.StartedAt = body.Get("timestamp").Time()
	if t := r.b.StartedAt; rec.bare && !t.IsZero() { // local time, although it ends in Z
		r.b.StartedAt = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local).UTC()
	}
	r.b.AddMeta(rec, "Session", strings.TrimSpace(body.Text("originator")+" "+body.Text("cli_version")))

	if base == "" && (forkedFrom != "" && !continuesThread || !body.Get(startOrdinalKey).IsNull()) {
		r.findCopies(rec.Line, forkedFrom, body.Get(startOrdinalKey).OptionalInt())
	}
}

// addLaterHeader reads a copy of the parent's header that nothing announced.
func (r *reader) addLaterHeader(rec *record) {
	parent := rec.body.Clone("id")
	if r.copied != nil || len(r.prompts.live) > 0 || parent == r.header.thread {
		r.b.AddMeta(rec, "Session", parent)
		return
	}
	if r.b.Parent == "" {
		r.b.ForkedFrom = cmp.Or(r.b.ForkedFrom, parent)
	}
	r.header.seen = true
	r.findCopies(rec.Line-1, parent, nil)
	r.passOverCopy(rec)
}

func (r *reader) applyContext(rec *record) {
	r.model = cmp.Or(rec.body.Clone("model"), r.model)
	r.tokens.applyTier(rec.body)
	r.unattended = rec.body.Text("approval_policy") == "never"
	r.setCwd(rec.body.Text("cwd"))
	if rec.turnID != "" {
		r.enterTask(rec.turnID)
	}
}

// setCwd follows the directory as it changes. The session keeps the first.
func (r *reader) setCwd(dir string) {
	if dir != "" && dir != r.cwd {
		r.cwd = strings.Clone(parse.LocalPath(dir))
		r.b.Cwd = cmp.Or(r.b.Cwd, r.cwd)
	}
}

// describeSession sets what is known only at the end, or from the file's place.
func (r *reader) describeSession() {
	b, path, thread := r.b, r.src.Path, r.header.thread
	b.ID = cmp.Or(b.ID, thread)
	titles, _ := titlesFor(path)
	b.Title = cmp.Or(titles[thread], b.Title)
	if b.Title == "" && !r.prompts.readable {
		b.Title = r.header.nickname
	}

	plain, packed := strings.CutSuffix(parse.Absolute(path), ".zst")
	b.Copy = parse.Copy{Of: plain, Rank: 2}
	if packed {
		b.Copy.Rank = 1
	}

	if parse.IsUUID(thread) && r.enveloped { // current clients cannot resume anything older
		if filepath.Base(filepath.Dir(plain)) == archiveDir {
			b.AddResume("codex unarchive %s", thread)
		}
		b.AddResume("codex resume %s", thread)
	}
}
