package parse_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// scripted reads lines that say what to do with the Builder.
var scripted = &parse.Format{Name: "scripted", Read: func(_ *parse.Source, b *parse.Builder) error {
	return b.ReadLog(&scriptReader{b: b, items: parse.NewTable[parse.Ref](b)})
}}

type scriptReader struct {
	b     *parse.Builder
	items *parse.Table[parse.Ref]
	held  *parse.Record // is done only at the end, until the next replaces it
}

func (r *scriptReader) Record(line *parse.Record) {
	if line.IsTrue("held") {
		r.held = line
	} else {
		r.do(line)
	}
}

func (r scriptReader) Finish() {
	if r.held != nil {
		r.do(r.held)
	}
}

func (r *scriptReader) do(line *parse.Record) {
	action, id := line.Text("do"), line.Text("id")
	item, other := line.Item(parse.Type(action), fmt.Sprint(line.Line)), r.items.Get(line.Text("of"))
	switch item.Timestamp = line.Get("at").Time(); {
	case action == "tool_call":
		item.CallID, item.Edits = id, []parse.Edit{{Path: "a"}}
		r.items.Put(id, r.b.AddCall(item))
	case action == "tool_output":
		item.CallID, item.Failed = line.Text("of"), line.Line%2 == 0
		r.b.Add(item)
	case action == "count" || action == "sum":
		item.Type, item.Usage, item.Summed = parse.TokenCount, &parse.Usage{Output: new(int64(line.Line))}, action == "sum"
		r.items.Put(id, r.b.Add(item))
	case action == "uncounted":
		r.items.Put(id, r.b.AddUncounted(item, "it"))
	case action == "user" || action == "assistant":
		r.items.Put(id, r.b.Add(item))
	case !other.Exists():
		r.b.AddUnknown(line, action, "")
	case action == "drop":
		other.Drop()
	case action == "withdraw":
		other.SetWithdrawn(line.Line%3 > 0)
	case action == "fail":
		other.Item().Failed = true
	case action == "defer":
		other.OnFinish(func(it *parse.Item) { it.Content += "!" })
	case action == "wait" && line.IsTrue("held"):
		other.Wait(parse.Pending{})
	}
}

// TestAnyUseOfTheBuilderCanBeResumed does what no single reader does, in every order.
func TestAnyUseOfTheBuilderCanBeResumed(t *testing.T) {
	common := []string{"user", "user", "user", "assistant", "assistant", "tool_call", "tool_output"}
	rare := []string{"count", "sum", "uncounted", "drop", "withdraw", "fail", "defer", "wait", "broken"}
	path, resumed := parsetest.Write(t, t.TempDir(), "a.jsonl", ""), 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for i := range 40 {
			action := common[random.IntN(len(common))]
			if random.IntN(3) == 0 {
				action = rare[random.IntN(len(rare))]
			}
			if action == "broken" {
				text.WriteString(`{"tokens": lost` + "\n")
				continue
			}
			fmt.Fprintf(&text, `{"do":%q,"id":"%d","of":"%d","at":%d,"held":%t}`+"\n",
				action, i, i-1-random.IntN(1+random.IntN(12)), random.IntN(2)*(1780000000000+random.IntN(1000)), random.IntN(6) == 0)
		}
		f := parsetest.NewFollower(scripted, path, 1+int(seed%2))
		f.Grow(t, text.String(), parsetest.SomeCuts(random, text.String()), nil)
		resumed += f.Resumed
	}
	if resumed < 300*20 {
		t.Errorf("only %d readings were resumed", resumed)
	}
}

func prompts(first, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `{"t":"%07d%s"}`+"\n", first+i, strings.Repeat(" word", 200))
	}
	return text.String()
}

func TestARewriteIsNoticed(t *testing.T) {
	small, large, more := prompts(0, 500), prompts(0, 3000), prompts(9000, 1)
	edit := func(text string, line int, with string) string {
		return strings.Replace(text, fmt.Sprintf("%07d", line), with, 1)
	}
	for name, c := range map[string]struct {
		before, after string
		replace, late bool
	}{
		"the middle of a small file":   {before: small, after: edit(small, 250, "changed") + more},
		"the head":                     {before: large, after: edit(large, 1, "changed") + more},
		"the end":                      {before: large, after: edit(large, 2995, "changed") + more},
		"another length":               {before: large, after: edit(large, 1500, "longer than it was") + more},
		"no append":                    {before: large, after: edit(large, 1500, "changed")},
		"shortened":                    {before: large, after: small},
		"another file":                 {before: large, after: edit(large, 1500, "changed") + more, replace: true},
		"the middle, with an append":   {before: large, after: edit(large, 1500, "changed") + more, late: true},
		"a record that seemed to end":  {before: `{"t":"a"}`, after: `{"t":"a"}{"t":"b"}` + "\n"},
		"a line that seemed to be bad": {before: small + "\x00", after: small + "\x00" + more},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := parsetest.Write(t, dir, "a.jsonl", c.before)
			must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
			f := parsetest.NewFollower(texts, path, 1)
			must(t, f.Check())
			if c.replace {
				must(t, os.Rename(parsetest.Write(t, dir, "new", c.after), path))
			} else {
				parsetest.Write(t, dir, "a.jsonl", c.after)
			}
			if !c.late {
				must(t, f.Check())
				return
			}
			_, err := f.Read(false, nil)
			must(t, err)
			parsetest.Equal(t, "verified", f.Verified(), false)
			update, err := f.Read(true, nil)
			must(t, err)
			parsetest.Equal(t, "the edited prompt", update.Turns[1500].Items[0].Content[:7], "changed")
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackedAndWideFilesAreReadWhole(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(prompts(0, 3))
	for name, content := range map[string]string{"a.jsonl": wide, "a.jsonl.zst": packed(prompts(0, 2)) + packed(prompts(2, 1))} {
		f := parsetest.NewFollower(texts, parsetest.Write(t, t.TempDir(), name, ""), 1)
		f.Grow(t, content, []int{1, 2, len(content) / 2}, nil)
		parsetest.Equal(t, name+", resumed", f.Resumed, 0)
	}
}

func TestALogThatKeepsReferringBackGetsAWiderWindow(t *testing.T) {
	text := `{"do":"tool_call","id":"task"}` + "\n" + strings.Repeat(`{"do":"user"}`+"\n", 10) + strings.Repeat(`{"do":"fail","of":"task"}`+"\n", 20)
	f := parsetest.NewFollower(scripted, parsetest.Write(t, t.TempDir(), "a.jsonl", ""), 1)
	f.Window = parse.Window{Turns: 1, Items: 4, Bytes: 1000}
	f.Grow(t, text, parsetest.LineEnds(text), nil)
	parsetest.Equal(t, "whole readings", f.Rereads, map[string]int{"a record refers to an old turn": 1})
}

func TestALogThatGrowsPastALimitIsRefused(t *testing.T) {
	path := parsetest.Write(t, t.TempDir(), "a.jsonl", prompts(0, 2))
	f := parsetest.NewFollower(texts, path, 1)
	must(t, f.Check())
	must(t, os.Truncate(path, parse.MaxTranscriptBytes+1))
	if _, err := f.Read(false, nil); err == nil || f.Resumable() {
		t.Errorf("got %v", err)
	}
}
