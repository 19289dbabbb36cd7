// Package agents lists the formats that turnlog reads, and tells which one a
// file is in.
package agents

import (
	"errors"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/claude"
	"turnlog/parse/codex"
	"turnlog/parse/copilot"
	"turnlog/parse/gemini"
	"turnlog/parse/opencode"
	"turnlog/parse/portable"
	"turnlog/parse/vscode"
)

// All has one line per agent.
var All = []*parse.Format{
	portable.Format, // first, as its items may quote any other format
	codex.Format,
	claude.Format,
	vscode.Format,
	gemini.Format,
	copilot.Format,
	opencode.Format,
}

// Named returns the format with this name, or Unknown.
func Named(name string) *parse.Format {
	if i := slices.IndexFunc(All, func(f *parse.Format) bool { return f.Name == name }); i >= 0 {
		return All[i]
	}
	return Unknown
}

// Version rises with the Version of any format, and with each new format.
func Version() (sum int) {
	for _, format := range All {
		sum += 1 + format.Version
	}
	return sum
}

// Label returns an agent's name as people write it. An imported session may
// name an agent that is not in the list.
func Label(agent string) string {
	if format := Named(agent); format.Name == agent {
		return format.Label
	}
	return agent
}

// Claimed reports whether any agent gives its transcripts such a path.
func Claimed(path string) bool {
	if slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Disowns != nil && f.Disowns(path) }) {
		return false
	}
	return DatabaseAt(path) != nil || slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Claims(path) })
}

// DatabaseAt returns the format whose Database has such a path, or nil.
func DatabaseAt(path string) *parse.Format {
	for _, format := range All {
		if format.Database != nil && format.Database.Claims(path) {
			return format
		}
	}
	return nil
}

// Skipped reports whether an agent knows that a folder holds no transcripts.
func Skipped(dir string) bool {
	return slices.ContainsFunc(All, func(f *parse.Format) bool { return f.Skips != nil && f.Skips(dir) })
}

// Why Detect found no format.
var (
	ErrEmpty        = errors.New("the file holds no complete record")
	ErrUnrecognised = errors.New("the content is in no format that turnlog knows")
)

// Detect tells a file's format from its content.
func Detect(src *parse.Source) (*parse.Format, error) {
	if format := DatabaseAt(src.Path); format != nil && src.From == nil {
		return format, nil
	}
	var head string
	// The first few lines nearly always tell, and most files are not much longer
	// than a whole head.
	for _, size := range []int{8 << 10, parse.HeadBytes} {
		var err error
		if head, err = src.Start(size); err != nil {
			return nil, err
		}
		for _, format := range All {
			if format.Recognises(head) {
				return format, nil
			}
		}
	}
	head = strings.TrimLeft(head, " \t\r\n")
	if head == "" || head[0] == '{' && !strings.Contains(head, "\n") && len(head) < parse.HeadBytes/2 && !parse.ValidJSON(head) {
		return nil, ErrEmpty // a client has only begun to write it
	}
	return nil, ErrUnrecognised
}

// ReadNamed reads a file that a person asked for by name, whatever it holds.
func ReadNamed(src *parse.Source) (*parse.Session, error) {
	format, err := Detect(src)
	if errors.Is(err, ErrEmpty) || errors.Is(err, ErrUnrecognised) {
		format, err = Unknown, nil
	}
	if err != nil {
		return nil, err
	}
	return parse.Read(format, src)
}

// Unknown shows each line of a JSONL file as it is.
var Unknown = &parse.Format{
	Name:  "unknown",
	Label: "Unknown format",
	Read: func(src *parse.Source, b *parse.Builder) error {
		return src.Records(b, func(record parse.Record) bool {
			item := record.Item(parse.Meta, record.Raw)
			item.Timestamp = parse.Time(record.Get("timestamp"))
			item.Notice = true // there is nothing else to show or search
			b.AddUnknown(item, record.Get("type").String())
			return true
		})
	},
}
