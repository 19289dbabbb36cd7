package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
)

// fill gives every field a value, so that one which the codec forgets is noticed.
func fill(v reflect.Value, n *int64) {
	*n++
	switch v.Kind() {
	case reflect.String:
		v.SetString(strings.Repeat("é", int(*n)))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(-*n)
	case reflect.Uint32, reflect.Uint64:
		v.SetUint(uint64(*n))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(*n, *n).UTC()))
			return
		}
		for i := range v.NumField() {
			fill(v.Field(i), n)
		}
	default:
		panic("fill does not know " + v.Type().String())
	}
}

func storeWith(t *testing.T, section *Section) (*Store, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "turns.db")
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	packed := new(Packer).Pack(section)
	if err := s.Write(Change{Turns: []Turn{{7, [2][]byte{packed, packed}}}}); err != nil {
		t.Fatal(err)
	}
	return s, path
}

func TestEveryFieldIsStored(t *testing.T) {
	var want Section
	fill(reflect.ValueOf(&want).Elem(), new(int64))
	want.Items[0].Raw = "" // read from the transcript when asked for
	want.Items[1] = parse.Item{Content: `{"cwd":"/","cmd":"echo \"\u00e9\"\n"}`, Command: "echo \"é\"\n"}
	s, _ := storeWith(t, &want)
	got, err := s.Section(7, Work, new(Buffer))
	if err != nil || !reflect.DeepEqual(got, &want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestEveryFieldOfALedgerIsStored(t *testing.T) {
	var want Ledger
	fill(reflect.ValueOf(&want).Elem(), new(int64))
	s, _ := storeWith(t, &Section{})
	if err := s.Write(Change{Ledgers: map[string][]byte{"a": want.Encode()}}); err != nil {
		t.Fatal(err)
	}
	if got, err := s.Ledger("a"); err != nil || !reflect.DeepEqual(got, &want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestRevisionsAreNotReused(t *testing.T) {
	s, _ := storeWith(t, &Section{})
	if err := s.Write(Change{Retired: []uint32{7}}); err != nil {
		t.Fatal(err)
	}
	if revisions, last, err := s.Revisions(); len(revisions) != 0 || last != 7 || err != nil {
		t.Errorf("got %v, %d, %v", revisions, last, err)
	}
	if _, err := s.Section(7, Talk, new(Buffer)); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestAFileCutWhileOpenIsAnError(t *testing.T) {
	s, path := storeWith(t, &Section{Items: []parse.Item{{Content: "text"}}})
	if err := os.Truncate(path, 0); err != nil {
		t.Skip("this system does not let a mapped file be cut")
	}
	if _, err := s.Section(7, Talk, new(Buffer)); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAStoreWithNothingButItsHeaderDoesNotOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "turns.db")
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(s.Close(), os.Truncate(path, 2048), os.Truncate(path, 1<<20)); err != nil {
		t.Fatal(err)
	}
	if s, err := Open(path); s != nil || err == nil {
		t.Errorf("got %v, %v", s, err)
	}
}
