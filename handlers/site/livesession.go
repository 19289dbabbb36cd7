package site

import (
	"errors"
	"fmt"

	"turnlog/search/catalog"
	"turnlog/views"
	"turnlog/views/transcript"
)

// A page whose own rows have changed by more than this is loaded afresh instead.
const maxCatchUpBytes = 4 << 20

// state identifies a version of a session: the index's epoch, and the highest revision of its turns.
type state struct {
	epoch    uint64
	revision uint32
}

func stateOf(epoch uint64, session *catalog.Session) state {
	now := state{epoch: epoch}
	for _, turn := range session.Outline {
		now.revision = max(now.revision, turn.Revision)
	}
	return now
}

func (s state) String() string { return fmt.Sprintf("%d.%d", s.epoch, s.revision) }

// sessionTab knows what one tab shows of a session, and keeps that current.
type sessionTab struct {
	seen    state
	pinned  transcript.Position
	earlier transcript.Position  // where the page's turns start
	later   *transcript.Position // where they end, or nil at the end of the session
	last    transcript.Position  // the last row or card; of turn -1 if there is none

	fromStart bool // nothing came before earlier

	session *catalog.Session // as at the last update
	// versions are those of the page's rows, in the turns that were last looked
	// at. Other rows are sent whole if their turn changes.
	versions map[transcript.Position]string
}

func (s *site) liveSession(r *request) error {
	f := &sessionTab{}
	if _, err := fmt.Sscanf(r.QueryParam("seen"), "%d.%d", &f.seen.epoch, &f.seen.revision); err != nil {
		return badRequest("This address is a page’s live stream", "Open the session itself instead.")
	}
	f.pinned, _ = transcript.ReadPosition(r.QueryParam("pinned"))
	var hasEarlier bool
	if f.earlier, hasEarlier = transcript.ReadPosition(r.QueryParam("earlier")); !hasEarlier {
		f.earlier, _ = transcript.ReadPosition(r.QueryParam("first"))
		f.fromStart = true
	}
	if later, ok := transcript.ReadPosition(r.QueryParam("later")); ok {
		f.later = &later
	}
	if last, ok := transcript.ReadPosition(r.QueryParam("last")); ok {
		f.last = last
	} else {
		f.last.Turn = -1
	}
	return s.serveStream(r, func(st *stream) error { return s.updateSession(st, f) })
}

func (s *site) updateSession(st *stream, f *sessionTab) error {
	status := s.lib.Status()
	session := s.lib.Snapshot().SessionOrVersion(st.Param("id"))
	switch {
	case session == nil && !status.Searchable: // being read again
		return s.updatePage(st, nil, regions{})
	case session == nil || status.Epoch != f.seen.epoch || !f.canUpdate(session):
		st.reload()
		return nil
	}
	if err := s.updatePage(st, session, regions{"session-head": views.SessionHeader(s.sessionHead(st.request, session))}); err != nil {
		return err
	}
	if session == f.session {
		return nil
	}
	p, lastOnPage, now := s.newWindowBuilder(st.request, session), f.last.Turn, stateOf(status.Epoch, session)
	p.renderer.Pinned = f.pinned
	if err := f.catchUp(p); errors.Is(err, errTooFarBehind) {
		st.reload()
		return nil
	} else if err != nil {
		return err
	}
	grew := now != f.seen
	f.session, f.seen = session, now
	if !grew && len(p.Cards) == 0 {
		return nil
	}
	html, err := st.html(views.ChangedTurns(p.Window, lastOnPage))
	st.event("turns", now.String(), html)
	return err
}

// canUpdate reports whether the session has the turns that the page has, and
// no new one ahead of them.
func (f *sessionTab) canUpdate(session *catalog.Session) bool {
	if f.last.Turn < 0 {
		return true
	}
	_, hasLast := session.Turn(f.last.Turn)
	return hasLast && (!f.fromStart || session.Outline[0].ID == f.earlier.Turn)
}

var errTooFarBehind = errors.New("too much of the page has changed")

// catchUp fills the window with the page's turns that have changed, and with up
// to a window of new rows. Rows that the page has as they are are sent as empty placeholders.
func (f *sessionTab) catchUp(p *windowBuilder) error {
	versions, redrawn := map[transcript.Position]string{}, 0
	start, _ := p.Session.Turn(f.earlier.Turn)
	for index := start; index < len(p.Session.Outline) && p.Later == nil; index++ {
		info := p.Session.Outline[index]
		from, before, onPage := f.span(info.ID)
		if !onPage {
			break
		}
		// The last turn is always looked at: a wait can end with no change to its items.
		changed := info.Revision > f.seen.revision || info.ID > f.last.Turn
		if !changed && info.ID != f.last.Turn {
			continue
		}
		if info.ID > f.last.Turn && p.isFull() {
			p.Later = p.edge(index, 0)
			break
		}
		card, rows, err := p.load(info.ID, from, before)
		if err != nil {
			return err
		}
		upToDate := !changed && f.versions == nil // the page was drawn from this very turn
		last := transcript.Position{Turn: info.ID}
		for i, row := range rows {
			version := row.Version()
			html, fits := transcript.Unchanged(row, version), true
			switch {
			case upToDate || f.versions[row.Position] == version:
			case row.Compare(f.last) <= 0:
				html, changed = p.renderer.Draw(row), true
				if redrawn += len(html); redrawn > maxCatchUpBytes {
					return errTooFarBehind
				}
			default:
				html, fits = p.draw(row, maxWindowBytes)
			}
			if !fits {
				p.Later = p.edgeBefore(index, rows, i)
				break
			}
			card.Rows, versions[row.Position], last = append(card.Rows, html), version, row.Position
		}
		if len(card.Rows) == 0 && p.Later != nil {
			break
		}
		if changed {
			p.Cards = append(p.Cards, card)
		}
		if info.ID >= f.last.Turn {
			f.last = last
		}
	}
	f.versions = versions
	if p.Later != nil {
		f.later = p.Later
	}
	return nil
}

// span returns the part of a turn that belongs on the page, as for windowBuilder.load.
func (f *sessionTab) span(turn int) (from, before int, onPage bool) {
	if turn == f.earlier.Turn {
		from = f.earlier.Seq
	}
	switch {
	case f.later == nil || turn < f.later.Turn:
		return from, 0, true
	case turn == f.later.Turn && f.later.Seq > 0:
		return from, f.later.Seq, true
	}
	return 0, 0, false
}
