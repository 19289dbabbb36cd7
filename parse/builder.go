package parse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Builder collects what a format reads, and turns it into a Session. A reader
// sets the session's own fields and adds items in file order; the Builder cuts
// them into turns, numbers them, pairs calls with outputs and adds up usage.
type Builder struct {
	Session

	items      []*Item
	calls      map[string]*Item
	withdrawn  map[*Item]bool
	trailing   map[*Item]bool // token counts that go at the end of their turn
	lostCounts []int          // broken lines that held token counts, or may have
	memory     int64          // what the items may take, all the way to the index
	waits      []wait
	unlisted   int // broken lines beyond MaxErrors
}

type wait struct {
	Pending
	at *Item
}

// Add appends an item, and returns it so that later records can amend it. The
// item's strings are copied, so that it does not keep its whole line alive.
func (b *Builder) Add(item Item) *Item {
	b.makeRoom(&item)
	it := &item
	it.detach()
	b.items = append(b.items, it)
	if it.Type == ToolCall && it.CallID != "" {
		if b.calls == nil {
			b.calls = map[string]*Item{}
		}
		b.calls[it.CallID] = it
	}
	if it.Type == ToolOutput {
		b.pair(it)
	}
	return it
}

// pair shares the facts that belong to both a call and its output.
func (b *Builder) pair(output *Item) {
	call := b.calls[output.CallID]
	if call == nil {
		return
	}
	output.Name = cmp.Or(output.Name, call.Name)
	output.ParentCallID = cmp.Or(output.ParentCallID, call.ParentCallID)
	call.Failed = call.Failed || output.Failed
	call.ExitCode = cmp.Or(call.ExitCode, output.ExitCode)
}

func (it *Item) detach() {
	for _, text := range []*string{
		&it.Content, &it.Name, &it.CallID, &it.ParentCallID, &it.Model, &it.Command, &it.Subject, &it.Child, &it.ResponseID, &it.Tier,
	} {
		*text = strings.Clone(*text)
	}
	for i := range it.Images {
		it.Images[i].MediaType = strings.Clone(it.Images[i].MediaType)
	}
}

// Call returns the latest call with this id, or nil.
func (b *Builder) Call(id string) *Item { return b.calls[id] }

// Items returns the items added so far.
func (b *Builder) Items() []*Item { return b.items }

// Drop takes back an item that a later record shows to be a copy.
func (b *Builder) Drop(it *Item) { it.Type = "" }

// Withdraw marks the turn that holds the item as rewound or rolled back.
func (b *Builder) Withdraw(it *Item) {
	if b.withdrawn == nil {
		b.withdrawn = map[*Item]bool{}
	}
	b.withdrawn[it] = true
}

// Wait records that the session ends with this call or question unanswered.
// The call's id, tool, command and time, and the session's directory, fill in
// what p leaves empty.
func (b *Builder) Wait(at *Item, p Pending) { b.waits = append(b.waits, wait{p, at}) }

// Broken reports a line that could not be read.
func (b *Builder) Broken(line int, message string) {
	if len(b.Errors) >= MaxErrors {
		b.unlisted++
		return
	}
	b.Errors = append(b.Errors, Error{Line: line, Message: message})
}

// AddUnknown keeps a record that the reader has no rule for, as a meta item.
func (b *Builder) AddUnknown(item Item, recordType string) *Item {
	item.Type, item.Name = Meta, cmp.Or(Excerpt(recordType, 60), "record")
	it := b.Add(item)
	if b.Unknown == nil {
		b.Unknown = map[string]int{}
	}
	b.Unknown[it.Name]++
	return it
}

// Finish returns the session. The Builder must not be used afterwards.
func (b *Builder) Finish() *Session {
	s := b.Session
	s.Turns = []Turn{}
	b.items = slices.DeleteFunc(b.items, func(it *Item) bool { return it.Type == "" })
	b.finishUsage()
	items := make([]Item, len(b.items))
	turnOf := map[*Item]int{}
	for _, w := range b.waits {
		turnOf[w.at] = 0
	}

	start, prompts := 0, 0
	for i, it := range b.items {
		if it.StartsTurn() {
			prompts++
		}
		if it.StartsTurn() || i == 0 {
			start = i
			s.Turns = append(s.Turns, Turn{ID: prompts})
		}
		it.Seq = i - start + 1
		b.settle(it)
		items[i] = *it
		if _, waits := turnOf[it]; waits {
			turnOf[it] = prompts
		}

		turn := &s.Turns[len(s.Turns)-1]
		turn.Items = items[start : i+1 : i+1]
		turn.Withdrawn = turn.Withdrawn || b.withdrawn[it] && turn.ID > 0
		turn.StartedAt = cmp.Or(turn.StartedAt, it.Timestamp)
		if it.Child == "" {
			s.Usage = s.Usage.Plus(it.Usage)
		}
		s.StartedAt = cmp.Or(s.StartedAt, it.Timestamp)
		if it.Timestamp.After(s.UpdatedAt) {
			s.UpdatedAt = it.Timestamp
		}
	}
	if !s.Usage.HasCounts() {
		s.Usage = nil
	}
	if s.StartedAt.After(s.UpdatedAt) {
		s.UpdatedAt = s.StartedAt
	}

	for _, w := range b.waits {
		p := w.Pending
		p.CallID, p.Tool = cmp.Or(p.CallID, w.at.CallID), cmp.Or(p.Tool, w.at.Name)
		p.Command, p.Cwd = cmp.Or(p.Command, w.at.Command), cmp.Or(p.Cwd, s.Cwd)
		p.Since, p.Turn, p.Seq = cmp.Or(p.Since, w.at.Timestamp), turnOf[w.at], w.at.Seq
		s.Pending = append(s.Pending, p)
	}
	slices.SortStableFunc(s.Errors, func(a, b Error) int { return cmp.Compare(a.Line, b.Line) })
	if b.unlisted > 0 {
		s.Errors = append(s.Errors, Error{Message: fmt.Sprintf("%d more lines are broken", b.unlisted)})
	}
	if s.Title = Excerpt(s.Title, maxTitleRunes); s.Title == "" {
		s.Title, s.Untitled = firstPrompt(s.Turns), true
	}
	return &s
}

// settle makes an item agree with what later records said about its call.
func (b *Builder) settle(it *Item) {
	if call := b.calls[it.CallID]; it.Type == ToolOutput && call != nil && call.Failed {
		it.Failed = true
	}
	for i := range it.Edits {
		if it.Failed {
			it.Edits[i].Status = cmp.Or(it.Edits[i].Status, EditFailed)
		}
	}
}

const (
	maxTitleRunes    = 200
	promptTitleRunes = 100
)

// firstPrompt prefers what the person typed to a command or a button.
func firstPrompt(turns []Turn) string {
	fallback := ""
	for _, turn := range turns {
		prompt := &turn.Items[0]
		if !prompt.StartsTurn() {
			continue
		}
		text := Excerpt(prompt.Content, promptTitleRunes)
		if text != "" && (prompt.Origin == "" || prompt.Origin == FromAgent) {
			return text
		}
		fallback = cmp.Or(fallback, text)
	}
	return fallback
}
