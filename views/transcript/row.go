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
	"turnlog/views/export"
	"turnlog/views/markup"
)

// Row is one entry of a turn's card: an item, or a call with its output. It has the Position of its Item.
type Row struct {
	Position
	export.Pair
	Wait *parse.Pending // if the session stands at this item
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
	fmt.Fprint(hash, row.Item.Origin, row.Item.Proposal, row.Item.Questions, row.Wait != nil && row.Wait.Certain, row.Wait != nil)
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// Renderer draws the rows of one session for one request.
type Renderer struct {
	Session   *catalog.Session
	SubAgents []*catalog.Session
	Origin    *catalog.Session // of a fork; may be nil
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
	shows := r.Options.ShowsIn(turn)
	for _, pair := range export.PairOutputs(turn) {
		row := Row{Position: Position{turn.ID, pair.Item.Seq}, Pair: pair}
		pinned := row.Holds(r.Pinned) // pinning a call or its output shows both
		if row.Seq < from || before > 0 && row.Seq >= before || !pinned && !pair.IsShown(shows) {
			continue
		}
		if !pinned {
			if row.Item = r.Options.Trim(row.Item); row.Output != nil && !shows(row.Output) {
				row.Output = nil
			}
		}
		row.Wait = r.waitAt(row.Position)
		rows = append(rows, row)
	}
	return rows
}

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
	case r.Options.Reading && isMachines(row.Item) && row.Item.Proposal == nil:
		return thoughtLimit, maxRowBytes
	case kind == parse.User || kind == parse.Assistant || row.Item.Asks():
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
