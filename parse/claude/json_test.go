package claude

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// decode rebuilds a value the way encoding/json does.
func decode(v value) any {
	switch v[0] {
	case '"':
		return v.text()
	case '{':
		members := map[string]any{}
		for key, member := range v.members() {
			members[key] = decode(member)
		}
		return members
	case '[':
		elements := []any{}
		for element := range v.elements() {
			elements = append(elements, decode(element))
		}
		return elements
	}
	return v.scalar().Value()
}

// FuzzValue holds value to encoding/json on valid text, and to not panicking on any.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{
		`{"a":"x\\","b":"\\\"}","c":[1,-2.5e3,true,null,{"d":[]}],"":{}}`,
		` { "spaced" : [ 1 , "two" ] , "k\u0065y" : false } `,
		`"\n\t\r\b\f\/ \u00e9 \ud83d\ude4f \ud83d \ude4f \ud83d\u0041 \ud83d\ud83d\ude4f 再"`,
		`{"cut":"in an escape\u12`, `{"cut":"\`, `{"a":[}]`, `"`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.TrimSpace(text); text == "" {
			return
		}
		got := decode(value(text))
		var want any
		if utf8.ValidString(text) && json.Unmarshal([]byte(text), &want) == nil {
			equal(t, text, got, want)
		}
	})
}
