package lazyjson

import (
	"iter"
	"slices"
	"strings"
)

// Get follows a path of keys. Each call scans anew: for several members of one
// object, use Object.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		v = v.member(key)
	}
	return v
}

func (v Value) member(key string) Value {
	for name, found := range v.Members() {
		if name == key {
			return found
		}
	}
	return ""
}

// Members yields the keys and values of an object, in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for part := range v.Parts() {
			if !yield(part.Key, part.Value) {
				return
			}
		}
	}
}

// Elements yields the elements of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for part := range v.Parts() {
			if !yield(part.Value) {
				return
			}
		}
	}
}

// Array returns the elements of an array.
func (v Value) Array() []Value { return slices.Collect(v.Elements()) }

// Objects returns the Object of each element of an array.
func (v Value) Objects() []Object { return mapElements(v, Value.Object) }

// Texts returns the Text of each element of an array.
func (v Value) Texts() []string { return mapElements(v, Value.Text) }

func mapElements[T any](array Value, read func(Value) T) []T {
	var all []T
	for element := range array.Elements() {
		all = append(all, read(element))
	}
	return all
}

// Object holds the members of a JSON object, in order. It is nil for any other value.
type Object []Member

// Member is one field of an Object.
type Member struct {
	Key string
	Value
}

// Object splits an object in one pass.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	members := make(Object, 0, 24) // on the stack
	for key, found := range v.Members() {
		members = append(members, Member{key, found})
	}
	return append(make(Object, 0, len(members)), members...)
}

// Get returns the first member with this key.
func (o Object) Get(key string) Value {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return ""
}

// Has reports whether the key is there, even if its value is null.
func (o Object) Has(key string) bool { return o.Get(key) != "" }

func (o Object) Text(key string) string   { return o.Get(key).Text() }
func (o Object) Object(key string) Object { return o.Get(key).Object() }
func (o Object) IsTrue(key string) bool   { return o.Get(key).IsTrue() }

// Clone is Text for a string that outlives its record.
func (o Object) Clone(key string) string { return strings.Clone(o.Text(key)) }

// JSON returns the object as a value again.
func (o Object) JSON() Value {
	pieces := make([]string, 0, 4*len(o)+2)
	pieces = append(pieces, "{")
	for i, m := range o {
		if i > 0 {
			pieces = append(pieces, ",")
		}
		pieces = append(pieces, Quote(m.Key), ":", string(m.Value))
	}
	return Value(strings.Join(append(pieces, "}"), ""))
}
