package parse

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// Tail reads a transcript each time that it changes. Of a log that has only grown
// it reads what was appended, and otherwise the whole. Either way the result is
// that of Read. A Tail is for one goroutine, and holds no file open.
type Tail struct {
	Format *Format
	Path   string
	Window Window

	b       *Builder // nil if the next reading is a whole one
	reader  Reader
	lines   lineReader
	prefix  prefix
	file    fs.FileInfo // as it was at the last reading
	resumed bool        // this is not the reader's first batch
	// verified says that the prefix and the sidecars were checked whole at the last reading.
	verified bool
	widened  int
}

// Window is how much of the end of a log stays in memory, where later records can
// amend it: at least so many turns, and as many more as make so many items or bytes.
type Window struct{ Turns, Items, Bytes int }

// NewTail returns a Tail that has read nothing yet.
func NewTail(format *Format, path string) *Tail {
	return &Tail{Format: format, Path: path, Window: Window{Turns: 3, Items: 512, Bytes: 2 << 20}}
}

// Update is what a Tail has read. It is valid until the next reading.
type Update struct {
	// Session has only the turns that follow the unchanged ones.
	*Session
	// Unchanged counts the turns at the start that are as the last Update had them,
	// and UnchangedItems the items at the start of the next turn.
	Unchanged, UnchangedItems int
	Sidecars                  []Sidecar
	// Reread says why the whole file was read although it had been before, if it was.
	Reread string
}

// Read returns the session as it is now. With verify, it checks all that it has read
// before against the file, even if that has grown. For reserve, see Source.
func (t *Tail) Read(verify bool, reserve func(int64)) (update Update, err error) {
	var reread rereadError
	if t.b != nil {
		t.b.src.Reserve = reserve
		err = catchPanics(t.Format, func() (err error) { update, err = t.resume(verify); return err })
		errors.As(err, &reread)
	}
	if t.b == nil || reread != "" {
		t.widen(reread)
		err = catchPanics(t.Format, func() (err error) { update, err = t.start(reserve); return err })
		update.Reread = string(reread)
	}
	// The start of a short file decides whether it is a log at all, so a broken one may yet change that.
	if err != nil || t.reader == nil || t.lines.stuck || !t.lines.started || t.lines.brokenStart && t.file.Size() < HeadBytes {
		t.Reset()
	}
	return update, err
}

// widen keeps more in memory for a log that refers far back, since it may do so
// again and again, as while a background task reports its progress.
func (t *Tail) widen(cause rereadError) {
	const factor, mostTimes = 4, 3
	if cause == errReleased && t.widened < mostTimes {
		t.Window.Items, t.Window.Bytes, t.widened = factor*t.Window.Items, factor*t.Window.Bytes, t.widened+1
	}
}

// Reset has the next reading be a whole one.
func (t *Tail) Reset() { t.b, t.reader, t.lines = nil, nil, lineReader{} }

// Resumable reports whether the next reading can go on from the last.
func (t *Tail) Resumable() bool { return t.b != nil }

// Verified reports whether the last reading checked all of the file and its sidecars.
func (t *Tail) Verified() bool { return t.verified }

// Memory estimates the bytes that the Tail holds.
func (t *Tail) Memory() int64 {
	const perItem, perReleasedItem = 1500, 50
	if t.b == nil {
		return 0
	}
	return int64(2*textBytes(t.b.shown.items) + perItem*len(t.b.shown.items) + perReleasedItem*t.b.released.items)
}

func (t *Tail) start(reserve func(int64)) (Update, error) {
	src := &Source{Path: t.Path, Reserve: reserve, followed: true}
	b := newBuilder(src)
	b.Agent, b.tail = t.Format.Name, t
	t.b, t.reader, t.lines, t.prefix, t.resumed, t.verified = b, nil, lineReader{b: b}, prefix{}, false, true
	if err := t.Format.Read(src, b); err != nil {
		return Update{}, err
	}
	if t.reader == nil { // it is no log that can be followed, and has been read
		b.tail = nil
		update := b.assemble()
		update.Sidecars = src.Sidecars()
		return update, nil
	}
	file, info, err := openRegular(t.Path)
	if err != nil {
		return Update{}, err
	}
	defer file.Close()
	if start := make([]byte, len(utf8BOM)); readsAt(file, start, 0) && string(start) == utf8BOM {
		t.prefix.add(utf8BOM)
	}
	t.lines.took = t.prefix.add
	return t.readAppended(file, info)
}

const utf8BOM = "\uFEFF"

// canFollow reports whether an offset in the text is one in the file, give or take a byte order mark.
func (t *Tail) canFollow() bool {
	file, _, err := openRegular(t.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	return !t.b.src.compressed() && readsAt(file, start, 0) && string(start) != "\xff\xfe" && string(start) != "\xfe\xff"
}

func (t *Tail) resume(verify bool) (Update, error) {
	const fewSidecars = 32
	file, info, err := openRegular(t.Path)
	if err != nil {
		return Update{}, err
	}
	defer file.Close()
	if !os.SameFile(info, t.file) || info.Size() < t.prefix.size {
		return Update{}, rereadError("the file was replaced or shortened")
	}
	// A change that adds nothing must lie in what was read.
	verify = verify || info.Size() <= t.file.Size() && !info.ModTime().Equal(t.file.ModTime())
	whole, withSidecars := verify || t.prefix.size <= checkedWhole, verify || len(t.b.src.sidecars) <= fewSidecars
	if !t.prefix.matches(file, whole) {
		return Update{}, rereadError("the file was rewritten")
	}
	if withSidecars && t.b.src.sidecarsChanged() {
		return Update{}, rereadError("a sidecar has changed")
	}
	t.resumed, t.verified = true, whole && withSidecars
	return t.readAppended(file, info)
}

// readAppended reads the records after the prefix, and finishes the session.
func (t *Tail) readAppended(file *os.File, info fs.FileInfo) (Update, error) {
	b, unread := t.b, info.Size()-t.prefix.size
	if err := b.src.checkLimits(info.Size(), position{t.prefix.size, t.lines.lines}); err != nil {
		return Update{}, err
	}
	t.file, b.src.finishSidecars = info, nil
	t.lines.read(io.NewSectionReader(file, t.prefix.size, unread), func(record *Record) bool {
		t.reader.Record(record)
		return true
	})
	flush(t.reader)

	before := b.progress
	b.Unknown, b.undo, b.finishAt, b.src.finishSidecars = maps.Clone(b.Unknown), []func(){}, b.Len(), map[string]Sidecar{}
	t.reader.Finish()
	update := b.assemble()
	old := b.releasable(t.Window)
	for _, undo := range slices.Backward(b.undo) {
		undo()
	}
	b.progress, b.undo = before, nil
	b.cells = slices.Delete(b.cells, b.finishAt-b.released.items, len(b.cells))
	b.release(old)

	update.Sidecars, b.src.Reserve = b.src.Sidecars(), nil
	return update, nil
}
