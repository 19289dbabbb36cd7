package opencode

import (
	"bufio"
	"io"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// A dump is one session's rows, a line each:
//
//	{"opencodeTable":"message","row":{"id":"msg_…","session_id":"ses_…","data":{…}}}
//
// It stands for the session wherever the database must not be shown or copied.
const tableKey = "opencodeTable"

func dump(src *parse.Source, w io.Writer) error {
	var rows []row
	var err error
	if src.From == nil {
		rows, _, err = selectSession(src.Path, src.Key)
	} else {
		rows, err = dumpedRows(src, nil)
	}
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range rows {
		out.WriteString(`{"` + tableKey + `":` + lazyjson.Quote(r.table) + `,"row":{`)
		for i, column := range r.Fields {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(lazyjson.Quote(column.Key) + ":")
			out.WriteString(string(column.Value))
		}
		out.WriteString("}}\n")
	}
	return out.Flush()
}

func isDump(head string) bool {
	if !strings.Contains(head, `"`+tableKey+`"`) {
		return false
	}
	for line := range strings.Lines(head) {
		if lazyjson.Parse(line).Get(tableKey).IsString() {
			return true
		}
	}
	return false
}

func loadDump(src *parse.Source, b *parse.Builder) (*transcript, error) {
	rows, err := dumpedRows(src, b)
	return assemble(rows, b), err
}

// dumpedRows reports broken lines to b, unless that is nil.
func dumpedRows(src *parse.Source, b *parse.Builder) (rows []row, err error) {
	err = src.Records(b, func(line *parse.Record) bool {
		if r := (row{line.Text(tableKey), line.Object("row"), line.Line}); r.table != "" && r.Fields != nil {
			rows = append(rows, r)
		} else if b != nil {
			b.Broken(line.Line, `not a row of OpenCode's, which has "`+tableKey+`" and "row"`)
		}
		return true
	})
	return rows, err
}
