package parse

import (
	"strings"

	"turnlog/parse/lazyjson"
)

// Format is all that turnlog knows about one agent. Its functions of a path do no
// I/O, and every format is asked about every path.
type Format struct {
	Name  string // as in the model and in `agent:` filters: "codex"
	Label string // as people write it: "Codex"
	// Others has the label of each further agent that writes this format, by name.
	// Read sets the session's Agent to one of those names. Optional.
	Others map[string]string
	// Version must rise whenever the same file would be read differently. The
	// index then reads this format's files again, and no others.
	Version int

	// Roots lists the folders in which the agent may keep transcripts. They need not exist.
	Roots func(Env) []Root
	// Projects lists those that the agent itself knows of, for a root that is InProjects. It is called on every scan.
	Projects func(Root) []Project
	// Claims reports whether a file with this path may be a transcript, and so is worth opening.
	Claims func(path string) bool
	// Owns reports whether only this agent gives a transcript such a path, in whatever root it lies.
	Owns func(path string) bool
	// Excludes reports whether a file is the agent's own but no transcript, so
	// that no format's Claims gets it reported. Optional.
	Excludes func(path string) bool
	// Skips reports whether a folder holds no transcripts at any depth, so that
	// it need not be walked or watched. Optional.
	Skips func(dir string) bool
	// Enters reports whether a folder is the agent's own, so that it is walked even if
	// another format Skips it, as an editor does the folders of its extensions. Optional.
	Enters func(dir string) bool
	// Recognises says how well the first HeadBytes of a file fit the format. The
	// head may stop in mid-line, and lines may be broken.
	Recognises func(head string) Match

	// Read adds the transcript to b, or for a log ends by calling b.ReadLog. Bad
	// lines are reported to b. An error means that the file as a whole cannot be read.
	Read func(src *Source, b *Builder) error
	// AppendOnly says that a later line never takes away text that an earlier one gave.
	// A transcript that has only grown then replaces its kept copy without being compared with it.
	AppendOnly bool
	// Fingerprint returns whatever a transcript takes from files that it shares with
	// others, such as its title in a common index. The transcript is read again when
	// that changes. It is called on every scan. Optional.
	Fingerprint func(path string) string
	// Database is set by a format that keeps many sessions in one file.
	Database *Database
	// OwnFiles are the places in which the agent writes its plans, memories and scratch
	// files. Each is a path.Match pattern in lower case for some consecutive names of a path. Optional.
	OwnFiles []string
	// Retention says how the agent deletes the transcripts in one of its roots,
	// by its own settings. It is nil for an agent that never does.
	Retention func(env Env, root Root) Retention
}

// Match is how well a file's content fits a format.
type Match int

const (
	NoMatch Match = iota
	// Possible content is also written by other programs. It is enough for a file
	// in one of the format's roots, or with a path that the format Owns.
	Possible
	// Certain content is written by this agent alone. It is enough anywhere.
	Certain
)

// CertainIf returns Certain or NoMatch.
func CertainIf(matches bool) Match {
	if matches {
		return Certain
	}
	return NoMatch
}

// MatchLines returns the best match among the first lines of a head that are not
// blank. They are few, since a format is asked about every other's files as well.
func MatchLines(head string, match func(line lazyjson.Object) Match) (best Match) {
	const most = 40
	tried := 0
	for line := range strings.Lines(head) {
		if line = strings.Trim(line, "\x00 \t\r\n"); line == "" {
			continue
		}
		if best, tried = max(best, match(lazyjson.Value(line).Object())), tried+1; best == Certain || tried == most {
			break
		}
	}
	return best
}
