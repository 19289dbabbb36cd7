package parse

import (
	"cmp"
	"strings"
)

const (
	feedbackLabel = "feedback"
	// ForkLabel names the notice at which a fork leaves its origin.
	ForkLabel = "fork"
)

// AddMeta adds a meta item with this label, which is shown only on request.
func (b *Builder) AddMeta(from ItemSource, label, text string) Ref {
	item := from.Item(Meta, text)
	item.Name = label
	return b.Add(item)
}

// AddNotice adds a meta item without which the conversation makes no sense.
func (b *Builder) AddNotice(from ItemSource, label, text string) Ref {
	notice := b.AddMeta(from, label, text)
	notice.Item().Notice = true
	return notice
}

// AddError adds the notice of a failure.
func (b *Builder) AddError(from ItemSource, label, text string) Ref {
	notice := b.AddNotice(from, label, text)
	notice.Item().Failed = true
	return notice
}

// AddFeedback adds the words with which the person refused a call, if there are
// any. They belong to the conversation even when tools are hidden.
func (b *Builder) AddFeedback(from ItemSource, words string) {
	if strings.TrimSpace(words) != "" {
		b.AddNotice(from, feedbackLabel, words)
	}
}

// IsFeedback reports whether the item is a notice of AddFeedback.
func (it *Item) IsFeedback() bool { return it.Notice && it.Name == feedbackLabel }

// IsForkPoint reports whether the item is the notice at which a fork leaves its origin.
func (it *Item) IsForkPoint() bool { return it.Notice && it.Name == ForkLabel }

// AddForkPoint marks where a fork leaves its origin. Call it between the copied items and the fork's own.
func (b *Builder) AddForkPoint(from ItemSource) Ref {
	for copied := range b.Since(0) {
		copied.Item().Copied = true
	}
	return b.AddNotice(from, ForkLabel, "The fork starts here. Anything above is a copy from the session that it was forked from.")
}

// AddUnknown keeps a record that the reader has no rule for, as a meta item, and counts its type.
func (b *Builder) AddUnknown(from ItemSource, recordType, text string) Ref {
	label := cmp.Or(Excerpt(recordType, maxLabelRunes), "record")
	b.CountUnknown(label, 1)
	return b.AddMeta(from, label, text)
}

// CountUnknown adds to Session.Unknown.
func (b *Builder) CountUnknown(recordType string, count int) {
	if b.Unknown == nil {
		b.Unknown = map[string]int{}
	}
	b.Unknown[recordType] += count
}

// IsCompaction reports whether the item is the notice that the conversation was replaced by a summary. A reader labels it "compaction".
func (it *Item) IsCompaction() bool {
	return it.Type == Meta && it.Notice && !it.Failed && it.ParentCallID == "" && strings.Contains(strings.ToLower(it.Name), "compact")
}
