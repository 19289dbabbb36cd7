package site

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/views"
	"turnlog/views/transcript"
)

const starsOnHome = 6

// starOf returns nil in a run that can keep nothing.
func starOf(lib *search.Library, session *catalog.Session, turn int, options transcript.Options) *views.Star {
	if _, err := lib.Keeper(); err != nil {
		return nil
	}
	return &views.Star{Session: session, Turn: turn, On: lib.Marks().Starred(lib.Snapshot(), session, turn), Options: options}
}

func (s *site) setStar(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	turn, turnErr := strconv.Atoi(r.FormValue("turn"))
	on, onErr := strconv.ParseBool(r.FormValue("on"))
	if cmp.Or(turnErr, onErr) != nil {
		return errBadForm
	}
	// The page may be older than a rewind, and the star belongs on the turn that it shows.
	if session, turn = s.lib.Snapshot().Follow(session, turn, r.QueryParam(catalog.AnchorParam)); session == nil {
		return catalog.ErrNotFound
	}
	keeper, err := s.lib.Keeper()
	if err == nil {
		err = keeper.SetStar(r.ctx(), session, turn, on)
	}
	star := starOf(s.lib, session, turn, r.options)
	notCopied, onlyStarred := errors.AsType[archive.NotCopiedError](err)
	switch {
	case onlyStarred && r.isPartial():
		return r.render(http.StatusOK, views.StarForm(star), views.Swap("#toast", "innerHTML", views.Toast(keepingProblem(starredOnly, notCopied.Cause).Error())))
	case onlyStarred:
		return keepingProblem(starredOnly, notCopied.Cause)
	case err != nil:
		return keepingProblem("The star was not saved", err)
	case r.isPartial():
		return r.render(http.StatusOK, views.StarForm(star))
	case turn == marks.WholeSession:
		return r.Redirect(http.StatusSeeOther, r.options.Link(session.URL()))
	}
	return r.Redirect(http.StatusSeeOther, r.options.Link(session.TurnURL(turn, 0)))
}

const starredOnly = "It is starred, but could not be copied yet"

// starred returns the latest stars that lead somewhere, and how many more do.
func (s *site) starred() (latest []views.Starred, more int) {
	snapshot := s.lib.Snapshot()
	for _, star := range slices.Backward(s.lib.Marks().Stars) {
		session := snapshot.Session(star.Session)
		if session == nil || session.Hidden {
			continue
		}
		switch holder, at := star.Locate(session); {
		case holder == nil:
		case len(latest) == starsOnHome:
			more++
		default:
			entry := views.Starred{Session: holder, Turn: at.ID}
			if turn, err := s.lib.Turn(holder, at.ID); err == nil && at.ID > 0 {
				entry.Prompt = parse.Excerpt(turn.Items[0].Content, 200)
			}
			entry.Prompt = cmp.Or(entry.Prompt, views.Title(session))
			latest = append(latest, entry)
		}
	}
	return latest, more
}
