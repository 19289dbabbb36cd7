package query

import (
	"context"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/search/words"
)

// Title is the type of the item that stands for a session's title in its first
// turn. It exists in searches only.
const Title parse.Type = "title"

// Note is the type of the item that stands for the person's note on a turn, in searches only.
const Note parse.Type = "note"

// Scope is a set of the kinds of text that can be searched.
type Scope uint8

const (
	InTitle Scope = 1 << iota
	InNote
	InUser
	InAssistant
	InThought
	InTool
	InNotice

	// Messages are what people and agents say to each other, and Details all the rest.
	Messages  = InTitle | InNote | InUser | InAssistant
	Details   = InThought | InTool | InNotice
	AllScopes = Messages | Details
)

var scopeNames = map[Scope]string{
	InTitle: "title", InNote: "note", InUser: "user", InAssistant: "assistant", InThought: "thought", InTool: "tool", InNotice: "notice",
}

func scopeNamed(name string) Scope {
	for scope, known := range scopeNames {
		if known == name {
			return scope
		}
	}
	return 0
}

// String names a single scope.
func (s Scope) String() string { return scopeNames[s] }

// Each yields the single scopes of a set.
func (s Scope) Each(yield func(Scope) bool) {
	for scope := InTitle; scope <= InNotice; scope <<= 1 {
		if s&scope != 0 && !yield(scope) {
			return
		}
	}
}

// Has reports whether an item is in one of the scopes.
func (s Scope) Has(item *parse.Item) bool { return s&ScopeOf(item) != 0 }

// ScopeOf returns an item's scope, or 0 if it is not searched.
func ScopeOf(item *parse.Item) Scope {
	switch item.Type {
	case Title:
		return InTitle
	case Note:
		return InNote
	case parse.User:
		return InUser
	case parse.Assistant:
		return InAssistant
	case parse.Thought:
		return InThought
	case parse.ToolCall, parse.ToolOutput:
		return InTool
	}
	if item.Notice {
		return InNotice
	}
	return 0
}

// Passage is text to search in. Setting it to one text after another reuses
// its buffers.
type Passage struct {
	Text          string
	MayBeRedacted bool

	words  words.Text
	folded bool
}

// Set makes the passage an item's text as a reader sees it. A colour code's last
// letter would otherwise stick to the next word.
func (p *Passage) Set(item *parse.Item) {
	p.Text, p.folded = parse.StripEscapes(textOf(item)), false
}

// Redacted stands where text was taken out. No match touches it, since the text
// that it stands for would not have matched in that way.
const Redacted = "\uFFFC"

// Find returns up to limit matches of a term, in order.
func (p *Passage) Find(ctx context.Context, term Term, limit int) [][2]int {
	if !p.MayBeRedacted || !strings.Contains(p.Text, Redacted) {
		return term.Find(ctx, p, limit)
	}
	found := slices.DeleteFunc(term.Find(ctx, p, MaxMarks), func(match [2]int) bool {
		return strings.Contains(p.Text[max(match[0]-len(Redacted), 0):min(match[1]+len(Redacted), len(p.Text))], Redacted)
	})
	return found[:min(limit, len(found))]
}

// Words returns the text prepared for matching.
func (p *Passage) Words() *words.Text {
	if !p.folded {
		p.words.Set(p.Text)
		p.folded = true
	}
	return &p.words
}

// textOf gives a call's arguments without their JSON, in which the word after a
// line break would start with the n of \n.
func textOf(item *parse.Item) string {
	if item.Type != parse.ToolCall && len(item.Edits) == 0 {
		return item.Content
	}
	var text strings.Builder
	add := func(piece string) {
		if piece != "" && text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(piece)
	}
	// Formats repeat an argument as the call's command or subject.
	addNew := func(piece string) {
		if !strings.Contains(text.String(), piece) {
			add(piece)
		}
	}
	if arguments := lazyjson.Embedded(item.Content); arguments != "" {
		eachValue(arguments, add)
	} else {
		add(item.Content)
	}
	addNew(item.Command)
	addNew(item.Subject)
	if item.Proposal != nil {
		addNew(item.Proposal.Text)
	}
	for _, path := range item.Paths {
		add(path)
	}
	for _, edit := range item.Edits {
		add(edit.Path)
		add(edit.Diff)
	}
	for _, step := range item.Plan {
		add(step.Text)
	}
	add(item.Name)
	return text.String()
}

func eachValue(value lazyjson.Value, visit func(string)) {
	for _, inner := range value.Members() {
		eachValue(inner, visit)
	}
	for inner := range value.Elements() {
		eachValue(inner, visit)
	}
	if value.IsNumber() {
		visit(string(value))
	} else {
		visit(value.Text())
	}
}
