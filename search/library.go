// Package search knows what is on disk. It finds transcripts, keeps them parsed
// and indexed as they change, and answers queries. This package only wires the
// others together; docs/architecture.md says what each does.
package search

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/engine"
	"turnlog/search/gctarget"
	"turnlog/search/index"
	"turnlog/search/indexer"
	"turnlog/search/marks"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/search/scan"
	"turnlog/search/status"
)

// Options say what a Library holds.
type Options struct {
	Dir   string // of the index, which no other process may use
	Roots []roots.Root
	// DataDir holds the kept copies and stars. Without it, nothing can be kept or starred.
	DataDir string
	// OwnsData says that the copies are shown even if their originals were outside Roots.
	OwnsData bool
	// OnDamage is called when a damaged index is thrown away to be built again. Optional.
	OnDamage func()
	// RefreshesAtOnce lets Open walk the roots while it loads the index. The first Refresh then
	// misses what has changed since.
	RefreshesAtOnce bool
}

// Library is the transcripts below some roots. It is safe for concurrent use.
type Library struct {
	index.Reader // the catalog, and the turns and facts of its sessions
	Engine       *engine.Engine

	folder  *index.Folder
	indexer *indexer.Indexer
	disk    *projects.Disk
	changed status.Signal

	// These are nil without Options.DataDir.
	archive *archive.Archive
	marks   *marks.Store
	keeper  *archive.Keeper

	ctx   context.Context // ends at Close
	stop  context.CancelFunc
	mu    sync.Mutex // orders the start of a task with Close
	tasks sync.WaitGroup
}

// Open opens the index, or makes one. What it already holds can be read at once;
// Follow or Refresh brings it up to date.
func Open(opts Options) (*Library, error) {
	l := &Library{}
	l.disk = projects.OpenDisk(opts.DataDir, func() { l.indexer.Republish() })
	if opts.DataDir != "" {
		l.marks = marks.Open(opts.DataDir)
	}
	defer gctarget.Pause()()
	var listing *scan.Listing
	var walking sync.WaitGroup
	if opts.RefreshesAtOnce {
		walking.Go(func() { listing, _ = scan.Walk(context.Background(), opts.Roots, nil) }) // only the context can fail it
	}
	folder, damaged, err := index.OpenFolder(opts.Dir, opts.Roots, l.overlay)
	if walking.Wait(); err != nil {
		return nil, indexer.WriteError(opts.Dir, err)
	}
	if opts.OnDamage == nil {
		opts.OnDamage = func() {}
	}
	if damaged {
		opts.OnDamage()
	}
	l.Reader, l.folder = folder.Reader(), folder
	l.ctx, l.stop = context.WithCancel(context.Background())
	if opts.DataDir != "" {
		l.archive = archive.Open(opts.DataDir, filepath.Join(opts.Dir, "copies"))
	}
	l.indexer = indexer.Start(indexer.Options{
		Folder: folder, Roots: opts.Roots, Listing: listing, Archive: l.archive, OwnsArchive: opts.OwnsData,
		Disk: l.disk, Changed: &l.changed, OnPoll: l.reloadMarks, OnDamage: opts.OnDamage,
	})
	l.Engine = engine.New(engine.Options{Folder: folder, Marks: l.Marks, Searchable: l.indexer.Searchable, Closing: l.ctx})
	if l.archive != nil {
		l.keeper = archive.NewKeeper(l.archive, l.marks, l.indexer, func() {
			l.indexer.Wake()
			l.changed.Notify()
		})
	}
	return l, nil
}

func (l *Library) reloadMarks() {
	if l.marks != nil && l.marks.Reload() {
		l.indexer.Republish()
		l.changed.Notify()
	}
}

// Close stops all work and closes the index.
func (l *Library) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stop()
	l.indexer.Close()
	l.tasks.Wait()
	if l.archive != nil {
		l.archive.SaveCache()
	}
	l.changed.Notify()
	return l.folder.Close()
}

// start runs a task that Close waits for. It reports false after Close.
func (l *Library) start(task func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() == nil {
		l.tasks.Go(task)
	}
	return l.ctx.Err() == nil
}

// Follow keeps the index and the copies up to date in the background, until Close.
func (l *Library) Follow() { l.follow(scan.WatchBudget()) }

func (l *Library) follow(watchBudget int) {
	l.indexer.Follow(watchBudget)
	if l.keeper != nil {
		l.start(func() { l.keeper.Follow(l.ctx, l.changed.Next) })
	}
}

// Refresh brings the index and the copies up to date, or with rebuild builds the
// index anew, and waits until it is complete. If ctx ends first, the work goes on.
func (l *Library) Refresh(ctx context.Context, rebuild bool) (status.Refresh, error) {
	var report status.Refresh
	attempt := func() (err error) {
		if report, err = l.indexer.Scan(rebuild); err != nil {
			return err
		}
		if l.keeper != nil {
			l.keeper.Sync(l.ctx)
		}
		return l.indexer.Settle()
	}
	done := make(chan error, 1)
	started := l.start(func() {
		err := attempt()
		if err != nil && l.ctx.Err() == nil && !errors.Is(err, index.ErrPostponed) {
			err = attempt() // which repairs the index first
		}
		done <- err
	})
	if !started {
		return status.Refresh{}, index.ErrClosed
	}
	select {
	case err := <-done:
		return report, err
	case <-ctx.Done():
		return status.Refresh{}, ctx.Err()
	}
}

// Rescan is Refresh without the waiting, for a library that follows its files.
func (l *Library) Rescan(rebuild bool) { l.indexer.Rescan(rebuild) }

// SetRoots changes where the library looks.
func (l *Library) SetRoots(all []roots.Root) { l.indexer.SetRoots(all) }

// Changed returns a channel that is closed at the next change of the sessions,
// the marks or the status. Take it before reading them, so as to miss nothing.
func (l *Library) Changed() <-chan struct{} { return l.changed.Next() }

// Status says how far the index is.
func (l *Library) Status() status.Index {
	s := l.indexer.Status()
	if l.keeper != nil {
		s.KeepProblem = l.keeper.Problem()
	}
	return s
}

// Roots lists the roots, and what the last scan found of each.
func (l *Library) Roots() []status.Root { return l.indexer.RootStatus() }

// Skipped lists the files that could not be read, by path.
func (l *Library) Skipped() []status.Skipped {
	if l.archive == nil {
		return l.indexer.Skipped(nil)
	}
	problems := l.archive.Problems()
	if _, err := l.marks.Current(); err != nil {
		problems[l.marks.Path()] = roots.Cause(err)
	}
	return l.indexer.Skipped(problems)
}

// DiskBytes returns the size of the index.
func (l *Library) DiskBytes() int64 { return l.folder.DiskBytes() }

// ErrNoKeeper is the answer to keeping or starring in a library without a data folder.
var ErrNoKeeper = errors.New("nothing can be kept, starred, renamed or hidden in a run that shows named paths")

// Keeper returns what keeps copies and sets stars, or ErrNoKeeper.
func (l *Library) Keeper() (*archive.Keeper, error) {
	if l.keeper == nil {
		return nil, ErrNoKeeper
	}
	return l.keeper, nil
}

// Marks returns the stars, and whether everything is kept. If their file cannot
// be read, Status says so.
func (l *Library) Marks() *marks.Marks {
	if l.keeper == nil {
		return marks.None
	}
	return l.keeper.Marks()
}

// Forget deletes the copies of a session and its sub-agents. With earlierOnly, or
// if s is an earlier version, it deletes only their earlier versions. It waits until
// the text has left the index's files too. If ctx ends first, that goes on.
func (l *Library) Forget(ctx context.Context, s *catalog.Session, earlierOnly bool) error {
	keeper, err := l.Keeper()
	if err != nil {
		return err
	}
	forget := keeper.Forget
	if earlierOnly || s.Version != nil {
		forget = keeper.ForgetEarlier
	}
	if s = l.Snapshot().Session(s.MainKey()); s == nil {
		return catalog.ErrNotFound
	}
	err = forget(l.ctx, s)
	_, refreshErr := l.Refresh(ctx, false)
	return cmp.Or(err, refreshErr)
}
