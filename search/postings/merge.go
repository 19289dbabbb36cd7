package postings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
)

// ErrReclaim is wrapped by a failure of Reclaim, which leaves the index as usable as it was.
var ErrReclaim = errors.New("deleted words are still in the index's files")

// rewriteEach makes Bleve rewrite each segment that has deleted documents, and no other.
var rewriteEach = mergeplan.MergePlanOptions{
	SegmentsPerMergeTask: 1,
	MaxSegmentSize:       mergeplan.MaxSegmentSizeLimit,
	CalcBudget:           func(int64, int64, *mergeplan.MergePlanOptions) int { return 0 },
}

// mergeIntoOne follows rewriteEach when much was deleted, since each segment repeats
// many of the others' terms. It cannot replace it: a merge that drops documents loses
// Bleve's short encoding of terms with one posting, and only the next merge restores that.
var mergeIntoOne = mergeplan.MergePlanOptions{
	SegmentsPerMergeTask: math.MaxInt,
	MaxSegmentSize:       rewriteEach.MaxSegmentSize,
	CalcBudget:           rewriteEach.CalcBudget,
	ScoreSegments:        func(s []mergeplan.Segment, _ *mergeplan.MergePlanOptions) float64 { return -float64(len(s)) },
}

// Reclaim returns once no file holds a term of a deleted document. Bleve does the
// work, and goes on with it if ctx ends first. It is for one goroutine.
func (x *Index) Reclaim(ctx context.Context) error {
	for {
		failed := x.mergeFailure.next()
		if x.merged == nil {
			segments, live, deleted, err := x.count()
			switch {
			case err != nil:
			case deleted > 0:
				err = x.startMerge(segments, &rewriteEach)
			case x.deleted > live/4:
				x.deleted = 0
				err = x.startMerge(segments, &mergeIntoOne)
			default:
				return x.awaitOldFiles(ctx)
			}
			if err != nil {
				return err
			}
		}
		select {
		case err := <-x.merged:
			if x.merged = nil; err != nil {
				return fmt.Errorf("%w: %w", ErrReclaim, err)
			}
		case <-failed.Done():
			return fmt.Errorf("%w: %w", ErrReclaim, context.Cause(failed))
		case <-x.crashed.Done():
			return context.Cause(x.crashed)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// mergeNothing is a plan that only waits for its turn.
var mergeNothing = mergeplan.MergePlanOptions{
	MaxSegmentSize: rewriteEach.MaxSegmentSize,
	CalcBudget:     func(int64, int64, *mergeplan.MergePlanOptions) int { return math.MaxInt },
}

// AwaitMerges lets Bleve finish its merges, if there are so many segments that a search would notice.
// It then goes on as Reclaim.
func (x *Index) AwaitMerges(ctx context.Context) error {
	const manySegments = 16
	if x.merged == nil {
		segments, _, _, err := x.count()
		if err != nil || segments < manySegments {
			return err
		}
		if err := x.startMerge(segments, &mergeNothing); err != nil {
			return err
		}
	}
	return x.Reclaim(ctx)
}

// count counts the segments, and the documents in their files.
func (x *Index) count() (segments int, live, deleted int64, err error) {
	snapshot, err := snapshotOf(x.bleve)
	if err != nil {
		return 0, 0, 0, err
	}
	defer snapshot.Close()
	for _, s := range snapshot.Segments() {
		live += s.LiveSize()
		deleted += s.FullSize() - s.LiveSize()
	}
	return len(snapshot.Segments()), live, deleted, nil
}

func (x *Index) startMerge(segments int, plan *mergeplan.MergePlanOptions) error {
	// Bleve plans no merge for a lone segment.
	if segments == 1 {
		if err := x.write([]*document.Document{newDocument(fillerDocument, 0)}, nil); err != nil {
			return err
		}
	}
	x.merged = make(chan error, 1)
	go func(engine *scorch.Scorch, done chan<- error) {
		done <- engine.ForceMerge(context.Background(), plan)
	}(engineOf(x.bleve), x.merged)
	return nil
}

// awaitOldFiles waits for Bleve to delete the segments that it has merged into
// others. It does that after a write, once no search reads them.
func (x *Index) awaitOldFiles(ctx context.Context) error {
	const longestWait = 30 * time.Second
	for pause, waited := time.Millisecond, time.Duration(0); waited < longestWait; pause, waited = min(2*pause, time.Second), waited+pause {
		files, _ := fs.Glob(os.DirFS(segmentsDir(x.dir)), "*.zap") // the pattern is sound
		current, err := segmentFiles(x.bleve)
		if err != nil || !slices.ContainsFunc(files, func(name string) bool { return !slices.Contains(current, filepath.Join(segmentsDir(x.dir), name)) }) {
			return err
		}
		if err := x.write(nil, nil); err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return fmt.Errorf("%w: its old files are in use", ErrReclaim)
}
