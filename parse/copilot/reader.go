package copilot

import (
	"cmp"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier events of a session mean for later ones.
type reader struct {
	b *parse.Builder

	cwd         string // where the agent is now
	calls       map[string]*call
	commands    map[string]*parse.Item // ! commands that await their output
	permissions []permission
	requested   map[string]int // places in permissions, by request id
	usage       ledger

	seen     map[string]bool        // event ids
	agents   map[string]string      // the call that started each sub-agent, by agent id
	models   map[string]string      // the current model of each thread
	thoughts map[string]string      // the latest of each thread's current request
	assets   map[string]parse.Image // pictures that later events refer to

	inherited int  // how many items a fork has copied
	inRequest bool // between the start and the end of a request of the main agent
	lastWord  bool // the main agent's latest message calls no tool
	closed    bool // the latest event is a shutdown
}

// event is one line of a transcript.
type event struct {
	lazyjson.Object // its data
	source          parse.Record
	id, kind, agent string
	time            time.Time
	thread          string // the call inside which it happened; empty for the main agent
	raw             string // its JSON, if it is only a part of source
}

func read(src *parse.Source, b *parse.Builder) error {
	r := &reader{
		b: b, calls: map[string]*call{}, commands: map[string]*parse.Item{}, requested: map[string]int{},
		seen: map[string]bool{}, agents: map[string]string{}, models: map[string]string{},
		thoughts: map[string]string{}, assets: map[string]parse.Image{}, usage: ledger{requests: map[string]request{}},
	}
	head, err := src.Start(8 << 10)
	if err != nil {
		return err
	}
	workspace := readWorkspace(src, b)
	r.cwd = workspace.Cwd
	legacy := isLegacy(head)
	if legacy {
		err = r.readLegacy(src)
	} else {
		err = src.Records(b, r.record)
	}
	if err != nil {
		return err
	}
	r.finishPermissions()
	r.finishSession(src, workspace, legacy)
	return nil
}

func (r *reader) record(source parse.Record) bool {
	line := lazyjson.Value(source.Raw).Object()
	e := &event{source: source, id: line.Kept("id"), kind: line.Text("type"), agent: line.Text("agentId")}
	// The system prompt and the traces of requests repeat what is elsewhere.
	if e.kind == "system.message" || strings.HasPrefix(e.kind, "model.") || r.seen[e.id] {
		return true
	}
	r.seen[e.id] = e.id != ""
	e.Object, e.time = line.Object("data"), line.Get("timestamp").Time()
	if e.kind == "subagent.started" && e.agent != "" {
		r.agents[strings.Clone(e.agent)] = e.Kept("toolCallId")
	}
	// If the start of a sub-agent is lost, its id still keeps its words apart.
	e.thread = strings.Clone(cmp.Or(e.Text("parentToolCallId"), r.agents[e.agent], e.agent))
	if e.time.After(r.b.UpdatedAt) {
		r.b.UpdatedAt = e.time
	}
	r.closed = e.kind == "session.shutdown"
	r.event(e)
	return true
}

func (r *reader) event(e *event) {
	switch e.kind {
	case "user.message":
		r.prompt(e)
	case "assistant.message":
		r.reply(e)
	case "assistant.reasoning":
		r.think(e, e.Text("content"))
	case "assistant.turn_start", "assistant.turn_end":
		r.request(e)
	case "tool.execution_start":
		r.startCall(e)
	case "tool.execution_complete":
		r.completeCall(e)
	case "tool.user_requested":
		r.command(e)
	case "permission.requested":
		r.askPermission(e)
	case "permission.completed":
		r.settlePermission(e)
	case "session.start", "session.resume":
		r.startRun(e)
	case "session.shutdown":
		r.meta(e, "shutdown", e.Text("errorReason"))
		r.countShutdown(e)
		r.interrupt()
	case "session.usage_record":
		r.countRequest(e)
	case "session.import_legacy":
		r.legacySession(e, e.Get("legacySession"))
	default:
		r.aside(e)
	}
}

// item returns an item that comes from the event.
func (e *event) item(kind parse.Type, content string) parse.Item {
	item := e.source.Item(kind, content)
	item.Timestamp, item.ParentCallID, item.Raw = e.time, e.thread, e.raw
	return item
}

func (r *reader) meta(e *event, name, content string) *parse.Item {
	return r.b.AddMeta(e.item(parse.Meta, content), name)
}

func (r *reader) notice(e *event, name, content string) *parse.Item {
	return r.b.AddNotice(e.item(parse.Meta, content), name)
}

// setWorking notes whether the session's own agent has more to do after this event.
func (r *reader) setWorking(e *event, working bool) {
	if e.thread == "" {
		r.b.Working = working
	}
}

// interrupt notes that nothing that was under way will go on.
func (r *reader) interrupt() {
	r.b.Working, r.inRequest = false, false
	r.permissions, r.requested = nil, map[string]int{}
}
