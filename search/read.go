package search

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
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
func readFile(file found, old *entry, packer *store.Packer) (r reading) {
	defer func(start time.Time) { r.took = time.Since(start) }(time.Now())
	e := &entry{Stamp: file.stamp, Racy: file.stamp.racy()}
	r = reading{name: file.name(), entry: e}

	if file.key != "" {
		e.Database = file.path
	}
	src := &parse.Source{Path: file.path, Key: file.key}
	format, err := agents.Detect(src)
	if file.named && (errors.Is(err, agents.ErrEmpty) || errors.Is(err, agents.ErrUnrecognised)) {
		format, err = agents.Unknown, nil
	}
	var transcript *parse.Session
	if err == nil {
		e.Shared = sharedStamp(format, file.path)
		transcript, err = parse.Read(format, src)
	}
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return reading{name: file.name()}
	case unreadable:
		return reading{name: file.name(), failure: roots.Cause(err)}
	case errors.Is(err, agents.ErrEmpty):
		return r
	case err != nil:
		e.Problem = err.Error()
		return r
	}

	e.Sides = map[string]stamp{}
	for _, path := range src.Sides() {
		e.Sides[path] = stampAt(path)
		e.Racy = e.Racy || e.Sides[path].racy()
	}
	e.Session, e.Copy, e.Process = summarize(transcript, file), transcript.Copy, transcript.Process
	e.Session.Format = format.Name
	addTitle(transcript)
	stored := map[int]TurnInfo{}
	for _, info := range old.outline() {
		stored[info.ID] = info
	}
	var ledger store.Ledger
	started := e.Session.StartedAt
	for i := range transcript.Turns {
		turn := &transcript.Turns[i]
		started = cmp.Or(turn.StartedAt, started)
		info := TurnInfo{ID: turn.ID, Hash: packer.Hash(turn), Unix: started.Unix()}
		if was, ok := stored[turn.ID]; ok && was.Hash == info.Hash {
			info.Revision = was.Revision
		} else {
			r.pack(turn, packer)
		}
		e.Session.Outline = append(e.Session.Outline, info)
		ledger.Add(turn, info.Unix)
	}
	r.ledger = ledger.Encode()
	return r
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
