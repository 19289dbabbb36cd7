package site

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/usage"
	"turnlog/views"
	"turnlog/views/transcript"
)

// A window ends with the first turn that takes it past windowBytes of HTML, and
// in the middle of a turn rather than pass maxWindowBytes. It has one row at least.
const (
	windowBytes    = 60_000
	maxWindowBytes = 120_000
	maxWindowTurns = 20
	// What comes before the item that a link names is shown up to this size.
	contextBytes = 20_000
)

// windowBuilder fills one window.
type windowBuilder struct {
	views.Window
	lib      *search.Library
	renderer *transcript.Renderer
	prices   *usage.Prices
	earlier  map[int][]catalog.EarlierTurn
	bytes    int
}

func (s *site) newWindowBuilder(r *request, session *catalog.Session) *windowBuilder {
	snapshot := s.lib.Snapshot()
	relatives := snapshot.Relatives(session)
	return &windowBuilder{
		Window:   views.Window{Session: session, Options: r.options, Origin: relatives.ForkedFrom, FirstOwnTurn: snapshot.FirstOwnTurn(session)},
		lib:      s.lib,
		earlier:  session.EarlierTurns(),
		prices:   s.Usage.Prices(),
		renderer: &transcript.Renderer{Session: session, SubAgents: relatives.Children, Origin: relatives.ForkedFrom, Options: r.options},
	}
}

// window returns the turns that an address opens at.
func (s *site) window(r *request, session *catalog.Session, at place) (views.Window, error) {
	p := s.newWindowBuilder(r, session)
	index, found := session.Turn(at.Turn)
	var err error
	switch {
	case at.how == "end":
		err = p.backward(len(session.Outline), 0)
	case at.how == "before":
		err = p.backward(index, at.Seq)
	case at.how == "at":
		p.renderer.Pinned, p.renderer.Lands = at.Position, true
		err = p.forward(index, 0)
	case found:
		err = p.forward(index, at.Seq)
	default:
		err = p.forward(index, 0)
	}
	if at.lands && at.how == "" && len(p.Cards) > 0 {
		p.Cards[0].Lands = true
	}
	if at.lands && err == nil {
		err = p.addHiddenPreamble()
	}
	return p.Window, err
}

// addHiddenPreamble starts the window with a preamble that is just a heading.
// Loading that afterwards would move the page under its reader.
func (p *windowBuilder) addHiddenPreamble() error {
	if p.Earlier == nil || p.Earlier.Seq > 0 || p.Earlier.Turn != 1 || p.Session.Outline[0].ID != 0 {
		return nil
	}
	card, rows, err := p.load(0, 0, 0)
	if err == nil && len(rows) == 0 {
		p.Cards, p.Earlier = slices.Insert(p.Cards, 0, card), nil
	}
	return err
}

// sessionFragment answers for a page that wants more turns, or one row at more length.
func (s *site) sessionFragment(r *request, session *catalog.Session, at place) error {
	if _, found := session.Turn(at.Turn); !found && at.Turn > 0 {
		return catalog.ErrNotFound
	}
	if _, isRow := transcript.ReadPosition(r.target()); isRow && at.how == "at" {
		p := s.newWindowBuilder(r, session)
		p.renderer.Pinned = at.Position
		_, rows, err := p.load(at.Turn, 0, 0)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(rows, func(row transcript.Row) bool { return row.Holds(at.Position) })
		if i < 0 {
			return catalog.ErrNotFound
		}
		return r.render(http.StatusOK, templ.Raw(p.renderer.Draw(rows[i])))
	}
	window, err := s.window(r, session, at)
	if err != nil {
		return err
	}
	if at.how == "before" {
		return r.render(http.StatusOK, views.EarlierTurns(window, at.Seq > 1))
	}
	return r.render(http.StatusOK, views.LaterTurns(window, at.Seq > 1))
}

// load returns a turn's empty card, and its rows from one seq up to another.
func (p *windowBuilder) load(id, from, before int) (views.Card, []transcript.Row, error) {
	turn, err := p.lib.Turn(p.Session, id)
	if err != nil {
		return views.Card{}, nil, err
	}
	card := views.Card{Turn: id, StartedAt: turn.StartedAt, Withdrawn: turn.Withdrawn, Usage: p.prices.Turn(p.Session, &turn)}
	card.Note = noteOf(p.lib, p.Session, id, p.Options)
	card.Star, card.Earlier = starOf(p.lib, p.Session, id, p.Options), p.earlier[id]
	rows := p.renderer.Rows(&turn, from, before)
	shows, anyShown := p.Options.ShowsIn(&turn), len(rows) > 0
	for i := range turn.Items {
		item := &turn.Items[i]
		if anyShown = anyShown || shows(item); p.Options.Reading && item.Type == parse.ToolCall && !shows(item) {
			card.Calls++
		}
	}
	if !anyShown {
		card.Hidden = len(turn.Items)
	}
	return card, rows, nil
}

// draw returns a row's HTML, if the window has room for it.
func (p *windowBuilder) draw(row transcript.Row, room int) (html string, fits bool) {
	html = p.renderer.Draw(row)
	if p.bytes > 0 && p.bytes+len(html) > room {
		return "", false
	}
	p.bytes += len(html)
	return html, true
}

func (p *windowBuilder) isFull() bool {
	return p.bytes >= windowBytes || len(p.Cards) >= maxWindowTurns
}

// edge is the border before a turn's item, or nil if that is the session's start.
func (p *windowBuilder) edge(index, seq int) *transcript.Position {
	if index >= len(p.Session.Outline) || index == 0 && seq <= 1 {
		return nil
	}
	if seq == 1 {
		seq = 0
	}
	return &transcript.Position{Turn: p.Session.Outline[index].ID, Seq: seq}
}

// edgeBefore is the border before one of a turn's rows. Hidden items ahead of the
// first row go with it, so that no window is left with nothing of the turn to show.
func (p *windowBuilder) edgeBefore(index int, rows []transcript.Row, i int) *transcript.Position {
	if i == 0 {
		return p.edge(index, 0)
	}
	return p.edge(index, rows[i].Seq)
}

// forward fills the window from an item of the outline's turn, or from shortly
// before the pinned item if there is one.
func (p *windowBuilder) forward(index, from int) error {
	p.Earlier = p.edge(index, from)
	for ; index < len(p.Session.Outline); index, from = index+1, 0 {
		if p.isFull() {
			p.Later = p.edge(index, 0)
			return nil
		}
		card, rows, err := p.load(p.Session.Outline[index].ID, from, 0)
		if err != nil {
			return err
		}
		next := 0
		if pinned := slices.IndexFunc(rows, func(row transcript.Row) bool { return row.Holds(p.renderer.Pinned) }); pinned >= 0 {
			html, _ := p.draw(rows[pinned], maxWindowBytes) // the first row always fits
			card.Rows = append(p.drawUpwards(rows[:pinned], p.bytes+contextBytes), html)
			next = pinned + 1
			p.Earlier = p.edgeBefore(index, rows, next-len(card.Rows))
		}
		for ; next < len(rows) && p.Later == nil; next++ {
			if html, fits := p.draw(rows[next], maxWindowBytes); fits {
				card.Rows = append(card.Rows, html)
			} else {
				p.Later = p.edgeBefore(index, rows, next)
			}
		}
		if len(card.Rows) > 0 || p.Later == nil {
			p.Cards = append(p.Cards, card)
		}
		if p.Later != nil {
			return nil
		}
	}
	return nil
}

// backward fills the window up to an item of the outline's turn.
func (p *windowBuilder) backward(index, before int) error {
	if index < len(p.Session.Outline) {
		p.Later = &transcript.Position{Turn: p.Session.Outline[index].ID}
		if before > 1 {
			p.Later.Seq = before
		}
	}
	if before <= 1 || p.Later == nil {
		index, before = index-1, 0
	}
	for ; index >= 0 && !p.isFull(); index, before = index-1, 0 {
		card, rows, err := p.load(p.Session.Outline[index].ID, 0, before)
		if err != nil {
			return err
		}
		if card.Rows = p.drawUpwards(rows, maxWindowBytes); len(card.Rows) == 0 && len(rows) > 0 {
			return nil
		}
		p.Cards = slices.Insert(p.Cards, 0, card)
		p.Earlier = p.edgeBefore(index, rows, len(rows)-len(card.Rows))
		if len(card.Rows) < len(rows) {
			return nil
		}
	}
	return nil
}

// drawUpwards draws as many of the last rows as there is room for.
func (p *windowBuilder) drawUpwards(rows []transcript.Row, room int) []string {
	var drawn []string
	for _, row := range slices.Backward(rows) {
		html, fits := p.draw(row, room)
		if !fits {
			break
		}
		drawn = append(drawn, html)
	}
	slices.Reverse(drawn)
	return drawn
}
