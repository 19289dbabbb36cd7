package mcp

import (
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/views/display"
	"turnlog/views/export"
	"turnlog/views/markup"
)

// ReadArgs are the arguments of read_session.
type ReadArgs struct {
	Session  string `json:"session" jsonschema:"The session's id, as another tool gave it, or the start of that."`
	Turn     *int   `json:"turn,omitempty" jsonschema:"The turn to start at. Default: the first."`
	Item     int    `json:"item,omitempty" jsonschema:"The item of that turn to start at. It is shown whatever its kind."`
	Offset   int    `json:"offset,omitempty" jsonschema:"The byte of that item to start at, as an answer gave it."`
	Full     bool   `json:"full,omitempty" jsonschema:"Give tool calls and outputs whole instead of their start."`
	NoTools  bool   `json:"no_tools,omitempty" jsonschema:"Leave out tool calls and outputs."`
	Thoughts bool   `json:"thoughts,omitempty" jsonschema:"Include the agent's thoughts."`
	Budget
}

const briefToolBytes = 400

// reading is a page of a session that is being written.
type reading struct {
	*page
	ReadArgs
	session *parse.Session // masked, and without its turns
	started bool           // an item has been written
}

func (a *answerer) read(args ReadArgs) (string, error) {
	m, err := a.session(args.Session)
	if err != nil {
		return "", err
	}
	s, first := m.entry, 0
	if args.Turn != nil {
		var found bool
		if first, found = s.Turn(*args.Turn); !found {
			return "", Mistake(fmt.Sprintf("The session has no turn %d. Its last is %d.", *args.Turn, s.Prompts()))
		}
	}
	r := &reading{page: a.newPage(args.Budget, "Reading %s. Its last turn is %d.", a.about(m), s.Prompts()), ReadArgs: args, session: &m.facts}
	for _, note := range export.Notes(r.session) {
		r.line(note.Text)
	}
	for _, info := range s.Outline[first:] {
		turn, err := m.turn(info.ID)
		if err != nil {
			return "", err
		}
		if r.Item > len(turn.Items) {
			return "", Mistake(fmt.Sprintf("Turn %d has no item %d. Its last is %d.", turn.ID, r.Item, len(turn.Items)))
		}
		if seq, offset := r.write(&turn, a.link(s, turn.ID, 0)); seq > 0 {
			r.line(fmt.Sprintf("\nThere is more: call again with turn=%d item=%d offset=%d.", turn.ID, seq, offset))
			return r.String(), nil
		}
		r.Item, r.Offset = 0, 0
	}
	r.line("\nThe session ends here.")
	return r.String(), nil
}

// write adds a turn. If the page fills up, it returns where the next one starts.
func (r *reading) write(turn *parse.Turn, link string) (seq, offset int) {
	heading := fmt.Sprintf("\nTurn %d, %s", turn.ID, link)
	if turn.Withdrawn {
		heading += " (" + export.WithdrawnNote + ")"
	}
	heading += "\n"
	shown := export.Toggles{Thoughts: r.Thoughts, Tools: !r.NoTools}
	for i := max(r.Item-1, 0); i < len(turn.Items); i++ {
		item, from := shown.Trim(&turn.Items[i]), 0
		if item.Seq != r.Item && !shown.Shows(item) {
			continue
		}
		entry := export.Describe(r.session, turn.ID, item)
		text := strings.TrimRight(entry.Text(), "\n")
		if item.Seq == r.Item {
			from = display.RuneStart(text, r.Offset)
		}
		label := heading + labelOf(entry)
		room := r.room() - len(label)
		if r.started && room < 2*briefToolBytes {
			return item.Seq, 0
		}
		r.started, heading = true, ""
		if isTool := item.Type == parse.ToolCall || item.Type == parse.ToolOutput; isTool && !r.Full {
			r.WriteString(label + brief(text[from:], briefToolBytes))
			continue
		}
		quoted, rest := markup.Quote(text[from:], max(room, briefToolBytes))
		if r.WriteString(label + quoted); rest != "" {
			return item.Seq, len(text) - len(rest)
		}
	}
	return 0, 0
}

func labelOf(item export.Entry) string {
	label := fmt.Sprintf("item %d, %s", item.Seq, item.Type)
	if item.Name != "" && item.Type != parse.ToolOutput {
		label += " " + named(item.Name)
	}
	if item.ParentCallID != "" {
		label += ", inside another call"
	}
	for _, mark := range item.Marks {
		label += ", " + mark
	}
	return label + ":\n"
}
