package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/download"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

func (a *api) export(c echo.Context) error {
	s, asked, err := a.readExport(c, cmp.Or(c.QueryParam("format"), "json"))
	if err != nil {
		return err
	}
	document, err := a.Export(c.Request().Context(), s, asked.Choice)
	if err != nil {
		return withLastTurn(err, s)
	}
	return download.Send(c.Response(), asked.Format, document, s.Key)
}

// snapshot answers with what a share would hold.
func (a *api) snapshot(c echo.Context) error {
	s, asked, err := a.readExport(c, download.HTML.Name)
	if err != nil {
		return err
	}
	snapshot, err := a.ShareSnapshot(c.Request().Context(), s, asked.Choice)
	if err != nil {
		return withLastTurn(err, s)
	}
	return c.JSON(http.StatusOK, snapshot)
}

func (a *api) readExport(c echo.Context, format string) (s *catalog.Session, asked download.Request, err error) {
	params, err := download.ParseQuery(c.QueryString())
	if err == nil {
		params.Set("format", format)
		asked, err = download.ReadRequest(params)
	}
	if err != nil {
		return nil, asked, refuse(http.StatusBadRequest, "%v", err)
	}
	if s, err = a.session(c); err != nil {
		return nil, asked, err
	}
	if token := params.Get(catalog.AnchorParam); token != "" && token != s.Token(asked.Turns.First) {
		return nil, asked, refuse(http.StatusConflict, "that link's turn has moved or is gone: open the link, and take the address that it leads to")
	}
	return s, asked, nil
}

func withLastTurn(err error, s *catalog.Session) error {
	if errors.Is(err, export.ErrNoTurns) {
		return fmt.Errorf("%w: its last is %d", err, s.Prompts())
	}
	return err
}
