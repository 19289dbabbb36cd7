package kimi

import (
	"cmp"
	"path/filepath"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// place is what the path of a wire.jsonl says. The file itself names neither its session nor its title.
type place struct {
	session string // the folder; empty if the file has another name
	agent   string // the name of a sub-agent
}

func locate(path string) place {
	dir, whole := filepath.Dir(path), parse.Absolute(path)
	switch name, holder := parse.Ancestor(whole, 1), parse.Ancestor(whole, 2); {
	case filepath.Base(path) != wireName:
		return place{}
	case holder != agentsDir && holder != subAgentsDir:
		return place{session: dir}
	case name == mainAgent:
		return place{session: filepath.Join(dir, "..", "..")}
	default:
		return place{session: filepath.Join(dir, "..", ".."), agent: name}
	}
}

// idOf returns the id of one of the session's agents. Every session has an "agent-0", so a sub-agent's starts with the session's.
func (p place) idOf(agent string) string {
	return agentID(filepath.Base(parse.Absolute(p.session)), agent)
}

func agentID(session, agent string) string {
	if agent == mainAgent {
		return session
	}
	return parse.JoinPresent(".", session, agent)
}

// readStateEarly reads the session's state before Finish does. That is rare, since the
// file changes at every turn, and each change then costs a whole reading.
func (r *reader) readStateEarly() lazyjson.Object {
	if r.place.session == "" {
		return nil
	}
	text, _ := r.src.Sidecar(filepath.Join(r.place.session, stateName)).Text() // describeSession reports a failure
	return lazyjson.Parse(text).Object()
}

func cwdIn(state lazyjson.Object) string { return cmp.Or(state.Clone("cwd"), state.Clone("workDir")) }

// directory returns the working folder, for a call with a relative path.
func (r *reader) directory() string {
	if r.b.Cwd == "" && !r.askedState {
		if r.b.Cwd, r.askedState = r.legacyCwd(), true; !r.legacy {
			r.b.Cwd = cwdIn(r.readStateEarly())
		}
	}
	return r.b.Cwd
}

// dropInherited takes back everything so far, which is a copy of another session.
func (r *reader) dropInherited() {
	r.b.DropSince(r.inherited)
	r.stop()
	r.inherited, r.prompts, r.step, r.b.Unknown = r.b.Len(), prompts{uncopied: map[string]int{}}, nil, nil
}

// importState says how far a session that was made by `kimi migrate` or `kimi import-sessions` has come.
type importState int

const (
	notImported importState = iota
	untouched               // it has only the copied turns
	continued
)

// importedFrom returns the id that an imported session had, and whether it was kimi-cli's.
func importedFrom(state lazyjson.Object) (id string, migrated bool) {
	custom := state.Object("custom")
	return cmp.Or(custom.Clone("kimi_cli_session_id"), custom.Clone("imported_source_id")), custom.Has("kimi_cli_session_id")
}

// noteImport is told of each input. Those that an import has copied all bear the time at which the file was made.
func (r *reader) noteImport(line *parse.Record) {
	switch copied := line.Time.Equal(r.b.StartedAt); {
	case copied && r.b.OnlyMetadata():
		if id, _ := importedFrom(r.readStateEarly()); id != "" {
			r.imported = untouched
		}
	case !copied && r.imported == untouched:
		r.dropInherited()
		r.imported, r.b.StartedAt = continued, line.Time
	}
}

// The ranks of a session of kimi-cli's, and of its migrated copy, which has no times or tokens.
const (
	rankMigrated = iota + 1
	rankOriginal
)

func (r *reader) describeSession() {
	b, agent := r.b, r.place.agent
	if r.place.session == "" {
		return
	}
	state := b.SidecarJSON(filepath.Join(r.place.session, stateName)).Object()
	session := r.place.idOf("")
	b.Cwd = cmp.Or(cwdIn(state), b.Cwd, r.legacyCwd())
	for _, dir := range cmp.Or(state.Get("additionalDirs"), state.Get("additional_dirs")).Texts() {
		b.AddFolder(dir)
	}
	b.AutoApproves = b.AutoApproves || state.Get("approval").Get("yolo").IsTrue() || state.Get("approval").Get("afk").IsTrue()
	b.Unlisted = b.OnlyMetadata() && !r.forked || r.forked && agent != "" && len(r.prompts.live) == 0
	if agent == "" {
		b.Title, b.ForkedFrom = titleIn(state), state.Clone("forkedFrom")
		b.AddResume("kimi --session %s", session)
	}
	switch origin, migrated := importedFrom(state); {
	case r.legacy:
		b.Copy = parse.Copy{Of: "kimi:" + agentID(session, agent), Rank: rankOriginal}
	case r.imported == untouched && migrated && !r.forked:
		session, b.Copy = origin, parse.Copy{Of: "kimi:" + agentID(origin, agent), Rank: rankMigrated}
	case r.imported != notImported:
		b.ForkedFrom, b.Unlisted = cmp.Or(b.ForkedFrom, agentID(origin, agent)), r.imported == untouched && !r.forked
	}
	if b.ID = agentID(session, agent); agent != "" {
		b.Parent = agentID(session, state.Get("agents").Get(agent, "parentAgentId").Text())
	}
}

// titleIn leaves out the clients' default, which is the first prompt.
func titleIn(state lazyjson.Object) string {
	switch kind := state.Text("titleKind"); {
	case kind == "custom" || kind == "generated" || state.IsTrue("isCustomTitle"):
		return state.Clone("title")
	case state.IsTrue("title_generated"):
		return state.Clone("custom_title")
	}
	return ""
}
