package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// header is what the rest of a rollout needs from its first line.
type header struct {
	seen      bool
	thread    string // not session_id, which in a sub-agent names the root thread
	subAgent  bool
	paginated bool
	nickname  string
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
		seen:      true,
		thread:    cmp.Or(body.Clone("id"), r.header.thread),
		subAgent:  !subAgent.IsNull() || r.b.Parent != "",
		nickname:  cmp.Or(body.Clone("agent_nickname"), spawn.Clone("agent_nickname")),
		origin:    forkedFrom,
		paginated: rec.Has("ordinal"),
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
	r.describeRun(body)
	r.b.StartedAt = body.Get("timestamp").Time()
	if rec.bare { // local time, although it ends in Z
		r.b.StartedAt = parse.InLocalZone(r.b.StartedAt)
	}
	r.b.AddMeta(rec, "Session", strings.TrimSpace(body.Text("originator")+" "+body.Text("cli_version")))

	if r.header.paginated {
		revert := parse.Relation{Role: parse.SeeksReverts, Key: "codex-revert:" + r.header.thread}
		if r.b.AddRelation(revert); continuesThread { // with no base, no turn was kept
			r.b.AddRelation(parse.Relation{Key: revert.Key, Ordinal: int(body.Get("history_base").Get("end_ordinal_exclusive").Int())})
		}
	}
	if base != "" && !r.header.subAgent {
		r.noteCopiedHistory(rec)
	}
	if base == "" && (forkedFrom != "" && !continuesThread || !body.Get(startOrdinalKey).IsNull()) {
		r.findCopies(rec.Line, forkedFrom, body.Get(startOrdinalKey).OptionalInt())
	}
}

// guardianOpening starts the prompt of an automatic review of a request for approval.
const guardianOpening = "The following is the Codex agent history"

// describeRun reads from a header where a thread runs, and who runs it.
func (r *reader) describeRun(header lazyjson.Object) {
	b, source, purpose := r.b, header.Get("source"), header.Text("thread_source")
	b.SetBranch(header.Object("git").Text("branch"))
	b.Repository = header.Object("git").Clone("repository_url")
	r.addFolders(header.Get("runtime_workspace_roots"))
	b.Scripted = !r.header.subAgent && (source.Text() == "exec" || header.Text("originator") == "codex_exec" || purpose == "automation")
	// Codex runs these for itself, and they only quote other threads.
	helper := cmp.Or(source.Get("subagent").Get("other").Text(), source.Get("subagent").Text(), purpose)
	b.Unlisted = source.Get("internal") != "" || purpose == "guardian_review" || slices.Contains([]string{"guardian", "compact", "memory_consolidation"}, helper)
}

func (r *reader) addFolders(dirs lazyjson.Value) {
	for _, dir := range dirs.Texts() {
		r.b.AddFolder(parse.LocalPath(dir))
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
	r.skipCopy(rec)
}

func (r *reader) applyContext(rec *record) {
	r.model = cmp.Or(rec.body.Clone("model"), r.model)
	r.tokens.applyTier(rec.body)
	r.unattended = rec.body.Text("approval_policy") == "never"
	r.b.AutoApproves = r.unattended
	r.setCwd(rec.body.Text("cwd"))
	r.addFolders(rec.body.Get("workspace_roots"))
	if rec.turnID != "" {
		r.enterTask(rec.turnID)
	}
}

// setCwd follows the directory as it changes. The session keeps the first.
func (r *reader) setCwd(dir string) {
	if dir != "" && dir != r.cwd {
		r.cwd = strings.Clone(parse.LocalPath(dir))
		r.b.Cwd = cmp.Or(r.b.Cwd, r.cwd)
		r.b.MoveTo(r.cwd)
	}
}

// describeSession sets what is known only at the end, or from the file's place.
func (r *reader) describeSession() {
	b, path, thread := r.b, r.src.Path, r.header.thread
	b.ID = cmp.Or(b.ID, thread)
	r.describeImport()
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
