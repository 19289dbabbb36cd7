package parse

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// Read reads one transcript in the given format. A panic in the format's
// reader becomes an error, so that it costs this file only.
func Read(format *Format, src *Source) (session *Session, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case outOfRoom:
			session, err = nil, cause.error
		default:
			session, err = nil, fmt.Errorf("a fault in turnlog's %s reader: %v", format.Label, cause)
		}
	}()
	var b Builder
	b.Agent = format.Name
	if err := format.Read(src, &b); err != nil {
		return nil, err
	}
	b.ID = cmp.Or(b.ID, Stem(src.Path))
	return b.Finish(), nil
}

// Stem returns a transcript's file name without its endings.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
