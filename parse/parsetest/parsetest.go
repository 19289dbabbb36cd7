// Package parsetest holds the checks that every format must pass.
package parsetest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"turnlog/parse"
)

// Read reads a transcript, and checks what must hold of any session. A small log
// that the test has written must also read the same when it grows line by line.
func Read(t testing.TB, format *parse.Format, path string) *parse.Session {
	t.Helper()
	checkResuming(t, format, path)
	return read(t, format, path)
}

func read(t testing.TB, format *parse.Format, path string) *parse.Session {
	t.Helper()
	session, err := parse.Read(format, &parse.Source{Path: path})
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if _, err := json.Marshal(session); err != nil {
		t.Fatalf("%s cannot be exported: %v", path, err)
	}
	return session
}

// Write puts a file below dir, and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Items returns a session's items of one type, in order.
func Items(session *parse.Session, kind parse.Type) []parse.Item {
	var items []parse.Item
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			if item.Type == kind {
				items = append(items, item)
			}
		}
	}
	return items
}

// Contents returns the text of a session's items of one type, in order.
func Contents(session *parse.Session, kind parse.Type) []string {
	var contents []string
	for _, item := range Items(session, kind) {
		contents = append(contents, item.Content)
	}
	return contents
}

// Conform checks a healthy, uncompressed fixture: it is recognised, no call
// appears twice, every item has its raw JSON, a BOM and CRLF change nothing,
// and the file reads without a panic wherever it is cut.
func Conform(t *testing.T, format *parse.Format, path string) {
	t.Helper()
	src := &parse.Source{Path: path}
	if head, err := src.Head(); err != nil || format.Recognises(head) != parse.Certain || !format.Claims(path) {
		t.Fatalf("%s is not recognised (%v)", path, err)
	}
	session := Read(t, format, path)
	if len(session.Errors) > 0 {
		t.Errorf("errors in a healthy file: %v", session.Errors)
	}
	buffers := new(parse.Buffers)
	for range 2 {
		if again, err := buffers.Read(format, &parse.Source{Path: path}); err != nil || !reflect.DeepEqual(again, session) {
			t.Errorf("it reads differently into buffers (%v)", err)
		}
		buffers.Release()
	}
	calls := map[string]bool{}
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			if item.Type == parse.ToolCall && item.CallID != "" {
				if calls[item.CallID] {
					t.Errorf("call %s appears twice", item.CallID)
				}
				calls[item.CallID] = true
			}
			raw := item.Raw
			if item.Record != (parse.Span{}) {
				raw, _ = src.Raw(item.Record)
			}
			if !json.Valid([]byte(raw)) {
				t.Errorf("turn %d, item %d has no raw JSON", turn.ID, item.Seq)
			}
		}
	}

	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	readAs := func(content []byte) *parse.Session {
		return read(t, format, Write(t, dir, filepath.Base(path), string(content)))
	}
	plain := readAs(content)
	windows := readAs(append([]byte("\uFEFF"), bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))...))
	for _, kind := range []parse.Type{parse.User, parse.Assistant, parse.Thought, parse.ToolOutput} {
		if !reflect.DeepEqual(Contents(plain, kind), Contents(windows, kind)) {
			t.Errorf("a BOM and CRLF change the %s items", kind)
		}
	}
	const cuts = 150
	for size := 0; size < len(content); size += len(content)/cuts + 1 {
		if cut := readAs(content[:size]); filepath.Ext(path) == ".jsonl" && len(cut.Errors) > 0 {
			t.Fatalf("cut at byte %d, a half-written line is reported: %v", size, cut.Errors)
		}
	}
}

// Fuzz feeds the reader mutations of the fixtures. It must never panic.
func Fuzz(f *testing.F, format *parse.Format, fixtures ...string) {
	for _, path := range fixtures {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(filepath.Ext(path) == ".json", content)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, document bool, content []byte) {
		name := "fuzz.jsonl"
		if document {
			name = "fuzz.json"
		}
		format.Recognises(string(content))
		Read(t, format, Write(t, dir, name, string(content)))
	})
}
