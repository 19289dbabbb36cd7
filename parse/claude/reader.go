package claude

import (
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier records of a transcript mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	origins     origins
	titles      titles
	tree        tree
	queue       queue
	calls       calls
	tasks       taskList
	subagents   subagents
	responses   responses
	clearedPlan clearedPlan
	forkPoint   parse.Ref // until a copied record shows that it came too early
	// onSharedLines has the items of each record that shares its line, by uuid.
	onSharedLines *parse.Table[[]parse.Ref]

	states      map[string]lazyjson.Value // the latest bookkeeping record of each type
	pulls       map[string]bool           // the addresses of the pull requests that are linked
	prompt      parse.Ref                 // the one that started the current turn
	idleContext parse.Ref                 // context that came while the agent was idle, and is shown if the model answers it
	inCommand   bool                      // the latest work is a command's, and ends with its output
	scheduled   bool                      // a scheduled task has fired, and its prompt is still to come
	hasActivity bool                      // there is more than commands that open and close a session
	compacted   bool                      // a compaction awaits its summary
}

// record is one line of a transcript.
type record struct {
	*parse.Record
	kind  string
	place place
}

func read(src *parse.Source, b *parse.Builder) error {
	b.ID = parse.Stem(src.Path)
	return b.ReadLog(&reader{
		src:       src,
		b:         b,
		origins:   origins{namedByID: parse.IsUUID(b.ID)},
		tree:      tree{places: parse.NewTable[place](b), missing: map[string]place{}},
		calls:     calls{b: b, byID: parse.NewTable[*call](b), rounds: map[string]int{}, started: parse.NewTable[bool](b)},
		subagents: subagents{ownFile: strings.HasPrefix(b.ID, agentPrefix) && folderAboveSubagents(src.Path) != ""},
		responses: responses{latest: parse.NewTable[*response](b), inputs: map[speaker]int{}, lastOf: map[speaker]*response{}},
		pulls:     map[string]bool{},
		states:    map[string]lazyjson.Value{},

		onSharedLines: parse.NewTable[[]parse.Ref](b),
	})
}

func (r *reader) Flush() {
	r.tree.markRewound()
	r.calls.open = slices.DeleteFunc(r.calls.open, func(c *call) bool { return !r.calls.isOpen(c) })
}

func (r reader) Finish() {
	r.deliverQueued()
	r.abandonQueue()
	r.addWaits()
	r.describeSession()
}

func (r *reader) Record(line *parse.Record) {
	// A record of any type, even an unknown one, may be another's parent.
	uuid := line.Text("uuid")
	if r.tree.places.Has(uuid) {
		r.pointToRepeat(uuid, line)
		return // written again, as part of a replayed history
	}
	start := r.b.Len()
	rec := &record{Record: line, kind: line.Text("type"), place: r.tree.locate(line.Get("parentUuid"))}
	if uuid != "" || rec.Has("message") && !redundantTypes[rec.kind] {
		r.placeSidechain(rec)
		r.noteOrigins(rec)
	}
	rec.Time, rec.ParentCallID = rec.Get("timestamp").Time(), rec.place.thread

	switch rec.kind {
	case "user":
		r.responses.inputs[speaker{thread: rec.place.thread}]++
		r.user(rec)
	case "assistant":
		r.assistant(rec)
	case "system":
		r.system(rec)
	case "attachment":
		r.attachment(rec)
	case "progress":
		r.progress(rec)
	case "call-started":
		r.calls.markStarted(rec.Text("toolUseId"))
	case "queue-operation":
		r.queueOperation(rec)
	case "custom-title", "ai-title", "summary":
		r.title(rec)
	default:
		r.bookkeeping(rec)
	}
	r.tree.places.Put(uuid, rec.place)
	if line.SharesLine {
		r.onSharedLines.Put(uuid, slices.Collect(r.b.Since(start)))
	}
}

// pointToRepeat gives the items of a record that shared its line the place of its repeat.
// The client writes that because it cannot read such a line, and nor can most other tools.
func (r *reader) pointToRepeat(uuid string, repeat *parse.Record) {
	if refs := r.onSharedLines.Get(uuid); len(refs) > 0 && !repeat.SharesLine {
		for _, ref := range refs {
			item := ref.Item()
			item.Line, item.Record = repeat.Line, repeat.Span()
		}
		r.onSharedLines.Put(uuid, nil)
	}
}

func (r *reader) unknown(rec *record, kind string) { r.b.AddUnknown(rec, kind, rec.Text("content")) }

// setWorking notes whether the session's own agent has more to do after this record.
func (r *reader) setWorking(rec *record, working bool) {
	if rec.place.thread == "" {
		r.b.Working, r.inCommand, r.idleContext = working, false, parse.Ref{}
	}
}

// stop notes that the agent's turn is over, whatever it was in the middle of.
func (r *reader) stop(rec *record) {
	r.calls.supersede(rec.place.thread)
	r.setWorking(rec, false)
}
