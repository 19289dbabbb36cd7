package codex

import (
	"cmp"
	"fmt"
	"strings"

	"turnlog/parse"
)

func (r *reader) startReview(rec *record) {
	r.reviewing, r.prompts.ofReview = true, parse.Ref{}
	r.review = r.b.AddNotice(rec, "Review started", cmp.Or(rec.body.Text("user_facing_hint"), rec.body.Text("prompt")))
}

func (r *reader) endReview(rec *record) {
	r.reviewing, r.b.Working = false, r.inTask
	result := rec.body.Object("review_output")
	paragraphs := []string{result.Text("overall_explanation")}
	for _, finding := range result.Get("findings").Objects() {
		title, place := finding.Text("title"), finding.Object("code_location")
		if path := place.Text("absolute_file_path"); path != "" {
			title += fmt.Sprintf(" (%s:%d)", path, place.Object("line_range").Get("start").Int())
		}
		paragraphs = append(paragraphs, title+"\n"+finding.Text("body"))
	}
	text := strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
	r.review = r.b.AddNotice(rec, "Review finished", cmp.Or(text, "The review ended without a result."))
}

// reviewRepeated hides a review's notice once a prompt or reply says the same.
func (r *reader) reviewRepeated() {
	if r.review.Exists() {
		r.review.Item().Notice, r.review = false, parse.Ref{}
	}
}
