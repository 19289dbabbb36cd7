package parse

import (
	"io"
	"time"
)

// Format is all that turnlog knows about one agent.
type Format struct {
	Name  string // as in the model and in `agent:` filters: "codex"
	Label string // as people write it: "Codex"
	// Version must rise whenever the same file would be read differently. The
	// index then reads this format's files again, and no others.
	Version int

	// Roots lists the folders in which the agent may keep transcripts. They
	// need not exist.
	Roots func(Env) []Root
	// Claims reports whether a file's path is that of a transcript. It does no I/O.
	Claims func(path string) bool
	// Disowns reports whether a file is the agent's own but no transcript, so
	// that other formats' wide Claims do not get it reported. Optional.
	Disowns func(path string) bool
	// Skips reports whether a folder holds no transcripts at any depth, so that
	// it need not be walked or watched. Optional.
	Skips func(dir string) bool
	// Recognises reports whether a file's text is of this format, given its
	// first HeadBytes. The head may stop in mid-line, and lines may be broken.
	Recognises func(head string) bool
	// Read adds the transcript to b. Bad lines are reported to b; an error
	// means that the file as a whole cannot be read.
	Read func(src *Source, b *Builder) error
	// Stamp returns whatever the reading of a transcript takes from files that
	// it shares with others, such as its title in a common index. The transcript
	// is read again when that changes. It is called on every scan. Optional.
	Stamp func(path string) string
	// Database is set by a format that keeps many sessions in one file.
	Database *Database
	// Retention says how the agent deletes the transcripts in one of its roots,
	// by its own settings. It is nil for an agent that never does.
	Retention func(env Env, root Root) Retention
}

// Database is a file of many sessions, which may hold other things too. It is
// never served or copied as a whole. Format.Read reads the session that
// Source.Key names.
type Database struct {
	// Claims reports whether a path is that of such a file. It does no I/O.
	Claims func(path string) bool
	// Companions lists the files beside it in which changes may show first.
	Companions func(path string) []string
	// List names the sessions in the file.
	List func(path string) ([]Listed, error)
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

// Retention is an agent's rule for deleting its own transcripts.
type Retention struct {
	MaxAge  time.Duration // since a file was last changed; 0 if they are not deleted
	Setting string        // where the person can change that
}

// Root is a folder of transcripts.
type Root struct {
	Name string // short and URL-safe, unique among the format's roots: "codex-archived"
	Dir  string
	Why  string // "the default", or "set by CODEX_HOME"
	// Asked says that the person named this place, and should hear if it is missing.
	Asked bool
	// Shared lists the files outside Dir that Format.Stamp reads.
	Shared []string
}

// Env is the part of a machine's set-up that decides where agents keep files.
type Env struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
}
