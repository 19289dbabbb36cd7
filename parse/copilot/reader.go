package copilot

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
)

// reader holds what earlier events of a session mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	cwd         string               // where the agent is now
	commands    map[string]parse.Ref // ! commands that await their output
	permissions []*permission        // that may still be open
	requested   map[string]*permission
	usage       runUsage

	seen     *parse.Table[bool]     // event ids
	agents   map[string]string      // the call that started each sub-agent, by agent id
	models   map[string]string      // the current model of each thread
	thoughts map[string]string      // the latest of each thread's current request
	assets   map[string]parse.Image // pictures that later events refer to

	inherited      int    // how many items a fork has copied
	firstPrompt    string // the start of the first that was typed after those
	askedWorkspace bool
	legacy         bool // the file is one object
	inRequest      bool // between the start and the end of a request of the main agent
	finalReply     bool // the main agent's latest message calls no tool
	closed         bool // the latest event is a shutdown
}

// event is one line of a transcript. Its Fields are those of the line's "data". Its
// ParentCallID names its thread: the call of a sub-agent, or none for the main agent.
type event struct {
	*parse.Record
	id, kind string
}

func read(src *parse.Source, b *parse.Builder) error {
	head, err := src.Start(8 << 10)
	if err != nil {
		return err
	}
	r := &reader{
		src: src, b: b, legacy: isLegacy(head), commands: map[string]parse.Ref{}, requested: map[string]*permission{},
		seen: parse.NewTable[bool](b), agents: map[string]string{}, models: map[string]string{},
		thoughts: map[string]string{}, assets: map[string]parse.Image{}, usage: runUsage{requests: map[string]request{}},
	}
	if !r.legacy {
		return b.ReadLog(r)
	}
	document, err := b.ReadDocument()
	b.ID = document.Clone("sessionId")
	r.legacySession(parse.NewRecord(document.Raw))
	r.Finish()
	return err
}

func (r *reader) Record(line *parse.Record) {
	e, agent := &event{line, line.Text("id"), line.Text("type")}, line.Text("agentId")
	// The system prompt and the traces of requests repeat what is elsewhere.
	if e.kind == "system.message" || strings.HasPrefix(e.kind, "model.") || r.seen.Has(e.id) {
		return
	}
	r.seen.Put(e.id, true)
	e.Time, e.Fields = line.Get("timestamp").Time(), line.Object("data")
	if e.kind == "subagent.started" && agent != "" {
		r.agents[strings.Clone(agent)] = e.Clone("toolCallId")
	}
	// If the start of a sub-agent is lost, its id still keeps its words apart.
	e.ParentCallID = strings.Clone(cmp.Or(e.Text("parentToolCallId"), r.agents[agent], agent))
	r.b.ActiveAt(e.Time)
	r.closed = e.kind == "session.shutdown"
	r.event(e)
}

func (r *reader) Flush() { r.permissions = slices.DeleteFunc(r.permissions, (*permission).isOver) }

func (r reader) Finish() {
	r.addWaits()
	r.describeSession()
}

func (r *reader) event(e *event) {
	switch e.kind {
	case "user.message":
		r.prompt(e)
	case "assistant.message":
		r.reply(e)
	case "assistant.reasoning":
		r.addThought(e, e.Text("content"))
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
		r.b.AddMeta(e, "shutdown", e.Text("errorReason"))
		r.countShutdown(e)
		r.interrupt()
	case "session.usage_record":
		r.countRequest(e)
	case "session.import_legacy":
		r.legacySession(e.Part(e.Get("legacySession")))
	default:
		r.otherEvent(e)
	}
}

// setWorking notes whether the session's own agent has more to do after this event.
func (r *reader) setWorking(e *event, working bool) {
	if e.ParentCallID == "" {
		r.b.Working = working
	}
}

// interrupt notes that nothing that was under way will go on.
func (r *reader) interrupt() {
	r.b.Working, r.inRequest = false, false
	r.permissions = nil
	clear(r.requested)
}
