package changes

import (
	"context"
	"fmt"

	"turnlog/parse"
	"turnlog/search/changes/compose"
)

// maxNetEdits bounds the work for one file.
const maxNetEdits = 2000

var errTooManyEdits = fmt.Errorf("the limit is %d edits of one file", maxNetEdits)

// Net is what the edits of a file that count come to together.
type Net struct {
	Diff           string // empty if they cancel out
	Added, Removed int
	// Shifted says that something else has changed the file between them. The Diff does not have that.
	Shifted bool

	// Problem says why the edits cannot be composed, and At is the first that could not be joined.
	// The other fields are then empty.
	Problem error
	At      *Change
}

// NetChanges composes the edits of each file. One with no edit that counts gets no Net.
func NetChanges(ctx context.Context, r Reader, files []*FileChanges) (map[*FileChanges]*Net, error) {
	nets := map[*FileChanges]*Net{}
	var all []*Change
	for _, file := range files {
		if edits := applied(file.Changes); len(edits) > maxNetEdits {
			nets[file] = &Net{Problem: errTooManyEdits, At: edits[maxNetEdits]}
		} else {
			all = append(all, edits...)
		}
	}
	details, err := Details(ctx, r, all) // at once, since a turn often edits many files
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if file.Edits > 0 && nets[file] == nil {
			nets[file], details = netOf(file, details[:file.Edits]), details[file.Edits:]
		}
	}
	return nets, nil
}

func netOf(file *FileChanges, edits []Detail) *Net {
	if len(edits) == 1 {
		return &Net{Diff: edits[0].Diff, Added: edits[0].Added, Removed: edits[0].Removed}
	}
	if file.isNew && file.Op == parse.OpDelete {
		return &Net{}
	}
	var composed compose.File
	for i := range edits {
		d := &edits[i]
		if err := composed.Apply(compose.Edit{Op: d.Op, Diff: d.Diff, Fragment: !d.wholeLines, Overwrites: d.overwritesUnseen(nil)}); err != nil {
			return &Net{Problem: err, At: d.Change}
		}
	}
	counted := parse.EditFromDiff(file.Path, composed.Diff())
	return &Net{Diff: counted.Diff, Added: counted.Added, Removed: counted.Removed, Shifted: composed.Shifted()}
}
