package parse

import (
	"strconv"
	"time"

	"turnlog/parse/lazyjson"
)

// UnixSeconds reads a Unix time in seconds, which may have a fraction. Like
// lazyjson.Value.Time, it gives the zero time for a year that no transcript can have.
func UnixSeconds(value lazyjson.Value) time.Time {
	return lazyjson.Value(strconv.FormatFloat(1000*value.Float(), 'f', 0, 64)).Time()
}

// InLocalZone reads a clock time that was saved without its zone as this machine's. The zero time stays zero.
func InLocalZone(t time.Time) time.Time {
	if t.IsZero() {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local).UTC()
}
