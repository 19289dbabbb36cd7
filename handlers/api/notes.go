package api

import (
	"cmp"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// Note is the person's note on a turn.
type Note struct {
	Star
	Text      string    `json:"text"`
	WrittenAt time.Time `json:"writtenAt"`
}

// notes lists those of one session or of all, oldest first.
func (a *api) notes(c echo.Context) error {
	notes := a.lib.Marks().Notes
	if c.QueryParams().Has("session") {
		s, err := a.session(c)
		if err != nil {
			return err
		}
		notes = a.lib.Marks().NotesOf(s.MainKey())
	}
	answer := []Note{}
	for _, note := range notes {
		answer = append(answer, Note{a.describeStar(note.Star), note.Text, note.At})
	}
	return c.JSON(http.StatusOK, answer)
}

func (a *api) setNote(c echo.Context) error {
	session, sessionErr := a.session(c)
	turn, turnErr := number(c, "turn", -1, 0, math.MaxInt32)
	if err := cmp.Or(sessionErr, turnErr); err != nil {
		return err
	}
	text := c.FormValue("text")
	if !c.Request().Form.Has("text") {
		return refuse(http.StatusBadRequest, "give a text, or an empty one to delete the note")
	}
	session, turn = a.lib.Snapshot().Follow(session, turn, "")
	if _, found := session.Turn(turn); !found {
		return refuse(http.StatusNotFound, "the session has no such turn: its last is %d", session.Prompts())
	}
	if err := a.lib.SetNote(c.Request().Context(), session, turn, text); err != nil {
		return err
	}
	return a.notes(c)
}
