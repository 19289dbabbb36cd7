package shares

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"turnlog/parse"
	"turnlog/views/export"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, store *Store, life time.Duration) (string, Share) {
	t.Helper()
	snapshot := &export.Snapshot{Turns: []parse.Turn{{ID: 1, Items: []parse.Item{{Type: parse.User, Seq: 1, Content: "Hello"}}}}}
	path, share, err := store.Create(snapshot, "a", life)
	must(t, err)
	return path, share
}

func wantAnswer(t *testing.T, guests *Guests, path string, status int, text string) {
	t.Helper()
	answer := httptest.NewRecorder()
	guests.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	if body := answer.Body.String(); answer.Code != status || !strings.Contains(body, text) || strings.Contains(body, guests.store.dir) {
		t.Errorf("%s answers %d, want %d with %q and no path", path, answer.Code, status, text)
	}
}

func TestALinkExpiresAndItsCopyIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock is not real
		store := Open(t.TempDir())
		guests := NewGuests(store)
		brief, _ := create(t, store, time.Hour)
		_, lasting := create(t, store, 7*day)
		wantAnswer(t, guests, brief, http.StatusOK, "Hello")
		time.Sleep(time.Hour + time.Second)
		wantAnswer(t, guests, brief, http.StatusNotFound, "expired")
		if listed, err := store.List(); err != nil || len(listed) != 1 || listed[0].ID != lasting.ID {
			t.Errorf("listed %v, %v", listed, err)
		}
		store.Sweep()
		left, _ := filepath.Glob(filepath.Join(store.dir, "*"))
		if !slices.Equal(left, []string{store.file(lasting.ID, recordSuffix), store.file(lasting.ID, snapshotSuffix)}) {
			t.Errorf("left %v", left)
		}
	})
}

func TestTheRecordIsNoCredential(t *testing.T) {
	store := Open(t.TempDir())
	path, share := create(t, store, day)
	for _, wrong := range []string{Prefix, Prefix + share.ID, Prefix + share.Hash, path + "/", path[:len(path)-1]} {
		wantAnswer(t, NewGuests(store), wrong, http.StatusNotFound, "does not work")
	}
	for _, ending := range []string{recordSuffix, snapshotSuffix} {
		if info, err := os.Stat(store.file(share.ID, ending)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", ending, info, err)
		}
	}
	if err := store.Revoke("../shares/" + share.ID); !errors.Is(err, ErrNoShare) {
		t.Errorf("revoking a path: %v", err)
	}
	if _, _, err := store.Create(&export.Snapshot{Unmasked: true, Turns: make([]parse.Turn, 1)}, "a", day); err == nil {
		t.Error("an unmasked snapshot was shared")
	}
}

func TestAVersion1ShareOpens(t *testing.T) {
	const link = Prefix + "S5SRU4KR4ELEKEDCFEJ25TIRB2"
	store := Open(t.TempDir())
	must(t, os.CopyFS(store.dir, os.DirFS(filepath.Join("..", "..", "testdata", "version1", "shares"))))
	// The copy is made to expire a thousand years later.
	path := store.file("ed9e1c3b2eef", recordSuffix)
	record, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.Replace(record, []byte(`"expires": "2`), []byte(`"expires": "3`), 1), 0o600))
	for _, text := range []string{"turns 1–3", "The weekly chart shows no rain on Thursday", `class="item tool_call`} {
		wantAnswer(t, NewGuests(store), link, http.StatusOK, text)
	}
}

func TestDamagedFiles(t *testing.T) {
	store := Open(t.TempDir())
	path, share := create(t, store, day)
	for _, content := range []string{"", `{"version":1,"turns":[{"id`, `{"version":2,"turns":[]}`} {
		must(t, os.WriteFile(store.file(share.ID, snapshotSuffix), []byte(content), 0o600))
		wantAnswer(t, NewGuests(store), path, http.StatusInternalServerError, "cannot be read")
	}

	longAgo := time.Now().Add(-day)
	stays := map[string]bool{"aaaaaaaaaaaa.snapshot": false, ".bbbbbbbbbbbb.snapshot.1.tmp": false, "cccccccccccc.json": true, "cccccccccccc.snapshot": true}
	for name := range stays {
		must(t, os.WriteFile(filepath.Join(store.dir, name), []byte(`{"version":2}`), 0o600))
		must(t, os.Chtimes(filepath.Join(store.dir, name), longAgo, longAgo))
	}
	store.Sweep()
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(store.dir, name)); (err == nil) != want {
			t.Errorf("%s: %v, want it to stay: %v", name, err, want)
		}
	}
}

func TestParseLife(t *testing.T) {
	for text, want := range map[string]time.Duration{"7d": 7 * day, "90m": 90 * time.Minute, "365d": maxExpiry, "366d": 0, "0d": 0, "-1h": 0, "7": 0, "": 0, "d": 0, "999999999d": 0} {
		if got, err := ParseExpiry(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("ParseLife(%q) = %v, %v", text, got, err)
		}
	}
}
