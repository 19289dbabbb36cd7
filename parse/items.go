package parse

import "strings"

// AddMeta adds a meta item with this label, which is shown only on request.
func (b *Builder) AddMeta(item Item, label string) *Item {
	item.Type, item.Name = Meta, label
	return b.Add(item)
}

// AddNotice adds a meta item without which the conversation makes no sense.
func (b *Builder) AddNotice(item Item, label string) *Item {
	item.Notice = true
	return b.AddMeta(item, label)
}

// NewStep returns an entry of a plan, with its own copy of the text.
func NewStep(text, status string) Step {
	return Step{Text: strings.Clone(text), Status: StepStatusOf(status)}
}

// StepStatusOf reads an agent's word for how far a step has come. Any that it
// does not know is StepPending.
func StepStatusOf(status string) StepStatus {
	switch status {
	case "in_progress", "in-progress":
		return StepInProgress
	case "completed":
		return StepCompleted
	}
	return StepPending
}

// MarkEdits gives all the edits one status.
func MarkEdits(edits []Edit, status EditStatus) {
	for i := range edits {
		edits[i].Status = status
	}
}
