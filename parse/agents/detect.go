package agents

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// Why Detect found no format.
var (
	ErrEmpty        = errors.New("the file holds no complete record")
	ErrUnrecognised = errors.New("the content is in no format that turnlog knows")
)

// Detect tells a file's format, by its path first and its content second. The
// path points to the format that Owns it, or else to the one named by root, whose
// root holds it. That format gets the file if its content is Possible. Otherwise
// the content must be Certain of one. Root may be empty.
func Detect(src *parse.Source, root string) (*parse.Format, error) {
	owner := Named(root)
	if i := slices.IndexFunc(All, func(f *parse.Format) bool { return f.Owns(src.Path) }); i >= 0 {
		owner = All[i]
	}
	return detect(src, owner, parse.Certain)
}

// DetectNamed is Detect for a file that a person asked for by name. It takes any
// format whose content is Possible, and last of all Unknown.
func DetectNamed(src *parse.Source) (*parse.Format, error) {
	format, err := Detect(src, "")
	if errors.Is(err, ErrUnrecognised) {
		format, err = detect(src, Unknown, parse.Possible)
	}
	if errors.Is(err, ErrEmpty) || errors.Is(err, ErrUnrecognised) {
		return Unknown, nil
	}
	return format, err
}

// ReadNamed reads a file that a person asked for by name, whatever it holds.
func ReadNamed(src *parse.Source) (*parse.Session, error) {
	format, err := DetectNamed(src)
	if err != nil {
		return nil, err
	}
	return parse.Read(format, src)
}

// detect asks the owner first, and wants the given match of any other format.
func detect(src *parse.Source, owner *parse.Format, least parse.Match) (*parse.Format, error) {
	if format := DatabaseAt(src.Path); format != nil && src.From == nil {
		return format, nil
	}
	var head string
	// The first few lines nearly always tell, and most files are not much longer than a whole head.
	for _, size := range []int{8 << 10, parse.HeadBytes} {
		var err error
		if head, err = src.Start(size); err != nil {
			return nil, err
		}
		if owner != Unknown && owner.Recognises(head) >= parse.Possible {
			return owner, nil
		}
		for _, format := range All {
			if format != owner && format.Recognises(head) >= least {
				return format, nil
			}
		}
	}
	head = strings.TrimLeft(head, " \t\r\n")
	if head == "" || head[0] == '{' && !strings.Contains(head, "\n") && len(head) < parse.HeadBytes/2 && !lazyjson.Valid(head) {
		return nil, ErrEmpty // a client has only begun to write it
	}
	return nil, ErrUnrecognised
}

// Unknown shows each line of a JSONL file as it is, and any other JSON as one text.
var Unknown = &parse.Format{
	Name:  "unknown",
	Label: "Unknown format",
	Read:  readUnknown,
}

func readUnknown(src *parse.Source, b *parse.Builder) error {
	head, err := src.Head()
	if err != nil {
		return err
	}
	if !isDocument(head) {
		return b.ReadLog(unknownReader{b})
	}
	b.Broken(1, "the file is JSON that spreads over several lines, in no format that turnlog knows")
	text, err := src.Text()
	b.AddUnknown(&parse.Record{Raw: "{}", Line: 1}, "document", text).Item().Notice = true
	return err
}

// documentOpening is the first line of indented JSON, and a line of no log: it ends where a value has yet to come.
var documentOpening = regexp.MustCompile(`^\s*[{\[](?:[^\n]*[{\[,])?[ \t\r]*\n(?:[ \t"\]}]|\r?\n)`)

func isDocument(head string) bool {
	return documentOpening.MatchString(head) || strings.HasPrefix(strings.TrimSpace(head), "[") && lazyjson.Valid(head)
}

type unknownReader struct{ b *parse.Builder }

func (r unknownReader) Record(line *parse.Record) {
	line.Time = line.Get("timestamp").Time()
	r.b.AddUnknown(line, line.Get("type").Display(), string(line.Raw)).Item().Notice = true // there is nothing else to show or search
}

func (unknownReader) Finish() {}
