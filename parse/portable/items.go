package portable

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"turnlog/parse"
)

// place is where the file says that an item is. Items are numbered anew.
type place struct{ turn, seq int }

func (r *reader) turn(turn node) {
	if !turn.Value.IsObject() || turn.Value.Get("items") == "" {
		r.check(turn, "turn", errors.New(`it must be an object with "items"`))
		return
	}
	var (
		id        int
		startedAt time.Time
		withdrawn bool
		items     node
	)
	for field := range turn.children {
		switch field.Key {
		case "id":
			id = int(field.Value.Int())
		case "startedAt":
			r.decode(field, field.Key, (*lenientTime)(&startedAt))
		case "withdrawn":
			r.decode(field, field.Key, &withdrawn)
		case "items":
			items = field
		}
	}

	var added []*parse.Item
	r.each(items, func(n node) {
		if ref := r.item(n); ref.Exists() {
			added = append(added, ref.Item())
			r.places[place{id, cmp.Or(ref.Item().Seq, len(added))}] = ref
			ref.SetWithdrawn(withdrawn)
		}
	})
	// The model dates a turn by its items, where a converter may date only turns.
	if len(added) > 0 && !slices.ContainsFunc(added, func(it *parse.Item) bool { return it.Timestamp.Equal(startedAt) }) {
		added[0].Timestamp = cmp.Or(added[0].Timestamp, startedAt)
	}
}

// exportedItem overrides the fields of an item that are not taken as they come.
type exportedItem struct {
	parse.Item
	// Timestamp is read apart, so that a bad one does not cost the text.
	Timestamp json.RawMessage `json:"timestamp"`
	// Images have no place in a file here, which would let it name any bytes.
	Images []struct {
		MediaType string `json:"mediaType"`
		Data      string `json:"data"`
	} `json:"images"`
}

var (
	types    = []parse.Type{parse.User, parse.Assistant, parse.Thought, parse.ToolCall, parse.ToolOutput, parse.TokenCount, parse.Meta}
	origins  = []parse.Origin{"", parse.FromCommand, parse.FromAgent, parse.FromClient}
	ops      = []parse.EditOp{"", parse.OpCreate, parse.OpDelete, parse.OpRename}
	verdicts = []parse.Verdict{"", parse.Approved, parse.Refused}
	states   = []parse.EditStatus{"", parse.EditFailed, parse.EditUndone, parse.EditWaiting}
)

// item returns the zero Ref for one that is left out.
func (r *reader) item(n node) parse.Ref {
	var exported exportedItem
	if !r.decode(n, "item", &exported) || !r.check(n, "item", checkItem(&exported.Item)) {
		return parse.Ref{}
	}
	item := exported.Item
	item.Raw = string(n.Value)
	if exported.Timestamp != nil {
		r.check(n, "timestamp", (*lenientTime)(&item.Timestamp).UnmarshalJSON(exported.Timestamp))
	}
	for _, image := range exported.Images {
		if image.Data == "" {
			r.check(n, "image", errors.New(`it has no "data"`))
			continue
		}
		item.Images = append(item.Images, parse.Image{MediaType: image.MediaType, Data: image.Data})
	}
	for i, edit := range item.Edits {
		// This spares a converter the counting, and takes off any file header.
		counted := parse.EditFromDiff(edit.Path, edit.Diff)
		edit.Diff = counted.Diff
		if edit.Added < 0 || edit.Removed < 0 || edit.Added == 0 && edit.Removed == 0 {
			edit.Added, edit.Removed = counted.Added, counted.Removed
		}
		item.Edits[i] = edit
	}
	for i, step := range item.Plan {
		item.Plan[i].Status = parse.StepStatusOf(string(step.Status))
	}
	if !slices.Contains(types, item.Type) {
		item.Type, item.Name = parse.Meta, cmp.Or(parse.Excerpt(string(item.Type), 60), "record")
		r.b.CountUnknown(item.Name, 1)
	}
	r.b.SetBranch(item.Branch)
	return r.b.Add(item)
}

// checkItem holds an item to the values that the rest of turnlog counts on.
func checkItem(item *parse.Item) error {
	if item.Type == "" {
		return errors.New(`it has no "type"`)
	}
	err := cmp.Or(oneOf("origin", item.Origin, origins), checkUsage(item.Usage), checkOutcomes(item))
	if item.Proposal != nil {
		err = cmp.Or(err, oneOf("verdict", item.Proposal.Verdict, verdicts))
	}
	for _, edit := range item.Edits {
		err = cmp.Or(err, oneOf("op", edit.Op, ops), oneOf("status", edit.Status, states))
		if edit.Path == "" {
			err = errors.New(`an edit has no "path"`)
		}
	}
	return err
}

// oneOf takes the allowed values with the empty one first.
func oneOf[T ~string](field string, value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%q must be one of %v, not %q", field, allowed[1:], parse.Excerpt(string(value), 40))
}

// maxTokens keeps sums from overflowing. No request comes near it.
const maxTokens = 1e12

func checkUsage(usage *parse.Usage) error {
	if usage == nil {
		return nil
	}
	for _, count := range []*int64{usage.Input, usage.Cached, usage.CacheWrite, usage.CacheWriteHour, usage.Output, &usage.WebSearches} {
		if count != nil && (*count < 0 || *count > maxTokens) {
			return fmt.Errorf("%d cannot be a count of tokens", *count)
		}
	}
	return nil
}

func (r *reader) pending(n node) {
	var wait struct {
		parse.Pending
		Since lenientTime `json:"since"`
	}
	if !r.decode(n, "pending call", &wait) {
		return
	}
	wait.Pending.Since = time.Time(wait.Since)
	at := r.places[place{wait.Turn, wait.Seq}]
	if !at.Exists() || wait.CallID != "" && at.Item().CallID != wait.CallID {
		at = cmp.Or(r.b.Call(wait.CallID), at, r.b.Last()) // an export without tools has the wait, but not its call
	}
	if !at.Exists() {
		r.check(n, "pending call", errors.New("the session has no items"))
		return
	}
	at.Wait(wait.Pending)
}
