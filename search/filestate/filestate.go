// Package filestate tells whether a file has changed, without reading it.
package filestate

import (
	"io/fs"
	"time"

	"turnlog/parse"
)

// Fingerprint tells whether a file has changed. A missing file has the zero Fingerprint.
type Fingerprint struct{ Size, Modified int64 }

// Of returns that of a file which has been looked at.
func Of(info fs.FileInfo) Fingerprint {
	return Fingerprint{info.Size(), info.ModTime().UnixNano()}
}

// Stat returns a file's fingerprint as it is now.
func Stat(path string) Fingerprint { return stat(path) }

// Exists reports whether the file did.
func (f Fingerprint) Exists() bool { return f != Fingerprint{} }

// Time is when the file was last written.
func (f Fingerprint) Time() time.Time { return time.Unix(0, f.Modified).UTC() }

// Racy reports whether the file is so new that another write could leave its time unchanged.
func (f Fingerprint) Racy() bool { return time.Since(f.Time()).Abs() < parse.TimeResolution }
