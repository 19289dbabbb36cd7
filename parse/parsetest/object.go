package parsetest

import (
	"encoding/json"
	"maps"
)

// With returns a copy of a JSON object that has more keys and values.
func With[Object ~map[string]any](o Object, pairs ...any) Object {
	o = maps.Clone(o)
	for i := 0; i < len(pairs); i += 2 {
		o[pairs[i].(string)] = pairs[i+1]
	}
	return o
}

// JSON encodes a value that a test has built from maps, lists, strings and numbers.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
