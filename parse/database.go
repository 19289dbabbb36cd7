package parse

import (
	"io"
	"time"
)

// Database is a file of many sessions, which may hold other things too. It is
// never served or copied as a whole. Format.Read reads the session that
// Source.Key names.
type Database struct {
	// Claims reports whether a path is that of such a file.
	Claims func(path string) bool
	// Companions lists the files beside it in which changes may show first.
	Companions func(path string) []string
	// List names the sessions in the file.
	List func(path string) ([]Listed, error)
	// ListRecent is List for only the sessions that were last added to, in a time that
	// does not depend on how many others there are. Optional.
	ListRecent func(path string) ([]Listed, error)
	// Dump writes one session's rows as text, and nothing else. The format
	// recognises and reads such a dump as it does the original.
	Dump func(src *Source, w io.Writer) error
}

// Listed is a session in a Database. It is read again when Size or Modified changes.
type Listed struct {
	Key      string
	Size     int64 // its bytes, or as near as is cheap to tell
	Modified time.Time
}

// NewListed puts a checksum of the session in place of its time's fraction of a second,
// since a rename or an undo may change neither its size nor its time.
func NewListed(key string, size int64, latest time.Time, checksum uint32) Listed {
	return Listed{Key: key, Size: size, Modified: time.Unix(max(0, latest.Unix()), int64(checksum)%int64(time.Second))}
}
