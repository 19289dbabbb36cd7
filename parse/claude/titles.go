package claude

import (
	"slices"
	"strings"

	"turnlog/parse"
)

type titles struct {
	custom, generated string
	summaries         []summary
}

// summary is the title of whichever conversation holds the record leaf.
type summary struct{ leaf, text string }

func (r *reader) title(rec *record) {
	switch rec.kind {
	case "custom-title":
		r.titles.custom = strings.Clone(strings.TrimSpace(rec.Text("customTitle")))
	case "ai-title":
		setLatest(&r.titles.generated, strings.TrimSpace(rec.Text("aiTitle")))
	case "summary":
		text := r.b.AddMeta(rec, "summary", rec.Text("summary")).Item().Content
		if !isFailedSummary(text) {
			r.titles.summaries = append(r.titles.summaries, summary{strings.Clone(rec.Text("leafUuid")), text})
		}
	}
}

// isFailedSummary spots the errors that old clients saved in place of a title.
func isFailedSummary(text string) bool {
	return parse.HasAnyPrefix(text, "API Error:", "API Error (", "Invalid API key", "Credit balance is too low",
		"Prompt is too long", "Claude AI usage limit reached", "OAuth token revoked", "(no content)")
}

func (r *reader) ownSummary() string {
	for _, s := range slices.Backward(r.titles.summaries) {
		if r.tree.places.Has(s.leaf) {
			return s.text
		}
	}
	return ""
}
