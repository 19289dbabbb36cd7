package parse_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// texts reads each line's "t" as a prompt.
var texts = &parse.Format{Name: "texts", Read: func(_ *parse.Source, b *parse.Builder) error { return b.ReadLog(textReader{b}) }}

type textReader struct{ b *parse.Builder }

func (r textReader) Record(line *parse.Record) {
	if line.Has("panic") {
		panic("boom")
	}
	r.b.Add(line.Item(parse.User, line.Text("t")))
}

func (textReader) Finish() {}

func packed(text string) string {
	encoder, _ := zstd.NewWriter(nil)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func TestLines(t *testing.T) {
	const a, b = `{"t":"a"}`, `{"t":"上"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "\r\n" + b)
	deep := `{"t":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}"
	for name, c := range map[string]struct{ content, errors string }{
		"clean.jsonl":       {a + "\n" + b + "\n", ""},
		"windows.jsonl":     {"\uFEFF" + a + "\r\n\r\n \t\r\n" + b, ""},
		"utf16.jsonl":       {utf16, ""},
		"packed.jsonl.zst":  {packed(a + "\n" + b), ""},
		"half.jsonl":        {a + "\n" + b + "\n" + `{"t":"\u12`, ""},
		"broken.jsonl":      {a + "\n" + `{"t":"x` + "\n[1]\n" + b + "\n", "2 invalid JSON|3 not a JSON object"},
		"broken-last.jsonl": {a + "\n" + b + "\n" + `{"t":"x"]`, "3 invalid JSON"},
		"joined.jsonl":      {a + b + "\n", ""},
		"joined-cr.jsonl":   {a + "\r" + b, ""},
		"joined-cut.jsonl":  {a + " " + b + `{"t":"x` + "\n", "1 the line's last record is broken"},
		"zeros.jsonl":       {a + "\n\x00\x00" + b + "\n", "2 NUL bytes stand where text was lost"},
		"deep.jsonl":        {a + "\n" + deep + "\n" + b, "2 JSON nested more than 1000 levels deep"},
	} {
		path := parsetest.Write(t, t.TempDir(), name, c.content)
		s := parsetest.Read(t, texts, path)
		var reported []string
		for _, e := range s.Errors {
			cause, _, _ := strings.Cut(e.Message, ":")
			reported = append(reported, fmt.Sprint(e.Line, " ", cause))
		}
		if got := parsetest.Contents(s, parse.User); !reflect.DeepEqual(got, []string{"a", "上"}) || strings.Join(reported, "|") != c.errors {
			t.Errorf("%s: %q, errors %q", name, got, reported)
			continue
		}
		if raw, err := (&parse.Source{Path: path}).Raw(s.Turns[1].Items[0].Record); raw != b || err != nil {
			t.Errorf("%s: raw %q, %v", name, raw, err)
		}
	}
}

func TestRawOfAChangedFile(t *testing.T) {
	dir := t.TempDir()
	path := parsetest.Write(t, dir, "s.jsonl", `{"t":"a"}`)
	span := parsetest.Read(t, texts, path).Turns[0].Items[0].Record
	parsetest.Write(t, dir, "s.jsonl", `{"t":"b"}`)
	if _, err := (&parse.Source{Path: path}).Raw(span); !errors.Is(err, parse.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	dir := t.TempDir()
	sparse := func(name string, size int64) string {
		path := parsetest.Write(t, dir, name, `{"t":"a"}`+"\n")
		if err := os.Truncate(path, size); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for path, want := range map[string]string{
		sparse("huge.jsonl", parse.MaxTranscriptBytes+1): "8 GiB",
		// Frames follow each other, so a megabyte need be packed only once.
		parsetest.Write(t, dir, "line.jsonl.zst", packed("{}\n")+strings.Repeat(packed(strings.Repeat("x", 1<<20)), 513)): "line 2 is over the limit of 512 MiB",
		parsetest.Write(t, dir, "many.jsonl", strings.Repeat("\n", parse.MaxLines+1)):                                     "5000000 lines",
	} {
		if _, err := parse.Read(texts, &parse.Source{Path: path}); !errors.Is(err, parse.ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}

	s := parsetest.Read(t, texts, parsetest.Write(t, dir, "junk.jsonl", strings.Repeat("junk\n", parse.MaxErrors+7)))
	if last := s.Errors[len(s.Errors)-1]; len(s.Errors) != parse.MaxErrors+1 || last.Message != "7 more lines are broken" {
		t.Errorf("%d errors, the last %v", len(s.Errors), last)
	}
}

func TestAPanicCostsOneFile(t *testing.T) {
	path := parsetest.Write(t, t.TempDir(), "s.jsonl", `{"panic":1}`)
	if _, err := parse.Read(texts, &parse.Source{Path: path}); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}

func TestExcerpt(t *testing.T) {
	for text, want := range map[string]string{
		" one\n\ttwo ": "one two", "\x1b[32mgreen\x1b[0m": "green", "ééééééééé": "éééééééé…", "12345678 ": "12345678",
	} {
		if got := parse.Excerpt(text, 8); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatCannotFitInMemoryIsRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(60e6))
	const line = `{"t":"a"}` + "\n"
	whole := &parse.Format{Name: "whole", Read: func(src *parse.Source, b *parse.Builder) error {
		_, err := b.ReadDocument()
		return err
	}}
	long := `{"t":"` + strings.Repeat("a", 6e6) + `"}`
	for name, c := range map[string]struct {
		format  *parse.Format
		content string
		fits    bool
	}{
		"some lines.jsonl":     {texts, strings.Repeat(line, 20_000), true},
		"many items.jsonl":     {texts, strings.Repeat(line, 50_000), false},
		"many lines.jsonl.zst": {texts, packed(strings.Repeat(line, 50_000)), false},
		"long line.jsonl":      {texts, long, false},
		"long.json":            {whole, long, false},
		"long.json.zst":        {whole, packed(long), false},
		"short.json.zst":       {whole, packed(line), true},
	} {
		_, err := parse.Read(c.format, &parse.Source{Path: name, From: parsetest.Memory{name: c.content}})
		if c.fits && err != nil || !c.fits && !errors.Is(err, parse.ErrMemory) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
