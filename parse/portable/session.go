package portable

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"turnlog/parse"
)

// reader walks the document, and reports each value that it cannot use.
type reader struct {
	b    *parse.Builder
	text string

	counted, lines int // the line breaks before an offset, to count on from there
	places         map[place]parse.Ref
}

func read(src *parse.Source, b *parse.Builder) error {
	document, err := b.ReadDocument()
	if err != nil {
		return err
	}
	r := &reader{b: b, text: string(document.Raw), lines: document.Line - 1, places: map[place]parse.Ref{}}
	root := node{Value: document.Raw}

	var pending node
	var total *parse.Usage
	for field := range root.children {
		switch field.Key {
		case "turns":
			r.each(field, r.turn)
		case "pending":
			pending = field
		case "usage":
			if r.decode(field, "usage", &total) && r.check(field, "usage", checkUsage(total)) {
				b.Usage = total
			}
		default:
			r.sessionField(field)
		}
	}
	r.each(pending, r.pending)

	b.ID = cmp.Or(b.ID, strings.TrimSuffix(parse.Stem(src.Path), "."+name))
	if b.Untitled && len(r.places) > 0 {
		b.Title = "" // it is made from the first prompt again
	}
	for ref := range b.Since(0) {
		if ref.Item().Usage != nil {
			b.Usage = nil // the total is made from the items again
		}
	}
	return nil
}

var isAgentName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,31}$`).MatchString

// sessionField names each field that is taken. "resume" and "alias" are not.
func (r *reader) sessionField(field node) {
	b := r.b
	targets := map[string]any{
		"id": &b.ID, "title": &b.Title, "cwd": &b.Cwd, "branch": &b.Branch, "parent": &b.Parent, "forkedFrom": &b.ForkedFrom,
		"continues": &b.Continues, "folders": &b.Folders, "movedTo": &b.MovedTo, "repository": &b.Repository, "scripted": &b.Scripted, "autoApproves": &b.AutoApproves,
		"startedAt": (*lenientTime)(&b.StartedAt), "updatedAt": (*lenientTime)(&b.UpdatedAt),
		"working": &b.Working, "unlisted": &b.Unlisted, "untitled": &b.Untitled,
	}
	switch field.Key {
	case "agent":
		if agent := strings.ToLower(field.Value.Text()); isAgentName(agent) {
			b.Agent = strings.Clone(agent)
		} else if !field.Value.IsNull() {
			r.check(field, "agent", errors.New("it must be up to 32 letters, digits, dots, dashes or underscores"))
		}
	case "errors": // those of the original transcript, with its line numbers
		r.each(field, func(entry node) {
			var problem parse.Error
			if r.decode(entry, "error", &problem) {
				b.Broken(problem.Line, problem.Message)
			}
		})
	case "unknownRecords":
		var counts map[string]int
		if r.decode(field, field.Key, &counts) {
			for kind, count := range counts {
				b.CountUnknown(parse.Excerpt(kind, 60), max(0, count))
			}
		}
	default:
		if target := targets[field.Key]; target != nil {
			r.decode(field, field.Key, target)
		}
	}
}
