package vscode

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"turnlog/parse"
)

// The kinds of operation in a log.
const (
	opBase   = 0 // the whole session
	opSet    = 1
	opAppend = 2 // after cutting the array to length i, if given
	opDelete = 3
)

const (
	maxPathKeys = 32     // VS Code's longest paths have four
	maxHoles    = 10_000 // array elements that a whole log may turn out to have lost
)

// replay is the state of a session as a log's operations build it.
type replay struct {
	b       *parse.Builder
	session node
	hasBase bool
	line    int // being applied
	holes   int
	settled int // how many requests have become items, and been emptied
}

// Record applies an operation. A bad one is reported and skipped.
func (r *replay) Record(record *parse.Record) {
	r.line = record.Line
	if err := r.apply(&node{raw: string(record.Raw), record: &logLine{record.Line, record.Span()}}); err != nil {
		r.b.Broken(record.Line, err.Error())
	}
}

// lastBroken returns the last line that could not be used, or 0.
func (r *replay) lastBroken() int {
	if len(r.b.Errors) == 0 {
		return 0
	}
	return r.b.Errors[len(r.b.Errors)-1].Line // those of sidecars come first, and have no line
}

// changeFrom is told of an operation on the elements of an array from this index on.
func (r *replay) changeFrom(array *node, index int) {
	if index < r.settled && array == r.session.get("requests") {
		r.b.Reread("an old request has changed")
	}
}

func (r *replay) apply(op *node) error {
	kind, isNumber := op.get("kind").integer()
	path, value := op.get("k"), op.get("v")
	switch {
	case !isNumber:
		return errors.New(`not an operation: it has no numeric "kind"`)
	case kind < opBase || kind > opDelete:
		return fmt.Errorf("unknown kind of operation: %d", kind)
	case kind == opBase && !value.isObject():
		return errors.New(`the session in "v" is not an object`)
	case kind == opBase:
		r.changeFrom(r.session.get("requests"), 0)
		r.session, r.hasBase = *value, true
		return nil
	case !path.isArray():
		return errors.New(`the operation has no path in "k"`)
	case kind == opAppend && value.exists() && !value.isArray():
		return errors.New(`the elements to append, in "v", are not an array`)
	}
	if !r.hasBase && r.lastBroken() == 0 {
		r.b.Broken(1, "the log does not begin with the session itself (kind 0), so its start may be missing")
	}

	target, err := r.walk(path)
	switch {
	case err != nil || target == &r.session:
		return err
	case kind == opAppend:
		return r.cutAndAppend(target, op.get("i"), value)
	case kind == opDelete || value == nil:
		value = &node{}
	}
	r.changeFrom(target, 0)
	target.replaceWith(*value)
	return nil
}

func (n *node) replaceWith(value node) {
	value.key = n.key
	*n = value
}

// walk returns the place that a path names, making it if need be.
func (r *replay) walk(path *node) (*node, error) {
	var keys []string
	for m := range path.lazy().Parts() {
		if keys = append(keys, string(m.Value)); len(keys) > maxPathKeys {
			return nil, fmt.Errorf("the path has more than %d keys", maxPathKeys)
		}
	}
	at := &r.session
	for _, raw := range keys {
		key := node{raw: raw}
		index, isIndex := key.integer()
		switch {
		case key.isString() && at.openAs("{}"):
			at = at.ensureField(key.str())
		case isIndex && index >= 0 && at.openAs("[]"):
			if index == math.MaxInt || !r.restoreLength(at, index+1) {
				return nil, fmt.Errorf("index %d is far past the end of an array of %d", index, len(at.children))
			}
			r.changeFrom(at, index)
			at = &at.children[index]
		default:
			return nil, fmt.Errorf("the path %s does not fit the session", parse.Excerpt(path.raw, 80))
		}
	}
	return at, nil
}

// openAs readies a container for a change. A missing value becomes the given
// empty container; one of another type is refused.
func (n *node) openAs(empty string) bool {
	if !n.exists() {
		n.replaceWith(node{raw: empty})
	}
	if n.raw[0] != empty[0] {
		return false
	}
	n.expand()
	n.stale = true
	return true
}

func (n *node) ensureField(key string) *node {
	if child := n.field(key); child != nil {
		return child
	}
	if n.index != nil {
		n.index[key] = len(n.children)
	}
	n.children = append(n.children, node{key: key})
	return &n.children[len(n.children)-1]
}

func (r *replay) cutAndAppend(array, cut, elements *node) error {
	length, isNumber := cut.integer()
	if cut.exists() && (!isNumber || length < 0) {
		return fmt.Errorf(`"i" is %s, which is no length`, parse.Excerpt(cut.raw, 30))
	}
	if !array.openAs("[]") {
		return errors.New("the path does not lead to an array")
	}
	if cut.exists() {
		if r.lastBroken() > 0 {
			r.restoreLength(array, length)
		}
		r.changeFrom(array, length)
		array.children = slices.Delete(array.children, min(length, len(array.children)), len(array.children))
	}
	array.children = append(array.children, elements.expand()...)
	return nil
}

// restoreLength lengthens an array that an operation shows to be too short, so
// that later indexes mean what their writer meant. The lost elements were
// written by the last broken line: the holes go before whatever came after it.
// It reports whether the array is now long enough.
func (r *replay) restoreLength(array *node, length int) bool {
	missing := length - len(array.children)
	if missing <= 0 || missing > maxHoles-r.holes {
		return missing <= 0
	}
	if r.lastBroken() == 0 {
		r.b.Broken(r.line, fmt.Sprintf("the operation expects %d elements where the log has written %d: a line is missing", length, len(array.children)))
	}
	lostLine := r.lastBroken()
	gap := len(array.children)
	for gap > 0 && array.children[gap-1].line() >= lostLine {
		gap--
	}
	r.changeFrom(array, gap-1) // the gap may lie further back, among those that were emptied
	array.children = slices.Insert(array.children, gap, make([]node, missing)...)
	r.holes += missing
	return true
}
