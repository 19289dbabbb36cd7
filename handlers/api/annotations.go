package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/search/catalog"
)

func (a *api) rename(c echo.Context) error {
	s, err := a.session(c)
	if err != nil {
		return err
	}
	if !c.QueryParams().Has("title") {
		return refuse(http.StatusBadRequest, "give a title, or an empty one for the session's own")
	}
	if err := a.lib.Rename(c.Request().Context(), s, c.QueryParam("title")); err != nil {
		return err
	}
	return a.sendFile(c, s)
}

func (a *api) hide(c echo.Context) error {
	s, sessionErr := a.session(c)
	on, onErr := flag(c, "on", true)
	if err := cmp.Or(sessionErr, onErr); err != nil {
		return err
	}
	if err := a.lib.Hide(c.Request().Context(), s, on); err != nil {
		return err
	}
	return a.sendFile(c, s)
}

// sendFile answers with a session as /api/sessions now lists it.
func (a *api) sendFile(c echo.Context, s *catalog.Session) error {
	if s = a.lib.Snapshot().Session(s.MainKey()); s == nil {
		return catalog.ErrNotFound
	}
	return c.JSON(http.StatusOK, newFiles([]*catalog.Session{s})[0])
}
