package parsetest

import "maps"

// With returns a copy of a JSON object that has more keys and values.
func With[Object ~map[string]any](o Object, pairs ...any) Object {
	o = maps.Clone(o)
	for i := 0; i < len(pairs); i += 2 {
		o[pairs[i].(string)] = pairs[i+1]
	}
	return o
}
