package parse

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Builder collects what a format reads, and turns it into a Session. A reader
// sets the session's own fields and adds items in file order. The Builder cuts
// them into turns, numbers them, pairs calls with outputs and adds up usage.
type Builder struct {
	progress
	src *Source

	cells      []cell // the items that have not been released
	freeItems  []Item // lent by Buffers
	calls      *Table[Ref]
	callIDs    map[string]int    // how often UniqueCallID has met each repeated id
	shownFiles map[string]bool   // by SavedOutput
	running    map[string]string // commands in the background, by their handles

	// The rest is used only for a Tail.
	tail     *Tail
	released released
	shown    shown
	tables   []interface{ forget(before int) }
	undo     []func() // not nil while Reader.Finish runs
	finishAt int      // how many items there were before it
}

// progress is the part of a Builder that is put back after Reader.Finish by copying it.
type progress struct {
	Session
	branch          string // of the items being added
	waits           []wait
	lostCounts      []int // broken lines that held token counts, or may have
	unlisted        int   // broken lines beyond MaxErrors
	hasConversation bool  // some item is not metadata
	memory          int64 // what the items may take, all the way to the index
}

type wait struct {
	Pending
	at Ref
}

func newBuilder(src *Source) *Builder {
	b := &Builder{src: src, callIDs: map[string]int{}, shownFiles: map[string]bool{}, running: map[string]string{}}
	b.calls = NewTable[Ref](b)
	return b
}

// Add appends an item. Strings that may point into its line are copied, so that it does not keep all of that in memory.
func (b *Builder) Add(given Item) Ref {
	item := b.newItem()
	*item = given
	b.countMemory(item)
	item.cloneStrings(b.tail != nil)
	item.Branch = b.branch
	added, c := Ref{b, b.Len()}, cell{item: item, call: noCall, changed: true}
	if item.Type == ToolOutput {
		if call := b.Call(item.CallID); call.Exists() {
			c.call = call.index
			pair(call, item)
			b.noteHandle(call.Item(), item.Content)
		}
	}
	b.cells, b.hasConversation = append(b.cells, c), b.hasConversation || item.Type != Meta
	if item.Type == ToolCall {
		b.calls.put(item.CallID, added)
		item.Polls = cmp.Or(item.Polls, b.polledCommand(item))
	}
	return added
}

// pair shares the facts that belong to both a call and its output.
func pair(ref Ref, output *Item) {
	ref.MarkAnswered()
	call := ref.Item()
	output.Name = cmp.Or(output.Name, call.Name)
	output.ParentCallID = cmp.Or(output.ParentCallID, call.ParentCallID)
	call.Failed = call.Failed || output.Failed
	call.ExitCode = cmp.Or(call.ExitCode, output.ExitCode)
}

func (it *Item) cloneStrings(keptForLong bool) {
	for _, text := range [...]*string{
		&it.Content, &it.Name, &it.CallID, &it.ParentCallID, &it.Model, &it.Command, &it.Subject, &it.Child, &it.ResponseID, &it.Tier,
	} {
		// Text with a line break is no part of a line, and so was copied when it was unescaped.
		if *text != "" && (keptForLong || !strings.Contains(*text, "\n")) {
			*text = strings.Clone(*text)
		}
	}
}

// AddCall adds a call that awaits its result. Its edits count as waiting until
// an output with its CallID is added, or it is marked as answered.
func (b *Builder) AddCall(item Item) Ref {
	item.Type = ToolCall
	call := b.Add(item)
	call.cell().unanswered = true
	return call
}

// AddProse adds a reply or thought, unless it is blank and has nothing attached.
func (b *Builder) AddProse(item Item, model string) {
	if strings.TrimSpace(item.Content) != "" || len(item.Images)+len(item.Paths) > 0 {
		item.Model = model
		b.Add(item)
	}
}

// Call returns the latest call with this id, if there is one.
func (b *Builder) Call(id string) Ref { return b.calls.Get(id) }

// UniqueCallID returns id, with a suffix if a call has it already. Some providers number the calls of every response alike.
func (b *Builder) UniqueCallID(id string) string {
	for id = cmp.Or(id, "call"); b.calls.Has(id); {
		uses := max(1, b.callIDs[id]) + 1
		Set(b, b.callIDs, strings.Clone(id), uses)
		id += "~" + strconv.Itoa(uses)
	}
	return id
}

// Len returns how many items have been added.
func (b *Builder) Len() int { return b.released.items + len(b.cells) }

// Last returns the item that was added last, if there is one.
func (b *Builder) Last() Ref {
	if b.Len() == 0 {
		return Ref{}
	}
	return Ref{b, b.Len() - 1}
}

// Since yields the items that were added after Len returned start.
func (b *Builder) Since(start int) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for i := start; i < b.Len() && yield(Ref{b, i}); i++ {
		}
	}
}

// DropSince takes back the items that Since yields, once they turn out to be copies of another session's.
func (b *Builder) DropSince(start int) {
	for item := range b.Since(start) {
		item.Drop()
	}
}

// OnlyMetadata reports whether the transcript has had nothing but metadata of known types so far.
func (b *Builder) OnlyMetadata() bool {
	return !b.hasConversation && len(b.Errors) == 0 && len(b.Unknown) == 0
}

// ActiveAt notes activity that no item's Timestamp shows.
func (b *Builder) ActiveAt(t time.Time) {
	if t.After(b.UpdatedAt) {
		b.UpdatedAt = t
	}
}

// isSafeID keeps an id from passing for an option, or for more than one word.
var isSafeID = regexp.MustCompile(`^\w[\w.-]*$`).MatchString

// AddResume adds a command that continues the session, if id is safe in one. The
// command is split at spaces, and has %s for the id.
func (b *Builder) AddResume(command, id string) {
	if isSafeID(id) {
		b.Resume.Commands = append(slices.Clip(b.Resume.Commands), strings.Fields(strings.Replace(command, "%s", id, 1)))
	}
}

// Broken reports a line that could not be read.
func (b *Builder) Broken(line int, message string) {
	if len(b.Errors) >= MaxErrors {
		b.unlisted++
		return
	}
	b.Errors = append(b.Errors, Error{Line: line, Message: message})
}
