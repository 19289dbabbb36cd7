package codex

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"turnlog/parse"
)

// FuzzValue holds the lazy decoder to what encoding/json reads.
func FuzzValue(f *testing.F) {
	f.Add(`{"a":"x\\","b" : [1, "]", {"c":"}\""}] ,"d":null,"e\n":-1.5e3}`)
	f.Add(`{"text":"\ud83d\ude80 \ud83d \ude80\ud83d\u0041 \u00e9\/\b\f\n\r\t\""}`)
	f.Add(`{"cut":["\u00`)
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]value{}
		for _, m := range value(text).object() {
			got[m.key] = m.value
			m.preview()
			m.objects()
		}
		var want map[string]json.RawMessage
		if !value(text).isObject() || !utf8.ValidString(text) || !parse.ValidJSON(text) || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		equal(t, "members", len(got), len(want))
		for key, raw := range want {
			equal(t, key, string(got[key]), string(raw))
			var decoded string
			if json.Unmarshal(raw, &decoded) == nil {
				equal(t, key, got[key].text(), decoded)
			}
		}
	})
}
