package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// aside reads an event that is not part of the conversation.
func (r *reader) aside(e *event) {
	switch e.kind {
	case "session.info":
		kind, message := e.Text("infoType"), e.Text("message")
		if kind == "fork" && strings.HasPrefix(message, "Forked from") {
			r.fork(strings.Clone(message))
		} else if kind == "rewind" {
			r.setWorking(e, false) // the lines that said so may be gone
			r.b.AddUncounted(e.item(parse.TokenCount, ""), "the rewound turns")
		}
		r.notice(e, cmp.Or(label(kind), "info"), message)
	case "session.warning":
		r.notice(e, "warning", e.Text("message"))
	case "session.error":
		r.notice(e, "error", e.Text("message")).Failed = true
		r.setWorking(e, false)
	case "abort":
		r.notice(e, "interrupted", label(e.Text("reason")))
		r.interrupt()
	case "session.task_complete":
		r.notice(e, "task complete", e.Text("summary"))
		r.setWorking(e, false)
	case "session.compaction_complete":
		r.compaction(e)
	case "system.notification":
		text := e.Text("content")
		r.notice(e, "notification", strings.TrimSpace(cmp.Or(parse.TaggedToLast(text, "system_notification"), text)))
	case "subagent.started":
		r.models[e.Kept("toolCallId")] = e.Kept("model")
		r.meta(e, "sub-agent started", cmp.Or(e.Text("agentDisplayName"), e.Text("agentName")))
	case "subagent.completed":
		r.meta(e, "sub-agent completed", cmp.Or(e.Text("agentDisplayName"), e.Text("agentName")))
	case "subagent.failed":
		r.notice(e, "sub-agent failed", e.Text("error")).Failed = true
	case "session.model_change":
		r.models[e.thread] = e.Kept("newModel")
		r.meta(e, "model", e.Text("newModel"))
	case "session.context_changed":
		if e.thread == "" {
			r.moveTo(e.Object)
		}
		r.meta(e, "directory", e.Text("cwd"))
	case "session.binary_asset":
		if image, isImage := e.image(e.Object); isImage && e.Text("assetId") != "" {
			r.assets[e.Kept("assetId")] = image
		}
	default:
		if field, known := bookkeeping[e.kind]; known {
			r.meta(e, label(strings.TrimPrefix(e.kind, "session.")), e.Get(field).Excerpt(maxSubjectRunes))
		} else {
			r.b.AddUnknown(e.item(parse.Meta, e.Get("message").Excerpt(maxSubjectRunes)), e.kind)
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
	"session.permissions_changed":      "",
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

var wordBreaks = strings.NewReplacer("_", " ", "-", " ", ".", " ")

// label turns one of the client's identifiers into words.
func label(identifier string) string { return parse.Excerpt(wordBreaks.Replace(identifier), 60) }

// compaction adds the marker, and the request that no other record counts.
func (r *reader) compaction(e *event) {
	if e.Get("success").IsFalse() {
		r.notice(e, "compaction failed", e.Text("error")).Failed = true
	} else {
		r.notice(e, "compaction", strings.TrimSpace(summaryHeadings.Replace(e.Text("summaryContent"))))
	}
	used := e.Object.Object("compactionTokensUsed")
	if used == nil && !e.Get("success").IsFalse() {
		r.b.AddUncounted(e.item(parse.TokenCount, ""), "the compaction")
	}
	r.count(e, cmp.Or(used.Text("model"), r.models[e.thread]), readCounts(used))
}

// summaryHeadings turns the tags of a summary's sections into words.
var summaryHeadings = func() *strings.Replacer {
	var pairs []string
	for _, heading := range []string{"Overview", "History", "Work done", "Technical details", "Important files", "Next steps", "Checkpoint title"} {
		tag := strings.ReplaceAll(strings.ToLower(heading), " ", "_")
		pairs = append(pairs, "<"+tag+">", heading+": ", "</"+tag+">", "\n")
	}
	return strings.NewReplacer(pairs...)
}()
