package vscode

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// node is a JSON value that stays text until something asks for a child, and is
// then split by one level only. A nil or zero node is a missing value, and every
// accessor gives its zero answer for that and for a value of another type,
// because many fields have changed type between releases.
type node struct {
	key    string
	raw    string
	record *logLine // that wrote the value; nil in a snapshot
	offset int      // of raw in the record

	children []node
	index    map[string]int // of the children of a wide object
	split    bool
	stale    bool // raw no longer says what the children do
}

// logLine is where a line stands in a log.
type logLine struct {
	number int
	span   parse.Span
}

// wideObject is the number of fields past which a lookup is worth a map.
const wideObject = 48

func parseNode(text string) *node { return &node{raw: strings.TrimLeft(text, " \t\r\n\x00")} }

func (n *node) isObject() bool { return n.lazy().IsObject() }
func (n *node) isArray() bool  { return n.lazy().IsArray() }
func (n *node) isString() bool { return n.lazy().IsString() }
func (n *node) isTrue() bool   { return n.lazy().IsTrue() }
func (n *node) isFalse() bool  { return n.lazy().IsFalse() }
func (n *node) exists() bool   { return !n.lazy().IsNull() }

// expand returns the children of an object or array.
func (n *node) expand() []node {
	if !n.isObject() && !n.isArray() {
		return nil
	}
	if !n.split {
		children := make([]node, 0, 24) // on the stack, so that most nodes allocate once
		for m := range n.lazy().Parts() {
			child := node{key: m.Key, raw: string(m.Value), record: n.record, offset: n.offset + m.Start, stale: m.Cut}
			if !m.Cut || child.isObject() || child.isArray() {
				children = append(children, child)
			}
		}
		n.children, n.split = slices.Clone(children), true
	}
	return n.children
}

// get follows a path of keys.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		n = n.field(key)
	}
	return n
}

func (n *node) field(key string) *node {
	if !n.isObject() {
		return nil
	}
	children := n.expand()
	if len(children) <= wideObject {
		for i := range children {
			if children[i].key == key {
				return &children[i]
			}
		}
		return nil
	}
	if n.index == nil {
		n.index = make(map[string]int, len(children))
		for i := range children {
			n.index[children[i].key] = i
		}
	}
	if i, found := n.index[key]; found {
		return &children[i]
	}
	return nil
}

// items yields the elements of an array, without the missing ones.
func (n *node) items() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if !n.isArray() {
			return
		}
		for i := range n.expand() {
			if item := &n.children[i]; item.exists() && !yield(item) {
				return
			}
		}
	}
}

// at returns an element of an array.
func (n *node) at(i int) *node {
	if !n.isArray() || i >= len(n.expand()) {
		return nil
	}
	return &n.children[i]
}

// firstOf returns the first of the values that exists.
func firstOf(values ...*node) *node {
	if i := slices.IndexFunc(values, (*node).exists); i >= 0 {
		return values[i]
	}
	return nil
}

func (n *node) str() string { return n.lazy().Text() }

func (n *node) integer() (value int, ok bool) {
	if !n.lazy().IsCount() {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Trim(n.raw, `"`), 64) // a program that rewrote the file may have made 0.0 or "0" of 0
	if err != nil || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, false
	}
	return int(number), true
}

func (n *node) intOr(fallback int) int {
	if value, ok := n.integer(); ok {
		return value
	}
	return fallback
}

// lazy returns the value as it was first written, without the log's changes to its children.
func (n *node) lazy() lazyjson.Value {
	if n == nil {
		return ""
	}
	return lazyjson.Value(n.raw)
}

func (n *node) time() time.Time { return n.lazy().Time() }

// line returns the log line that wrote the value, or 0.
func (n *node) line() int {
	if n == nil || n.record == nil {
		return 0
	}
	return n.record.number
}

// Item returns an item that comes from this value.
func (n *node) Item(kind parse.Type, content string) parse.Item {
	return parse.Item{Type: kind, Content: content, Line: n.line(), Raw: n.json()}
}

// json returns the value's text as the log has left it, less the named fields.
func (n *node) json(without ...string) string {
	switch {
	case !n.exists():
		return "null"
	case !n.stale && len(without) == 0 || !n.isObject() && !n.isArray():
		return n.raw
	}
	var texts []string
	for i := range n.expand() {
		switch child := &n.children[i]; {
		case n.isArray():
			texts = append(texts, child.json())
		case child.raw != "" && !slices.Contains(without, child.key):
			texts = append(texts, lazyjson.Quote(child.key)+":"+child.json())
		}
	}
	if n.isArray() {
		return "[" + strings.Join(texts, ",") + "]"
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// detach gives the value its own copy of its text, so that the rest of its line can be freed.
func (n *node) detach() {
	n.key, n.raw, n.index = strings.Clone(n.key), strings.Clone(n.raw), nil
	if !n.stale {
		n.children, n.split = nil, false
	}
	for i := range n.children {
		n.children[i].detach()
	}
}
