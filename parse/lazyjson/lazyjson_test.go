package lazyjson_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

// decode rebuilds a value the way encoding/json does.
func decode(v lazyjson.Value) any {
	switch {
	case v.IsString():
		return v.Text()
	case v.IsNumber():
		return v.Float()
	case v.IsTrue() || v.IsFalse():
		return v.IsTrue()
	case v.IsObject():
		members := map[string]any{}
		for key, member := range v.Members() {
			members[key] = decode(member)
		}
		return members
	case v.IsArray():
		elements := []any{}
		for element := range v.Elements() {
			elements = append(elements, decode(element))
		}
		return elements
	}
	return nil
}

// FuzzValue holds Value to encoding/json on valid text, and to not panicking on any.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{
		`{"a":"x\\","b":"\\\"}","c":[1,-2.5e3,true,null,{"d":[]}],"":{}}`,
		`{"a":"x\\","b" : [1, "]", {"c":"}\""}] ,"d":null,"e\n":-1.5e3}`,
		` { "spaced" : [ 1 , "two" ] , "k\u0065y" : false } `,
		"{\"a\": [\n                  1\n        ]\n}",
		`"\n\t\r\b\f\/ \u00e9 \ud83d\ude4f \ud83d \ude4f \ud83d\u0041 \ud83d\ud83d\ude4f 再"`,
		`{"text":"\ud83d\ude80 \ud83d \ude80\ud83d\u0041 \u00e9\/\b\f\n\r\t\""}`,
		`[01]`, `[1.]`, `[-]`, `[1e]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{}{}`, `[tru]`, `"\u12g4"`, "\"a long string with a\ttab\"", `-0.5E+2`,
		`{"cut":"in an escape\u12`, `{"cut":["\u00`, `{"cut":"\`, `{"a":[}]`, `"`, `\u{1}\u{\x`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := lazyjson.Parse(text)
		got, raws := decode(v), map[string]json.RawMessage{}
		lazyjson.UnescapeJavaScript(text)
		for part := range v.Parts() {
			parsetest.Equal(t, "the text at Start", v[part.Start:][:len(part.Value)], part.Value)
		}
		for _, m := range v.Object() {
			raws[m.Key] = json.RawMessage(m.Value)
			m.Start(3)
			m.Objects()
		}
		members, err := lazyjson.Split(text, lazyjson.Object{})
		if err != lazyjson.ErrTooDeep {
			parsetest.Equal(t, "validity", lazyjson.Valid(text), json.Valid([]byte(text)))
		}
		if err == nil {
			parsetest.Equal(t, "the members that Split finds", members, v.Object())
		}
		var want any
		if !utf8.ValidString(text) || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		parsetest.Equal(t, text, got, want)
		var wantRaws map[string]json.RawMessage
		if v.IsObject() && json.Unmarshal([]byte(text), &wantRaws) == nil {
			parsetest.Equal(t, "raw members", raws, wantRaws)
		}
	})
}

func TestAccessors(t *testing.T) {
	o := lazyjson.Parse(` {"id":7,"quoted":"8","at":"2026-01-02T03:04:05Z","less":-3,"none":null,
		"deep":{"list":["a\nb",1]},"args":" {\"k\":true}","long":"one\ntwo three"}`).Object()
	parsetest.Equal(t, "ids", []string{o.Get("id").Display(), o.Get("quoted").Display(), o.Get("none").Display()}, []string{"7", "8", ""})
	parsetest.Equal(t, "numbers", []int64{o.Get("id").Int(), o.Get("quoted").Int(), o.Get("deep").Int()}, []int64{7, 8, 0})
	parsetest.Equal(t, "optional", []*int{o.Get("less").OptionalInt(), o.Get("quoted").OptionalInt()}, []*int{new(-3), nil})
	parsetest.Equal(t, "counts", []*int64{o.Get("less").Count(), o.Get("none").Count()}, []*int64{new(int64(0)), nil})
	parsetest.Equal(t, "time", o.Get("at").Time(), time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
	for _, spelling := range []lazyjson.Value{`"2026-01-02 03:04:05Z"`, `"2026-01-02T04:04:05.000+0100"`} {
		parsetest.Equal(t, string(spelling), spelling.Time(), o.Get("at").Time())
	}
	parsetest.Equal(t, "presence", []bool{o.Has("none"), o.Has("absent")}, []bool{true, false})
	parsetest.Equal(t, "texts", o.Get("deep").Get("list").Texts(), []string{"a\nb", ""})
	parsetest.Equal(t, "a path through an array", o.Get("deep").Get("list", "0"), "")
	parsetest.Equal(t, "the object of a number", o.Object("id"), nil)
	parsetest.Equal(t, "embedded", lazyjson.Embedded(o.Text("args")).Object().IsTrue("k"), true)
	parsetest.Equal(t, "not embedded", []lazyjson.Value{lazyjson.Embedded(`{"k":`), lazyjson.Embedded("7")}, []lazyjson.Value{"", ""})
	parsetest.Equal(t, "compact", lazyjson.Value("{ \"a b\": [1,\n 2] }").Compact(), `{"a b":[1,2]}`)
	parsetest.Equal(t, "huge numbers", []int64{lazyjson.Value("1e300").Int(), lazyjson.Value("-2.9").Int()}, []int64{1 << 62, -2})
	parsetest.Equal(t, "quoted", lazyjson.Value(lazyjson.Quote("a\"\n")).Text(), "a\"\n")
}

func TestTextThatBreaksOff(t *testing.T) {
	parsetest.Equal(t, "parts", slices.Collect(lazyjson.Value(`{"a":1,"b":["x`).Parts()), []lazyjson.Part{
		{Key: "a", Value: "1", Start: 5},
		{Key: "b", Value: `["x`, Start: 11, Cut: true},
	})
	parsetest.Equal(t, "a key alone", lazyjson.Value(`{"a":1,"b":`).Object(), lazyjson.Object{{"a", "1"}})
	parsetest.Equal(t, "no escape", lazyjson.Value(`"C:\Users\u12`).Text(), `C:\Users\u12`)
}

func TestUnescapeJavaScript(t *testing.T) {
	parsetest.Equal(t, "text", lazyjson.UnescapeJavaScript(`\x41\u{1F680}\ud83d\ude80\'\$\é\n`+"a\\\nb"), "A🚀🚀'$é\nab")
}

func TestEscapesAtEveryPlaceInAWord(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "bcdefgh", "]", "é", `\n`, `\\`, `\"`, `\u00e9`, `\ud83d\ude80`, `\ud83d `}
	for range 3000 {
		quoted := `"`
		for range dice.IntN(12) {
			quoted += pieces[dice.IntN(len(pieces))]
		}
		var want string
		if err := json.Unmarshal([]byte(quoted+`"`), &want); err != nil {
			t.Fatal(err)
		}
		if got := lazyjson.Value(quoted + `"`).Text(); got != want {
			t.Fatalf("%s\" gives %q, want %q", quoted, got, want)
		}
	}
	// An invalid byte is the one thing that grows.
	if got := lazyjson.UnescapeJavaScript(strings.Repeat("\\\xff", 20) + " and the rest"); got != strings.Repeat("\uFFFD", 20)+" and the rest" {
		t.Errorf("got %q", got)
	}
}
