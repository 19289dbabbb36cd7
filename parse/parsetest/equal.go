package parsetest

import (
	"encoding/json"
	"reflect"
	"testing"
)

// Equal reports a difference, with the values as JSON so that pointers can be read.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotText, _ := json.Marshal(got)
		wantText, _ := json.Marshal(want)
		t.Errorf("%s:\n got %s\nwant %s", what, gotText, wantText)
	}
}
