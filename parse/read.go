package parse

import (
	"fmt"
)

// Read reads one transcript in the given format.
func Read(format *Format, src *Source) (*Session, error) { return (*Buffers)(nil).Read(format, src) }

// Read is the function Read, with turns that last only until Release. The buffers may be nil.
func (m *Buffers) Read(format *Format, src *Source) (*Session, error) {
	var update Update
	err := catchPanics(format, func() error {
		b := newBuilder(src)
		b.Agent = format.Name
		m.lend(b)
		err := format.Read(src, b)
		if err == nil {
			update = b.assemble()
		}
		return err
	})
	return update.Session, err
}

// catchPanics turns a panic in a format's reader into an error, so that it costs this file only.
func catchPanics(format *Format, read func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case outOfMemory:
			err = cause.error
		case rereadError:
			err = cause
		default:
			err = fmt.Errorf("a fault in turnlog's %s reader: %v", format.Label, cause)
		}
	}()
	return read()
}

// Reader reads a log: a file of JSON lines that its agent appends to. It is given
// each record once, however often the file grows.
//
// What it keeps must stay small. It keeps a Ref in place of an *Item, a Table
// in place of a map by id, and no Record for long.
type Reader interface {
	// Record takes the next record.
	Record(*Record)
	// Finish adds what holds only because the log ends here, such as waits. More
	// records may follow, so the Builder undoes all that was done through it, a Ref, a
	// Table or Set. Declare Finish on a value receiver, and change nothing else.
	Finish()
}

// Flusher is a Reader with work to do after each batch of records, before Finish.
// That work is not undone. A reader that holds records back, because later ones may
// rewrite them, adds the older ones here and the latest in Finish.
type Flusher interface{ Flush() }

// ReadLog gives the transcript's records to a reader. It must be the last thing that Format.Read does.
func (b *Builder) ReadLog(reader Reader) error {
	if b.tail != nil && b.tail.canFollow() {
		b.tail.reader = reader
		return nil
	}
	err := b.src.Records(b, func(record *Record) bool {
		reader.Record(record)
		return true
	})
	if err == nil {
		flush(reader)
		reader.Finish()
	}
	return err
}

func flush(reader Reader) {
	if flusher, ok := reader.(Flusher); ok {
		flusher.Flush()
	}
}

// rereadError is the panic by which a Builder abandons a resumed reading.
type rereadError string

func (e rereadError) Error() string { return string(e) }

const errReleased = rereadError("a record refers to an old turn")

// Reread is for a record that changes what an earlier batch has settled. It stops the
// reader, and a new one reads the whole log. In the first batch it does nothing.
func (b *Builder) Reread(why string) {
	if b.tail != nil && b.tail.resumed {
		panic(rereadError(why))
	}
}

// Growing reports whether more batches of records may follow.
func (b *Builder) Growing() bool { return b.tail != nil }
