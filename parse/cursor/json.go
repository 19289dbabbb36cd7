package cursor

import (
	"slices"

	"turnlog/parse/lazyjson"
)

// only returns the members with these keys.
func only(fields lazyjson.Object, keys []string) lazyjson.Object {
	return slices.DeleteFunc(slices.Clone(fields), func(m lazyjson.Member) bool { return !slices.Contains(keys, m.Key) })
}

// embedded returns the object or array that a string holds, as the editor saves a
// call's arguments and result. An object or array stays as it is.
func embedded(value lazyjson.Value) lazyjson.Value {
	if value.IsObject() || value.IsArray() {
		return value
	}
	return lazyjson.Embedded(value.Text())
}

// firstText returns the first of these members that has any text.
func firstText(fields lazyjson.Object, keys ...string) string {
	for _, key := range keys {
		if text := fields.Text(key); text != "" {
			return text
		}
	}
	return ""
}
