package lazyjson

import (
	"iter"
	"strings"
)

// FirstRecords yields the first lines of a file that are not blank, for a format
// to find an intact record of its own among. They are few, since every format
// is asked about every other's files as well.
func FirstRecords(head string) iter.Seq[Object] {
	const most = 40
	return func(yield func(Object) bool) {
		tried := 0
		for line := range strings.Lines(head) {
			if line = strings.Trim(line, "\x00 \t\r\n"); line == "" {
				continue
			}
			if tried++; tried > most || !yield(Value(line).Object()) {
				return
			}
		}
	}
}

// FirstExcerpt returns the Excerpt of the first of these fields that has any text.
func (o Object) FirstExcerpt(limit int, keys ...string) string {
	for _, key := range keys {
		if text := o.Get(key).Excerpt(limit); text != "" {
			return text
		}
	}
	return ""
}
