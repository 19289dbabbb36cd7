package index

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/codec"
	"turnlog/search/facts"
	"turnlog/search/projects"
)

// derived lists the fields that are worked out again rather than stored.
var derived = []string{
	"Item.Raw", "Session.Turns", "Session.Header", "Session.Placement", "Session.Membership", "Session.ProjectKey", "Session.Hidden", "Session.Key", "Session.Earlier", "Session.Handle", "Version.Of",
}

// fill gives every field a value, so that one which the codec forgets is noticed.
func fill(v reflect.Value, n *int64) {
	*n++
	switch v.Kind() {
	case reflect.String:
		v.SetString(strings.Repeat("é", int(*n)))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(-*n)
	case reflect.Uint8, reflect.Uint32, reflect.Uint64:
		v.SetUint(uint64(*n))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
		fill(v.Index(1), n)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(*n, *n).UTC()))
			return
		}
		for i := range v.NumField() {
			if name := v.Type().Name() + "." + v.Type().Field(i).Name; v.Field(i).CanSet() && !slices.Contains(derived, name) {
				fill(v.Field(i), n)
			}
		}
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]int{"a": int(*n), "b": 0}))
	default:
		panic("fill does not know " + v.Type().String())
	}
}

func TestEveryFieldOfAnItemIsStored(t *testing.T) {
	want := Buffer{header: header{startedAt: time.Unix(5, 6).UTC(), withdrawn: true, facts: []string{"is:error"}}}
	fill(reflect.ValueOf(&want.items).Elem(), new(int64))
	want.items[1] = parse.Item{Content: `{"cwd":"/","cmd":"echo \"\u00e9\"\n"}`, Command: "echo \"é\"\n"}
	var got Buffer
	e := Encoder{header: want.header, items: [2][]*parse.Item{{&want.items[0], &want.items[1]}}}
	e.encode(Messages)
	err := got.unpack(e.compressor.Compress(e.encoded[Messages]))
	if got.bytes = nil; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestEveryFieldOfAnEntryIsStored(t *testing.T) {
	var want Entry
	fill(reflect.ValueOf(&want).Elem(), new(int64))
	const name = "/home/kim/.claude/projects/shop/0f8fad5b.jsonl"
	var fields parse.Session
	fill(reflect.ValueOf(&fields).Elem(), new(int64))
	fields.ID, fields.Cwd = "0f8fad5b", "/home/kim"
	for i, s := range want.Sessions {
		s.File, s.Membership, s.Handle = name, projects.None, &handle{factsID: 3, blocks: []block{{1, titleBlock, 2}, {4, 0, 5}}}
		want.Sessions[i].Header = catalog.NewSession(&fields, []string{"one", "another"}, s.Source).Header
	}
	record := want.encode(name)
	got := decodeEntry(name, record)
	if !reflect.DeepEqual(got, &want) {
		t.Errorf("got %+v\nwant %+v", got.Sessions[0], want.Sessions[0])
	}
	for _, s := range got.Sessions {
		if !reflect.DeepEqual(s.Fields(), &fields) || !slices.Equal(s.Models(), []string{"one", "another"}) {
			t.Errorf("got %+v\nwant %+v", s.Fields(), fields)
		}
	}
	if strings.Contains(record, "0f8fad5b") {
		t.Error("the record repeats its name")
	}
}

func TestEveryFactIsStored(t *testing.T) {
	var want LiveFacts
	fill(reflect.ValueOf(&want.Session).Elem(), new(int64))
	var got facts.Session
	if got.Code(codec.Reader(string(want.encode()))); !reflect.DeepEqual(got, want.Session) || !reflect.DeepEqual(want.clone(), &got) {
		t.Errorf("got %+v\nwant %+v", got, want.Session)
	}
}
