package indexer

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"turnlog/parse"
	"turnlog/search/index"
	"turnlog/search/projects"
)

const (
	// A batch is stored at whichever of these it reaches first.
	batchBytes, batchFiles = 8 << 20, 2000
	// What has been read is indexed and shown after the shorter time, and then ever less often.
	firstShowing, longestShowing = 500 * time.Millisecond, 8 * time.Second
	// readingBytes bounds the memory of the files that are parsed at once. One
	// that takes more is parsed alone.
	readingBytes = 512 << 20
	// manyFiles is more than agents write at once, and so worth a progress bar.
	manyFiles     = 50
	progressEvery = 250 * time.Millisecond
)

// read does jobs, the newest file first, and commits their changes in batches
// after those that are given. The last batch is not published.
func (r *run) read(jobs []*job, batch []index.Change) error {
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(b.modified, a.modified) })
	if len(jobs) > manyFiles {
		r.loop.beginBulk(len(jobs))
		r.loop.update(func(s *state) { s.FilesRead, s.FilesToRead, s.Searchable = 0, len(jobs), s.Searchable && r.rebuilding })
	}
	ctx, cancel := context.WithCancel(r.loop.ctx)
	defer cancel()
	next, total := startJobs(ctx, jobs), len(jobs)

	size, showAfter, shown, told := 0, firstShowing, time.Now(), time.Now()
	for done := 1; done <= total; done++ {
		read, err := next()
		if err != nil {
			return err
		}
		if r.accept(&read) {
			batch, size = append(batch, read.Change), size+read.Bytes()
		}
		if time.Since(told) > progressEvery {
			told = time.Now()
			r.loop.update(func(s *state) { s.FilesRead = min(done, s.FilesToRead) })
		}
		switch {
		case done == total:
			continue
		case time.Since(shown) >= showAfter:
			if err = r.writer.Commit(r.loop.ctx, r.learnProjects(batch)); err == nil {
				r.loop.publish(r.writer)
			}
			showAfter, shown = min(4*showAfter, longestShowing), time.Now()
		case size >= batchBytes || len(batch) >= batchFiles:
			err = r.writer.Store(r.learnProjects(batch))
		default:
			continue
		}
		if batch, size = nil, 0; err != nil {
			return err
		}
	}
	return r.writer.Commit(r.loop.ctx, r.learnProjects(batch))
}

// learnProjects has the disk asked about the folders of a batch's sessions, so that they show in the right project at once.
func (r *run) learnProjects(batch []index.Change) []index.Change {
	var workplaces []projects.Workplace
	for _, change := range batch {
		for _, s := range change.Sessions {
			workplaces = append(workplaces, s.Workplace())
		}
	}
	r.loop.opts.Disk.Learn(workplaces, true)
	return batch
}

// accept records the outcome of a job, and reports whether its change goes into the next batch.
func (r *run) accept(read *parseResult) bool {
	if r.took[read.Name] += read.took; read.Entry != nil && read.Entry.Database != "" {
		r.took[read.Entry.Database] += read.took // which is what events name
	}
	r.loop.tails.put(read.Name, read.tail)
	old := r.writer.Entry(read.Name)
	switch {
	case read.failure != "":
		r.loop.listing.Skipped[read.Name] = read.failure
		return false
	case len(read.Sessions) == 0 && old.Session() != nil && !old.IsCopy:
		r.remove(read.Change)
		return false
	}
	if old != nil && old.IsCopy && dropsVersions(old, read.Change) {
		r.writer.Erase()
	}
	r.noteChanged(old)
	for _, s := range read.Sessions {
		r.noteProjects(s.Session)
		if r.report.MessagesIndexed += s.Messages; !r.walked {
			r.changed[sessionID{s.Agent, s.ID}] = true
		}
	}
	return true
}

// startJobs does the jobs on several cores. Next returns one result at each call.
// The goroutines touch nothing but the files, so a cancelled run need not wait
// for a huge one to end.
func startJobs(ctx context.Context, jobs []*job) (next func() (parseResult, error)) {
	queue, results := make(chan *job, len(jobs)), make(chan *parseResult, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	clear(jobs) // so that each is freed once it is done
	// Parsing goes on during a commit, for as long as what is ready fits in a batch.
	ready := semaphore.NewWeighted(batchBytes)
	weight := func(r *parseResult) int64 { return int64(min(r.Bytes(), batchBytes)) }
	var room *memoryBudget
	many := len(jobs) > manyFiles
	for range min(len(jobs), runtime.GOMAXPROCS(0), 16) {
		if room == nil {
			room = newMemoryBudget()
		}
		go func() {
			var w worker
			if many {
				w.buffers = new(parse.Buffers)
			}
			for j := range queue {
				held := reservation{memoryBudget: room}
				w.reserve = held.growTo
				if held.growTo(parse.MemoryPerByte * j.size); ctx.Err() == nil {
					if read := j.do(&w); ready.Acquire(ctx, weight(&read)) == nil {
						results <- &read
					}
				}
				if held.bytes == room.total {
					w.encoder = index.Encoder{} // its buffer may be huge
				}
				room.Release(held.bytes)
			}
		}()
	}
	return func() (parseResult, error) {
		select {
		case read := <-results:
			ready.Release(weight(read))
			return *read, nil
		case <-ctx.Done():
			return parseResult{}, ctx.Err()
		}
	}
}

// memoryBudget is shared by the files that are parsed at once.
type memoryBudget struct {
	*semaphore.Weighted
	total int64
}

func newMemoryBudget() *memoryBudget {
	total := min(readingBytes, parse.MemoryLimit()/2)
	return &memoryBudget{semaphore.NewWeighted(total), total}
}

type reservation struct {
	*memoryBudget
	bytes int64
}

// growTo waits until so much is free. A packed file, or one of odd shape, turns
// out to need more than its size said.
func (r *reservation) growTo(bytes int64) {
	if bytes = min(bytes, r.total); bytes > r.bytes {
		r.Release(r.bytes)
		_ = r.Acquire(context.Background(), bytes) // every holder finishes
		r.bytes = bytes
	}
}
