package api

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/marks"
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
	Version string `json:"version,omitempty"` // as in Result
	Gone    bool   `json:"gone,omitempty"`    // no version has the turn, and Turn is the number that it had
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
	Original       string    `json:"original"`
	Only           bool      `json:"only"`
	Copy           string    `json:"copy,omitempty"`
	IsVersion      bool      `json:"isVersion,omitempty"`
	SubAgentCopies []string  `json:"subAgentCopies,omitempty"`
	Earlier        []Session `json:"earlier,omitempty"` // versions, oldest first
	Fuller         string    `json:"fuller,omitempty"`  // the id of the last of those
}

func versionOf(s *catalog.Session) string {
	if s.Version == nil {
		return ""
	}
	return s.Key
}

func (a *api) keeping(c echo.Context) error {
	answer := Keeping{Only: []Session{}, Stars: []Star{}, Expiring: []Expiry{}}
	keeper, err := a.lib.Keeper()
	if err != nil { // nothing is kept
		return c.JSON(http.StatusOK, answer)
	}
	kept := keeper.Status()
	answer.On, answer.Folder, answer.Problem = kept.On, kept.Dir, keeper.Problem()
	answer.Copies, answer.Bytes, answer.Due = kept.Copies, kept.Bytes, kept.Due
	for _, s := range kept.Only {
		answer.Only = append(answer.Only, Session{s.Key, s.Title, s.URL()})
	}
	for _, star := range keeper.Marks().Stars {
		answer.Stars = append(answer.Stars, a.describeStar(star))
	}
	for _, e := range keeper.Expiring(time.Now().Add(archive.ExpiryWarning)) {
		answer.Expiring = append(answer.Expiring, Expiry{e.Agent, int(e.MaxAge.Hours() / 24), e.Setting, e.Sessions})
	}
	return c.JSON(http.StatusOK, answer)
}

// describeStar gives the number that the starred turn has now.
func (a *api) describeStar(star marks.Star) Star {
	if star.Turn == marks.WholeSession {
		return Star{Session: star.Session}
	}
	if s := a.lib.Snapshot().Session(star.Session); s != nil {
		if holder, turn := star.Locate(s); holder != nil {
			return Star{Session: star.Session, Turn: &turn.ID, Version: versionOf(holder)}
		}
	}
	return Star{Session: star.Session, Turn: &star.Turn, Gone: true}
}

// setKeeping answers once the copies have been made, or have failed.
func (a *api) setKeeping(c echo.Context) error {
	on, onErr := flag(c, "on", true)
	keeper, keeperErr := a.lib.Keeper()
	if err := cmp.Or(onErr, keeperErr); err != nil {
		return err
	}
	if err := keeper.KeepAll(on); err != nil {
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
	turn, turnErr := number(c, "turn", marks.WholeSession, marks.WholeSession, math.MaxInt32)
	if err := cmp.Or(sessionErr, onErr, turnErr); err != nil {
		return err
	}
	session, turn = a.lib.Snapshot().Follow(session, turn, "")
	if _, found := session.Turn(turn); on && !found && turn != marks.WholeSession {
		return refuse(http.StatusNotFound, "the session has no such turn: its last is %d", session.Prompts())
	}
	keeper, err := a.lib.Keeper()
	if err != nil {
		return err
	}
	if err := keeper.SetStar(c.Request().Context(), session, turn, on); err != nil {
		return err
	}
	return a.keeping(c)
}

func (a *api) kept(c echo.Context) error {
	s, err := a.session(c)
	if err != nil {
		return err
	}
	answer := Kept{Session: Session{s.Key, s.Title, s.URL()}, Original: s.File, Only: s.Archive != "", IsVersion: s.Version != nil}
	if keeper, err := a.lib.Keeper(); err == nil {
		if zips := keeper.Zips(c.Request().Context(), s); len(zips) > 0 {
			answer.Copy, answer.SubAgentCopies = zips[0], zips[1:]
		}
	}
	for _, version := range s.Earlier {
		answer.Earlier, answer.Fuller = append(answer.Earlier, Session{version.Key, version.Title, version.URL()}), version.Key
	}
	return c.JSON(http.StatusOK, answer)
}

// forget answers once the text has left the index's files too.
func (a *api) forget(c echo.Context) error {
	session, sessionErr := a.session(c)
	earlier, flagErr := flag(c, "earlier", false)
	if err := cmp.Or(sessionErr, flagErr); err != nil {
		return err
	}
	if err := a.Forget(c.Request().Context(), session, earlier); err != nil {
		return err
	}
	return a.keeping(c)
}
