package pi

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// reader holds what earlier entries of a session mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	tree       tree
	open       []parse.Ref // the calls of the latest response
	lastPrompt parse.Ref
	model      string

	hasHeader bool
	origin    string // the header's parentSession
	subAgent  bool
	slotTitle string // of Oh My Pi's first line, which it rewrites in place
	task      string // the start of what a sub-agent was asked
}

func read(src *parse.Source, b *parse.Builder) error {
	if inOhMyPi(parse.Absolute(src.Path)) {
		b.Agent = ohMyPi
	}
	return b.ReadLog(&reader{src: src, b: b, tree: tree{turnOf: parse.NewTable[int](b)}, subAgent: inSessionFolder(src.Path)})
}

func (r *reader) Record(line *parse.Record) {
	line.Time = line.Get("timestamp").Time()
	switch kind := line.Text("type"); kind {
	case "title":
		r.b.Agent, r.slotTitle = ohMyPi, line.Clone("title")
	case "session":
		r.header(line)
	default:
		r.tree.enter(line)
		if r.isInherited(line) {
			r.noteModel(line)
		} else {
			r.b.Process = 0
			r.entry(line, kind)
		}
		r.tree.leave(line)
	}
}

func (r *reader) Flush() { r.tree.markAbandoned() }

func (r reader) Finish() {
	parse.WaitAtUnanswered(r.open, waitFor)
	r.describeSession()
}

func (r *reader) entry(line *parse.Record, kind string) {
	switch kind {
	case "message":
		line.Fields = line.Object("message")
		r.message(line)
	case "custom_message":
		r.extensionMessage(line)
	case "custom":
		r.extensionState(line)
	case "compaction":
		r.b.AddNotice(line, "compaction", line.Text("summary"))
		r.countSummary(line, "the compaction")
	case "branch_summary":
		r.summariseBranch(line)
	case "usage", "model_usage":
		r.count(line, cmp.Or(line.Text("model"), r.model))
	case "session_info", "title_change":
		r.b.Title = cmp.Or(line.Clone("name"), line.Clone("title"))
		r.b.AddMeta(line, "title", r.b.Title)
	case "model_change":
		r.noteModel(line)
		r.b.AddMeta(line, "model", cmp.Or(line.Text("modelId"), line.Text("model")))
	case "session_init":
		r.b.Agent, r.subAgent = ohMyPi, true
		r.b.AddMeta(line, "sub-agent", line.Text("agent"))
	case "reset_boundary":
		r.b.AddNotice(line, "cleared", "The context was cleared.")
	default:
		if field, known := bookkeeping[kind]; known {
			r.b.AddMeta(line, parse.Label(kind), parse.SubjectOf(line.Get(field)))
		} else {
			r.b.AddUnknown(line, kind, "")
		}
	}
}

// bookkeeping lists the entries that need no rule, each with the field worth showing.
var bookkeeping = map[string]string{
	"context_edit":          "",
	"credential_pin":        "provider",
	"label":                 "label",
	"mcp_tool_selection":    "",
	"mode_change":           "mode",
	"service_tier_change":   "",
	"thinking_level_change": "thinkingLevel",
	"ttsr_injection":        "",
}

// noteModel learns the model that writes summaries. Oh My Pi puts the provider in front of its name.
func (r *reader) noteModel(line *parse.Record) {
	if line.Text("type") == "model_change" {
		_, name, _ := strings.Cut(line.Clone("model"), "/")
		r.model = cmp.Or(line.Clone("modelId"), name, r.model)
	}
}

func (r *reader) extensionState(line *parse.Record) {
	switch kind := line.Text("customType"); kind {
	case "tool_execution_start": // it repeats the call
	case "foreign_session_import":
		r.imported(line)
	case "session_exit":
		r.stop()
		r.b.Process = parse.ProcessGone
		fallthrough
	default:
		r.b.AddMeta(line, cmp.Or(parse.Label(kind), "extension"), "")
	}
}

func (r *reader) summariseBranch(line *parse.Record) {
	r.stop()
	if summary := line.Text("summary"); summary == "" {
		r.b.AddMeta(line, "branch", "")
	} else {
		r.b.AddNotice(line, "branch summary", summary)
		r.countSummary(line, "the branch's summary")
	}
}

// stop notes that nothing that was under way will go on.
func (r *reader) stop() { r.b.Working, r.open = false, nil }

// count adds the tokens of a request, and reports whether there are any. A request
// that failed, or whose provider gave no counts, has zeros.
func (r *reader) count(line *parse.Record, model string) bool {
	usage := line.Object("usage")
	if usage.Get("input").Int()+usage.Get("output").Int()+usage.Get("cacheRead").Int()+usage.Get("cacheWrite").Int() <= 0 {
		return false
	}
	item := line.Item(parse.TokenCount, "")
	item.Model, item.ResponseID = model, line.Text("responseId")
	item.Usage = &parse.Usage{
		Input: usage.Get("input").Count(), Cached: usage.Get("cacheRead").Count(), CacheWrite: usage.Get("cacheWrite").Count(), Output: usage.Get("output").Count(),
		CacheWriteHour: cmp.Or(usage.Get("cacheWrite1h"), usage.Get("cttl").Get("ephemeral1h")).Count(),
	}
	r.b.Add(item)
	return true
}

func (r *reader) countSummary(line *parse.Record, what string) {
	if !r.count(line, r.model) {
		r.b.AddUncounted(line.Item(parse.TokenCount, ""), what)
	}
}
