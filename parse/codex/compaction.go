package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// pairedNotice is a notice that still awaits the second of its two records.
type pairedNotice struct {
	item parse.Ref
	kind string // of the first
}

// summaryPreamble opens the paragraph that introduces a summary to the model.
const summaryPreamble = "Another language model started to solve this problem"

func (r *reader) addCompaction(rec *record) {
	summary := rec.body.Text("message")
	r.eventless.forgetSummary(summary)
	if strings.HasPrefix(summary, summaryPreamble) {
		_, summary, _ = strings.Cut(summary, "\n")
	}
	summary = strings.TrimSpace(summary)

	first := r.compaction
	r.compaction = pairedNotice{}
	if first.item.Exists() && first.kind != rec.kind {
		if summary == "" {
			return
		}
		first.item.Drop()
	} else if rec.kind == "compacted" && summary == "" && !r.task.hasUsageRecords {
		// The server wrote the summary, and no token_count event follows from that.
		r.task.counted = append(r.task.counted, r.withSearches(r.b.AddUncounted(rec.Item(parse.TokenCount, ""), "the compaction")))
	}
	item := r.b.AddNotice(rec, "Context compacted", cmp.Or(summary, "Earlier turns were replaced by a summary."))
	if !first.item.Exists() || first.kind == rec.kind {
		r.compaction = pairedNotice{item, strings.Clone(rec.kind)}
	}
}
