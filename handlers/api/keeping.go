package api

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search"
	"turnlog/search/keep"
)

// Keeping is the answer of /api/keeping.
type Keeping struct {
	On       bool      `json:"on"`
	Folder   string    `json:"folder"`
	Copies   int       `json:"copies"`
	Bytes    int64     `json:"bytes"`
	Due      int       `json:"due"`
	Problem  string    `json:"problem,omitempty"`
	Only     []Session `json:"only"`
	Stars    []Star    `json:"stars"`
	Expiring []Expiry  `json:"expiring"`
}

// Session names a session in an answer about keeping.
type Session struct {
	Session string `json:"session"`
	Title   string `json:"title"`
	URL     string `json:"url"`
}

// Star is a starred session or turn.
type Star struct {
	Session string `json:"session"`
	Turn    *int   `json:"turn,omitempty"`
}

// Expiry counts the sessions that an agent may delete within a week.
type Expiry struct {
	Agent    string `json:"agent"`
	Days     int    `json:"days"`
	Setting  string `json:"setting"`
	Sessions int    `json:"sessions"`
}

// Kept is the answer of /api/kept.
type Kept struct {
	Session
	Original string `json:"original"`
	Only     bool   `json:"only"`
	Copy     string `json:"copy,omitempty"`
	Fuller   string `json:"fuller,omitempty"`
}

func (a *api) keeping(c echo.Context) error {
	choices, shelved := a.lib.Choices(), a.lib.Shelved()
	answer := Keeping{
		On: choices.All, Folder: shelved.Dir, Copies: shelved.Copies, Bytes: shelved.Bytes, Due: shelved.Due,
		Problem: a.lib.Status().KeepProblem, Only: []Session{}, Stars: []Star{}, Expiring: []Expiry{},
	}
	for _, s := range shelved.Only {
		answer.Only = append(answer.Only, Session{s.Key, s.Title, s.URL()})
	}
	for _, star := range choices.Stars {
		listed := Star{Session: star.Session}
		if star.Turn != keep.WholeSession {
			listed.Turn = &star.Turn
		}
		answer.Stars = append(answer.Stars, listed)
	}
	for _, e := range a.lib.Expiring(time.Now().Add(search.ExpiryWarning)) {
		answer.Expiring = append(answer.Expiring, Expiry{e.Agent, int(e.MaxAge.Hours() / 24), e.Setting, e.Sessions})
	}
	return c.JSON(http.StatusOK, answer)
}

// setKeeping answers once the copies have been made, or have failed.
func (a *api) setKeeping(c echo.Context) error {
	on, err := flag(c, "on", true)
	if err != nil {
		return err
	}
	if err := a.lib.KeepAll(on); err != nil {
		return err
	}
	if _, err := a.lib.Refresh(c.Request().Context(), false); err != nil {
		return fmt.Errorf("the choice was saved, but the copies are not up to date: %w", err)
	}
	return a.keeping(c)
}

func (a *api) star(c echo.Context) error {
	session, sessionErr := a.session(c)
	on, onErr := flag(c, "on", true)
	turn, turnErr := number(c, "turn", keep.WholeSession, keep.WholeSession, math.MaxInt32)
	if err := cmp.Or(sessionErr, onErr, turnErr); err != nil {
		return err
	}
	if _, found := session.Turn(turn); on && !found && turn != keep.WholeSession {
		return refuse(http.StatusNotFound, "the session has no such turn: its last is %d", session.Prompts())
	}
	if err := a.lib.SetStar(session, turn, on); err != nil {
		return err
	}
	return a.keeping(c)
}

func (a *api) kept(c echo.Context) error {
	s, err := a.session(c)
	if err != nil {
		return err
	}
	answer := Kept{Session: Session{s.Key, s.Title, s.URL()}, Original: s.File, Only: s.Kept}
	if copies := a.lib.CopiesOf(s); len(copies) > 0 {
		answer.Copy = copies[0].Archive
	}
	if fuller := a.lib.FullerCopy(s); fuller != nil {
		answer.Fuller = fuller.Key
	}
	return c.JSON(http.StatusOK, answer)
}

func (a *api) forget(c echo.Context) error {
	session, err := a.session(c)
	if err != nil {
		return err
	}
	if err := a.lib.Forget(session); err != nil {
		return err
	}
	return a.keeping(c)
}

// session finds the one that a request names.
func (a *api) session(c echo.Context) (*search.Session, error) {
	if s := a.lib.Session(c.QueryParam("session")); s != nil {
		return s, nil
	}
	return nil, errNoSession
}
