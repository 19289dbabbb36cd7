package claude

import (
	"cmp"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// origins is what the records say about the session that they belong to.
type origins struct {
	namedByID       bool      // the file has the name that the client gave it
	sessionID       string    // of the latest record
	hasConversation bool      // there is a conversation, and not only bookkeeping
	ownStart        time.Time // of the first prompt after the history that a fork copied
	cwd             string    // of the latest record
	moving          bool      // /cd was run, so the next change of directory is the session's and not only the shell's
	hasFirst        bool      // the first message has been read
}

func (r *reader) noteOrigins(rec *record) {
	r.origins.hasConversation = true
	r.noteDirectory(rec.Text("cwd"))
	r.noteClient(rec)
	// Outside a repository, and on no branch, the client writes "HEAD".
	if branch := rec.Text("gitBranch"); branch != "HEAD" {
		r.b.SetBranch(branch)
		setLatest(&r.b.Branch, branch) // the latest
	}
	setLatest(&r.origins.sessionID, rec.Text("sessionId"))
	if r.subagents.ownFile {
		return
	}
	// In a fork of a fork, the last copied record names the nearest ancestor.
	if original := r.copiedFrom(rec); original != "" {
		setLatest(&r.b.ForkedFrom, original)
		r.origins.ownStart, rec.Copied = time.Time{}, true
		if r.forkPoint.Exists() {
			r.forkPoint.Drop()
			r.forkPoint = parse.Ref{}
		}
	}
	if !r.origins.hasFirst && (rec.kind == "user" || rec.kind == "assistant") {
		r.origins.hasFirst = true
		r.noteFirstMessage(rec)
	}
}

// noteFirstMessage links a session that was sent to the background. That is a copy which
// does not name its origin, but has the same first message, and new clients name it there.
func (r *reader) noteFirstMessage(rec *record) {
	r.b.AddRelation(parse.Relation{Role: parse.SeeksOrigin, Key: r.b.ID}) // which a continued-in record offers
	if uuid := rec.Text("uuid"); parse.IsUUID(uuid) {
		first := parse.Relation{Key: "claude-first:" + uuid}
		if rec.Text("sessionKind") == "bg" {
			first.Role = parse.SeeksOrigin
		}
		r.b.AddRelation(first)
	}
}

// copiedFrom returns the other session that a record was first written for, if any.
func (r *reader) copiedFrom(rec *record) string {
	own := r.origins.sessionID
	if r.origins.namedByID {
		own = r.b.ID
	}
	for _, id := range []lazyjson.Value{rec.Get("forkedFrom").Get("sessionId"), rec.Get("requestSessionId"), rec.Get("sessionId")} {
		if id := id.Text(); id != "" && id != own {
			return id
		}
	}
	return ""
}

// noteOwnStart takes a prompt for the start of a fork, until a copied record follows it.
func (r *reader) noteOwnStart(rec *record) {
	if r.origins.ownStart.IsZero() && r.copiedFrom(rec) == "" {
		if r.origins.ownStart = rec.Time; r.b.ForkedFrom != "" && !r.forkPoint.Exists() {
			r.forkPoint = r.b.AddForkPoint(rec)
		}
	}
}

// setLatest stores the latest non-empty text, apart from the line that it came in.
func setLatest(field *string, text string) {
	if text != "" && text != *field {
		*field = strings.Clone(text)
	}
}

func (r *reader) describeSession() {
	b := r.b
	b.Title = cmp.Or(r.titles.custom, r.titles.generated, r.ownSummary())
	onlyBookkeeping := !r.origins.hasConversation && b.OnlyMetadata()
	onlyWarmUp := r.subagents.warmUp && (r.subagents.ownFile || !r.prompt.Exists())
	b.Unlisted = onlyBookkeeping || onlyWarmUp || r.prompt.Exists() && !r.hasActivity && len(b.Errors) == 0
	if r.subagents.ownFile {
		r.describeSubagent()
		return
	}
	if b.ForkedFrom != "" {
		b.StartedAt = r.origins.ownStart
	}
	id := r.origins.sessionID
	if r.origins.namedByID {
		id = b.ID
	}
	if r.origins.hasConversation && parse.IsUUID(id) {
		b.AddResume("claude --resume %s", id)
	}
}
