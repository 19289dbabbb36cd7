package aider

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"turnlog/parse"
)

// A dump is one launch as JSON lines, which is what the raw view shows and what is
// kept. Its first line says what only the whole file tells. The texts of the others,
// joined, are the launch's Markdown:
//
//	{"aiderLaunch":"aider-20260301120000","cwd":"/home/dev/shop","line":2,"started":"…"}
//	{"text":"#### Fix the cart  \n\n"}
type dumpHeader struct {
	ID      string    `json:"aiderLaunch"`
	Cwd     string    `json:"cwd,omitempty"`
	Line    int       `json:"line"`
	Started time.Time `json:"started,omitzero"`
	Active  time.Time `json:"active,omitzero"`
}

const dumpKey = "aiderLaunch"

func isDump(head string) bool {
	return strings.HasPrefix(strings.TrimSpace(head), `{"`+dumpKey+`"`)
}

func dump(src *parse.Source, w io.Writer) error {
	l, err := loadLaunch(src, nil)
	if err != nil {
		return err
	}
	header, err := json.Marshal(dumpHeader{l.id, l.cwd, l.line, l.started, l.active})
	if err != nil {
		return err
	}
	lines := []string{string(header)}
	for _, b := range splitBlocks(l.text, l.line) {
		lines = append(lines, b.json())
	}
	_, err = io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

func loadDump(src *parse.Source, b *parse.Builder) (l launch, err error) {
	var text strings.Builder
	err = src.Records(b, func(line *parse.Record) bool {
		if line.Has(dumpKey) {
			l = launch{
				id: line.Clone(dumpKey), cwd: line.Clone("cwd"), line: int(line.Get("line").Int()),
				started: line.Get("started").Time(), active: line.Get("active").Time(),
			}
		}
		text.WriteString(line.Text("text"))
		return true
	})
	l.text = text.String()
	return l, err
}
