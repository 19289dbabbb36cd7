package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) (*Store, map[string]string) {
	t.Helper()
	s, records, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	byName := map[string]string{}
	for _, r := range records {
		byName[r.Name] = r.Value
	}
	if len(byName) != len(records) {
		t.Errorf("a name is repeated in %v", records)
	}
	return s, byName
}

func blob(id uint32, padding int) Blob {
	return Blob{id, [2][]byte{fmt.Appendf(nil, "<blob %d>", id), make([]byte, padding)}}
}

func write(t *testing.T, s *Store, id uint32, records map[string]string) {
	t.Helper()
	must(t, s.Write(Change{Blobs: []Blob{blob(id, 0)}, Records: records, LastID: id}))
}

func allBytes(t *testing.T, dir string) (all []byte) {
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, name := range names {
		content, err := os.ReadFile(name)
		must(t, err)
		all = append(all, content...)
	}
	return all
}

func TestTheStoreAgreesWithAMap(t *testing.T) {
	dice, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	s, _ := open(t, dir)
	paddings, records, last := map[uint32]int{}, map[string]string{}, uint32(0)
	for range 40 {
		change := Change{Records: map[string]string{}}
		for range dice.IntN(4) {
			last += 1 + dice.Uint32N(3)
			paddings[last] = []int{0, 100, 100, packBytes / 5}[dice.IntN(4)]
			change.Blobs, change.LastID = append(change.Blobs, blob(last, paddings[last])), last
			name, record := fmt.Sprint("name", dice.IntN(5)), []string{"", fmt.Sprint("record", last)}[dice.IntN(2)]
			if change.Records[name], records[name] = record, record; record == "" {
				delete(records, name)
			}
		}
		must(t, s.Write(change))
		switch dice.IntN(8) {
		case 0:
			drop := func(id uint32) bool { return id%3 == last%3 }
			for done, err := false, error(nil); !done; must(t, err) {
				done, err = s.DropSome(drop)
			}
			maps.DeleteFunc(paddings, func(id uint32, _ int) bool { return drop(id) })
			if bytes.Contains(allBytes(t, dir), blob(last, 0).Parts[0]) {
				t.Fatalf("blob %d is still on the disk", last)
			}
		case 1:
			must(t, s.RewriteJournal(maps.All(records)))
		case 2:
			must(t, s.Close())
			var loaded map[string]string
			if s, loaded = open(t, dir); !maps.Equal(loaded, records) {
				t.Fatalf("the records are %v, want %v", loaded, records)
			}
		}
		if got := s.IDs().List; !slices.Equal(got, slices.Sorted(maps.Keys(paddings))) || s.LastID() != last {
			t.Fatalf("the ids are %v up to %d, want those of %v up to %d", got, s.LastID(), paddings, last)
		}
	}
	must(t, errors.Join(s.Verify(), s.Intact()))
	for id, padding := range paddings {
		for part, want := range blob(id, padding).Parts {
			if got, err := s.Read(id, part, nil); !bytes.Equal(got, want) || err != nil {
				t.Errorf("part %d of blob %d has %d bytes, %v", part, id, len(got), err)
			}
		}
	}
	if _, err := s.Read(last+1, 0, nil); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestACrashCostsOnlyTheLastChange(t *testing.T) {
	whole := t.TempDir()
	s, _ := open(t, whole)
	write(t, s, 1, map[string]string{"a": "first"})
	before := s.JournalBytes()
	write(t, s, 2, map[string]string{"a": "second"})
	after := s.JournalBytes()
	must(t, s.Close())
	for size := before; size < after; size++ {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(whole)))
		must(t, os.Truncate(filepath.Join(dir, "journal"), size))
		s, records := open(t, dir)
		if records["a"] != "first" || s.LastID() != 1 || bytes.Contains(allBytes(t, dir), blob(2, 0).Parts[0]) {
			t.Fatalf("cut at %d: %v, up to %d", size, records, s.LastID())
		}
		write(t, s, 2, nil)
		must(t, s.Verify())
	}
}

func TestDamageIsAnError(t *testing.T) {
	for name, content := range map[string][]byte{"emptied": nil, "zeroed": make([]byte, 12)} {
		dir := t.TempDir()
		s, _ := open(t, dir)
		write(t, s, 7, nil)
		must(t, os.WriteFile(s.packPath(1), content, 0o600))
		if _, err := s.Read(7, 0, nil); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s while open: %v", name, err)
		}
		must(t, s.Close())
		s, _, err := Open(dir)
		if err == nil {
			err = errors.Join(s.Verify(), s.Close())
		}
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("%s while closed: %v", name, err)
		}
	}
}

func TestAStoreOpensOnce(t *testing.T) {
	dir := t.TempDir()
	open(t, dir)
	if _, _, err := Open(dir); !errors.Is(err, ErrInUse) {
		t.Errorf("got %v", err)
	}
}

func TestRecompressingShrinksBlobsAndKeepsTheirData(t *testing.T) {
	dice, dir := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	s, _ := open(t, dir)
	want, last := map[uint32][2][]byte{}, uint32(0)
	add := func(count int) {
		var c Compressor
		var change Change
		for range count {
			last++
			var data, parts [2][]byte
			for i := range data {
				for range []int{0, 3, 3000}[dice.IntN(3)] {
					data[i] = fmt.Appendf(data[i], "line %d\n", dice.IntN(1e6))
				}
				if data[i] != nil {
					parts[i] = c.Compress(data[i])
				}
			}
			want[last], change.Blobs, change.LastID = data, append(change.Blobs, Blob{last, parts}), last
		}
		must(t, s.Write(change))
	}
	check := func() {
		t.Helper()
		must(t, errors.Join(s.Verify(), s.Intact()))
		for id, data := range want {
			for i := range data {
				part, err := s.Read(id, i, nil)
				must(t, err)
				if got, err := AppendData([]byte("x"), part); err != nil || string(got) != "x"+string(data[i]) {
					t.Fatalf("part %d of blob %d has %d bytes, want %d: %v", i, id, len(got)-1, len(data[i]), err)
				}
			}
		}
	}

	if add(2); s.HasDrafts() {
		t.Error("a small draft is to be recompressed")
	}
	for round := range 3 {
		first, before := s.IDs().List[0], s.Bytes()
		add(150)
		added := s.Bytes() - before
		if done, err := s.RecompressSome(first); !done || err != nil || !s.HasDrafts() {
			t.Fatalf("a draft of later blobs was not left alone: %v", err)
		}
		for done, err := false, error(nil); !done; must(t, err) {
			done, err = s.RecompressSome(last + 1)
		}
		if grown := s.Bytes() - before; grown > added*3/4 || s.HasDrafts() {
			t.Errorf("round %d: %d bytes are left of %d", round, grown, added)
		}
		check()
		for done, err := false, error(nil); !done; must(t, err) {
			done, err = s.DropSome(func(id uint32) bool { return id == last })
		}
		delete(want, last)
		must(t, s.Close())
		s, _ = open(t, dir)
		check()
	}
}

func TestACrashWhileRecompressingLeavesTheDraft(t *testing.T) {
	dir, crashed := t.TempDir(), t.TempDir()
	s, _ := open(t, dir)
	data := make([]byte, 2*leastRecompressed)
	for i := range data {
		data[i] = 'a' + byte(rand.New(rand.NewPCG(5, uint64(i))).IntN(16))
	}
	must(t, s.Write(Change{Blobs: []Blob{{1, [2][]byte{new(Compressor).Compress(data)}}}, LastID: 1}))
	must(t, s.Close())
	must(t, os.CopyFS(crashed, os.DirFS(dir)))
	s, _ = open(t, dir)
	_, err := s.RecompressSome(2)
	must(t, err)
	final, err := os.ReadFile(s.packPath(2))
	must(t, errors.Join(err, os.WriteFile(filepath.Join(crashed, "2.pack"), final[:len(final)/2], 0o600)))

	s, _ = open(t, crashed)
	part, err := s.Read(1, 0, nil)
	must(t, err)
	got, err := AppendData(nil, part)
	if _, stray := os.Stat(s.packPath(2)); err != nil || !bytes.Equal(got, data) || stray == nil || !s.HasDrafts() {
		t.Errorf("got %d bytes, %v; the half-written pack: %v", len(got), err, stray)
	}
}
