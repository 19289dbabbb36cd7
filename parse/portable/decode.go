package portable

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// node is a value, and its offset in the document.
type node lazyjson.Part

// children yields the members or elements of a node.
func (n node) children(yield func(node) bool) {
	for part := range n.Value.Parts() {
		if part.Start += n.Start; !yield(node(part)) {
			return
		}
	}
}

// each visits the elements of what should be an array.
func (r *reader) each(list node, visit func(node)) {
	if !list.Value.IsArray() {
		if !list.Value.IsNull() {
			r.check(list, list.Key, errors.New("it must be an array"))
		}
		return
	}
	for element := range list.children {
		visit(element)
	}
}

// decode reports whether the node fits the target.
func (r *reader) decode(n node, what string, target any) bool {
	err := json.Unmarshal([]byte(n.Value), target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := "it"
		if wrong.Field != "" {
			field = `"` + wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] + `"`
		}
		err = fmt.Errorf("%s must be %s, not %s", field, describeType(wrong.Type), parse.Excerpt(wrong.Value, 40))
	}
	return r.check(n, what, err)
}

// check reports whether there is no error, and otherwise lists it with its line.
func (r *reader) check(n node, what string, err error) bool {
	if err != nil && !n.Cut { // the end of the file has been reported already
		r.b.Broken(r.lineOf(n), fmt.Sprintf("%s left out: %v", what, err))
	}
	return err == nil
}

func (r *reader) lineOf(n node) int {
	if n.Start < r.counted {
		r.lines -= strings.Count(r.text[n.Start:r.counted], "\n")
	} else {
		r.lines += strings.Count(r.text[r.counted:n.Start], "\n")
	}
	r.counted = n.Start
	return r.lines + 1
}

// describeType names a Go type as JSON would.
func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a whole number"
}

// lenientTime is a time, in any form that a script is likely to write and that has
// only one meaning.
type lenientTime time.Time

func (m *lenientTime) UnmarshalJSON(text []byte) error {
	value := lazyjson.Value(text)
	if value.IsNull() || value == `""` {
		return nil
	}
	at := value.Time()
	if at.IsZero() && value.IsNumber() { // no number is a plausible time both in milliseconds and in seconds
		at = parse.UnixSeconds(value)
	}
	if *m = lenientTime(at); at.IsZero() {
		return fmt.Errorf("%s is neither RFC 3339 with a zone nor a Unix time", parse.Excerpt(string(value), 40))
	}
	return nil
}
