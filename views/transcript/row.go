package transcript

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/views/markup"
)

// Row is one entry of a turn's card: an item, or a call with the output that
// follows it directly.
type Row struct {
	Position
	Item   *parse.Item
	Output *parse.Item

	Call     *parse.Item    // of an output that stands apart from it
	OutputAt int            // the seq of a call's output that comes later
	Wait     *parse.Pending // if the session stands at this item
}

// Holds reports whether an item is drawn in this row.
func (row Row) Holds(p Position) bool {
	return p == row.Position || row.Output != nil && p == Position{row.Turn, row.Output.Seq}
}

// Version changes with whatever the row shows, so that a live page can leave
// the other rows as the reader has them.
func (row Row) Version() string {
	hash := crc32.NewIEEE()
	for _, item := range []*parse.Item{row.Item, row.Output} {
		if item == nil {
			continue
		}
		io.WriteString(hash, item.Content)
		fmt.Fprint(hash, item.Seq, item.Type, item.Name, item.CallID, item.ParentCallID, item.Timestamp.Unix(), item.Model,
			item.Command, item.Subject, item.Child, item.Paths, item.Edits, item.Plan, len(item.Images), outcome(item), achieved(item), tokens(item.Usage))
	}
	fmt.Fprint(hash, row.OutputAt, row.Wait != nil && row.Wait.Certain, row.Wait != nil)
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// Renderer draws the rows of one session for one request.
type Renderer struct {
	Session   *catalog.Session
	SubAgents []*catalog.Session
	Options   Options
	// Pinned is the item that the address names. It is shown whatever the
	// toggles, opened, and at more length.
	Pinned Position
	Lands  bool // the browser is to scroll to Pinned

	// standalone rows have no site behind them: they hold all their text, and link to nothing.
	standalone bool
	markup     *markup.Renderer
}

// Rows lists what is shown of a turn's items, from one seq up to another. A
// `before` of 0 is the turn's end.
func (r *Renderer) Rows(turn *parse.Turn, from, before int) []Row {
	var rows []Row
	calls, outputs := map[string]*parse.Item{}, map[string]int{}
	for i := range turn.Items {
		switch item := &turn.Items[i]; {
		case item.CallID == "":
		case item.Type == parse.ToolCall:
			calls[item.CallID] = item
		case item.Type == parse.ToolOutput && outputs[item.CallID] == 0:
			outputs[item.CallID] = item.Seq
		}
	}
	for i := range turn.Items {
		item := &turn.Items[i]
		row := Row{Position: Position{turn.ID, item.Seq}, Item: item}
		isTool := item.Type == parse.ToolCall || item.Type == parse.ToolOutput
		// Calls and outputs are paired before any is hidden, so that pinning one of a pair shows both.
		if item.Seq < from || before > 0 && item.Seq >= before || !isTool && !r.shows(row) {
			continue
		}
		if !row.Holds(r.Pinned) {
			row.Item = r.Options.Trim(item)
		}
		if last := len(rows) - 1; last >= 0 && rows[last].isCallOf(item) {
			rows[last].Output, rows[last].OutputAt = item, 0
			continue
		}
		if item.Type == parse.ToolOutput {
			row.Call = calls[item.CallID]
		} else if item.Type == parse.ToolCall && outputs[item.CallID] > item.Seq {
			row.OutputAt = outputs[item.CallID]
		}
		row.Wait = r.waitAt(row.Position)
		rows = append(rows, row)
	}
	shown := rows[:0]
	for _, row := range rows {
		if r.shows(row) {
			shown = append(shown, row)
		}
	}
	return shown
}

func (row Row) isCallOf(output *parse.Item) bool {
	return row.Item.Type == parse.ToolCall && row.Output == nil &&
		output.Type == parse.ToolOutput && output.CallID == row.Item.CallID
}

func (r *Renderer) shows(row Row) bool { return r.Options.Shows(row.Item) || row.Holds(r.Pinned) }

func (r *Renderer) waitAt(p Position) *parse.Pending {
	for i, wait := range r.Session.Pending {
		if p == (Position{wait.Turn, wait.Seq}) {
			return &r.Session.Pending[i]
		}
	}
	return nil
}

// Draw returns a row's HTML, which is of bounded size unless the row is standalone.
func (r *Renderer) Draw(row Row) string {
	if r.markup == nil {
		r.markup = markup.NewRenderer()
	}
	limit, maxBytes := r.limitFor(row)
	for {
		d := &rowView{Renderer: r, Row: row, limit: limit}
		var html strings.Builder
		d.row().Render(context.Background(), &html) // a Builder takes all it is given
		if html.Len() <= maxBytes || limit.Bytes == 0 {
			return html.String()
		}
		limit = limit.smaller()
	}
}

func (r *Renderer) limitFor(row Row) (l Limit, maxBytes int) {
	switch kind := row.Item.Type; {
	case r.standalone:
		return noLimit, math.MaxInt
	case r.Options.Full:
		return FullLimit, maxFullRowBytes
	case row.Holds(r.Pinned):
		return landingLimit, maxRowBytes
	case kind == parse.User || kind == parse.Assistant:
		return messageLimit, maxRowBytes
	case kind == parse.Thought:
		return thoughtLimit, maxRowBytes
	}
	return toolLimit, maxRowBytes
}

// Unchanged is the empty element that a live update sends for a row that the page already has.
func Unchanged(row Row, version string) string {
	return `<div id="` + row.ID() + `" data-v="` + version + `"></div>`
}
