package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// otherEvent reads an event that is not part of the conversation.
func (r *reader) otherEvent(e *event) {
	switch e.kind {
	case "session.info":
		kind, message := e.Text("infoType"), e.Text("message")
		if kind == "fork" && strings.HasPrefix(message, "Forked from") {
			r.fork(strings.Clone(message))
		} else if kind == "rewind" {
			r.setWorking(e, false) // the lines that said so may be gone
			r.b.AddUncounted(e.Item(parse.TokenCount, ""), "the rewound turns")
		}
		r.b.AddNotice(e, cmp.Or(parse.Label(kind), "info"), message)
	case "session.warning":
		r.b.AddNotice(e, "warning", e.Text("message"))
	case "session.error":
		r.b.AddError(e, "error", e.Text("message"))
		r.setWorking(e, false)
	case "abort":
		r.b.AddNotice(e, "interrupted", parse.Label(e.Text("reason")))
		r.interrupt()
	case "session.task_complete":
		r.b.AddNotice(e, "task complete", e.Text("summary"))
		r.setWorking(e, false)
	case "session.compaction_complete":
		r.compaction(e)
	case "system.notification":
		text := e.Text("content")
		r.b.AddNotice(e, "notification", strings.TrimSpace(cmp.Or(parse.TaggedToLast(text, "system_notification"), text)))
	case "subagent.started":
		r.models[e.Clone("toolCallId")] = e.Clone("model")
		r.b.AddMeta(e, "sub-agent started", cmp.Or(e.Text("agentDisplayName"), e.Text("agentName")))
	case "subagent.completed":
		r.b.AddMeta(e, "sub-agent completed", cmp.Or(e.Text("agentDisplayName"), e.Text("agentName")))
	case "subagent.failed":
		r.b.AddError(e, "sub-agent failed", e.Text("error"))
	case "session.model_change":
		r.models[e.ParentCallID] = e.Clone("newModel")
		r.b.AddMeta(e, "model", e.Text("newModel"))
	case "session.context_changed":
		if e.ParentCallID == "" {
			r.moveTo(e.Fields)
		}
		r.b.AddMeta(e, "directory", e.Text("cwd"))
	case "session.permissions_changed":
		r.b.AutoApproves = e.IsTrue("allowAllPermissions")
		r.b.AddMeta(e, "permissions changed", "")
	case "session.binary_asset":
		if image, isImage := e.image(e.Fields); isImage && e.Text("assetId") != "" {
			image.Data = strings.Clone(image.Data)
			r.assets[e.Clone("assetId")] = image
		}
	default:
		if field, known := bookkeeping[e.kind]; known {
			r.b.AddMeta(e, parse.Label(strings.TrimPrefix(e.kind, "session.")), parse.SubjectOf(e.Get(field)))
		} else {
			r.b.AddUnknown(e, e.kind, parse.SubjectOf(e.Get("message")))
		}
	}
}

// bookkeeping lists the events that need no rule, each with the field worth showing.
var bookkeeping = map[string]string{
	"hook.start":                       "hookType",
	"hook.end":                         "hookType",
	"session.compaction_start":         "trigger",
	"session.handoff":                  "summary",
	"session.mode_changed":             "newMode",
	"session.plan_changed":             "operation",
	"session.remote_steerable_changed": "",
	"session.title_changed":            "title",
	"session.truncation":               "",
	"session.usage_checkpoint":         "",
	"session.workspace_file_changed":   "path",
	"skill.invoked":                    "name",
	"subagent.configured":              "model",
	"subagent.deselected":              "",
	"subagent.selected":                "agentName",
}

// compaction adds the marker, and the request that no other record counts.
func (r *reader) compaction(e *event) {
	if e.Get("success").IsFalse() {
		r.b.AddError(e, "compaction failed", e.Text("error"))
	} else {
		r.b.AddNotice(e, "compaction", withHeadings(e.Text("summaryContent")))
	}
	used := e.Object("compactionTokensUsed")
	if used == nil && !e.Get("success").IsFalse() {
		r.b.AddUncounted(e.Item(parse.TokenCount, ""), "the compaction")
	}
	r.count(e, cmp.Or(used.Text("model"), r.models[e.ParentCallID]), readCounts(used))
}

var withHeadings = parse.Headings("Overview", "History", "Work done", "Technical details", "Important files", "Next steps", "Checkpoint title")
