package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"turnlog/parse"
)

// JSON writes the model, indented. Hidden items are left out, and the others
// keep their seq. Only one turn at a time is encoded in memory.
func JSON(w io.Writer, d Document) error {
	s, t := d.Session, d.Choice.Toggles
	frame := *s
	frame.Turns = []parse.Turn{}
	encoded, err := encode(&frame, "")
	if err != nil {
		return err
	}
	// No string holds a line break, so this can only be the session's own field.
	const turnsField = "\n  \"turns\": ["
	before, after, _ := bytes.Cut(encoded, []byte(turnsField))

	out := bufio.NewWriter(w)
	out.Write(before)
	out.WriteString(turnsField)
	for i, turn := range s.Turns {
		turn.Items = make([]parse.Item, 0, len(turn.Items))
		for item := range t.shown(&s.Turns[i]) {
			turn.Items = append(turn.Items, *item)
		}
		encoded, err := encode(&turn, "    ")
		if err != nil {
			return err
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		if _, err := out.Write(bytes.TrimSuffix(encoded, []byte("\n"))); err != nil {
			return err
		}
	}
	if len(s.Turns) > 0 {
		out.WriteString("\n  ")
	}
	out.Write(after)
	return out.Flush()
}

func encode(value any, margin string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
