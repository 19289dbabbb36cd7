package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/keep"
	"turnlog/search/query"
	"turnlog/search/roots"
	"turnlog/search/store"
)

// reading is the outcome of reading one file.
type reading struct {
	name  string
	entry *entry // nil takes the file out of the catalog
	// turns are those that are new or changed. Their entries in the Outline, in
	// the same order, have no Revision yet.
	turns    []store.Turn
	ledger   []byte
	messages int
	// failure says why the file cannot be read just now. Its entry stays.
	failure string
	took    time.Duration
}

func (r *reading) bytes() (total int) {
	for _, turn := range r.turns {
		total += len(turn.Halves[store.Talk]) + len(turn.Halves[store.Work])
	}
	return total
}

// readFile parses a transcript, and packs the turns that its old entry lacks.
// For reserve, see parse.Source.
func readFile(file found, old *entry, packer *store.Packer, reserve func(int64)) (r reading) {
	defer func(start time.Time) { r.took = time.Since(start) }(time.Now())
	e := &entry{Stamp: file.stamp, Kept: file.kept}
	r = reading{name: file.name(), entry: e}
	defer func() {
		if cause := recover(); cause != nil { // from outside the format's reader, which has a guard of its own
			r = reading{name: file.name(), entry: &entry{Stamp: file.stamp, Kept: file.kept, Problem: fault(cause).Error()}}
		}
	}()

	read := e.readOriginal
	if file.kept {
		read = e.readCopy
	}
	transcript, err := read(file, reserve)
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.entry = nil
	case unreadable:
		r.entry, r.failure = nil, roots.Cause(err)
	case errors.Is(err, agents.ErrEmpty):
	case errors.Is(err, parse.ErrMemory):
		e.Problem, e.Memory = err.Error(), parse.MemoryLimit()
	case err != nil:
		e.Problem = err.Error()
	default:
		r.addTurns(transcript, old, packer)
	}
	return r
}

func fault(panicked any) error { return fmt.Errorf("a fault in turnlog: %v", panicked) }

func (e *entry) readOriginal(file found, reserve func(int64)) (*parse.Session, error) {
	e.Racy = file.stamp.racy()
	if file.key != "" {
		e.Database = file.path
	}
	src := &parse.Source{Path: file.path, Key: file.key, Reserve: reserve}
	format, err := agents.Detect(src)
	if file.named && (errors.Is(err, agents.ErrEmpty) || errors.Is(err, agents.ErrUnrecognised)) {
		format, err = agents.Unknown, nil
	}
	if err != nil {
		return nil, err
	}
	e.Shared = sharedStamp(format, file.path)
	transcript, err := parse.Read(format, src)
	if err != nil {
		return nil, err
	}
	e.Sides = map[string]stamp{}
	for _, path := range src.Sides() {
		e.Sides[path] = stampAt(path)
		e.Racy = e.Racy || e.Sides[path].racy()
	}
	e.Session, e.Copy, e.Process = summarize(transcript, file, format), transcript.Copy, transcript.Process
	return transcript, nil
}

func (e *entry) readCopy(file found, reserve func(int64)) (*parse.Session, error) {
	kept, err := keep.Read(file.path)
	if err != nil {
		return nil, err
	}
	defer kept.Close()
	format := agents.Named(kept.Format)
	src := kept.Source()
	src.Reserve = reserve
	transcript, err := parse.Read(format, src)
	if err != nil {
		return nil, err
	}
	if kept.Title != "" { // which may have come from a file shared with other sessions
		transcript.Title, transcript.Untitled = kept.Title, false
	}
	transcript.Resume, transcript.Pending = parse.Resume{}, nil // its agent no longer has it
	original := found{path: kept.Path, key: kept.Row, stamp: stamp{kept.Size, kept.Modified.UnixNano()}}
	e.Session, e.FileID = summarize(transcript, original, format), kept.FileID
	return transcript, nil
}

func (r *reading) addTurns(transcript *parse.Session, old *entry, packer *store.Packer) {
	addTitle(transcript)
	stored := map[int]TurnInfo{}
	for _, info := range old.outline() {
		stored[info.ID] = info
	}
	var ledger store.Ledger
	s := r.entry.Session
	started := s.StartedAt
	for i := range transcript.Turns {
		turn := &transcript.Turns[i]
		started = cmp.Or(turn.StartedAt, started)
		info := TurnInfo{ID: turn.ID, Hash: packer.Hash(turn), Shape: keep.ShapeOf(turn), Unix: started.Unix()}
		if was, ok := stored[turn.ID]; ok && was.Hash == info.Hash {
			info.Revision = was.Revision
		} else {
			r.pack(turn, packer)
		}
		s.Outline = append(s.Outline, info)
		ledger.Add(turn, info.Unix)
	}
	r.ledger = ledger.Encode()
}

// addTitle puts a session's title into its first turn, to be found there.
func addTitle(transcript *parse.Session) {
	if transcript.Untitled || len(transcript.Turns) == 0 {
		return
	}
	first := &transcript.Turns[0]
	if first.ID == 0 && len(transcript.Turns) > 1 {
		first = &transcript.Turns[1]
	}
	first.Items = append(slices.Clip(first.Items), parse.Item{Type: query.Title, Content: transcript.Title})
}

func (r *reading) pack(turn *parse.Turn, packer *store.Packer) {
	talk := store.Section{StartedAt: turn.StartedAt, Withdrawn: turn.Withdrawn}
	work := store.Section{Items: make([]parse.Item, 0, len(turn.Items))}
	for i := range turn.Items {
		item := &turn.Items[i]
		talk.Facts = append(talk.Facts, query.FactsOf(item)...)
		if query.ScopeOf(item)&query.Talk == 0 {
			work.Items = append(work.Items, *item)
			continue
		}
		talk.Items = append(talk.Items, *item)
		if item.Type != query.Title {
			r.messages++
		}
	}
	slices.Sort(talk.Facts)
	talk.Facts = slices.Compact(talk.Facts)
	r.turns = append(r.turns, store.Turn{Halves: [2][]byte{store.Talk: packer.Pack(&talk), store.Work: packer.Pack(&work)}})
}
