package parsetest

import (
	"strings"
	"testing"

	"turnlog/parse"
)

// List returns the sessions of a database by key, and checks that none is listed twice.
func List(t testing.TB, format *parse.Format, path string) map[string]parse.Listed {
	t.Helper()
	sessions, err := format.Database.List(path)
	if err != nil {
		t.Fatal(err)
	}
	byKey := map[string]parse.Listed{}
	for _, session := range sessions {
		if _, twice := byKey[session.Key]; twice {
			t.Errorf("%s is listed twice", session.Key)
		}
		byKey[session.Key] = session
	}
	return byKey
}

// Dump returns the dump of one session in a database.
func Dump(t testing.TB, format *parse.Format, path, key string) string {
	t.Helper()
	var dump strings.Builder
	if err := format.Database.Dump(&parse.Source{Path: path, Key: key}, &dump); err != nil {
		t.Fatal(err)
	}
	return dump.String()
}
