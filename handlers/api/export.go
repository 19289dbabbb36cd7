package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/download"
	"turnlog/handlers/shares"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

var errNoSession = refuse(http.StatusNotFound, "no session has this id: give what follows /s/ in its link")

func (a *api) export(c echo.Context) error {
	format, document, err := a.document(c, cmp.Or(c.QueryParam("format"), "json"), 0)
	if err != nil {
		return err
	}
	return download.Send(c.Response(), format, document, c.QueryParam("session"))
}

// snapshot answers with what a share would hold.
func (a *api) snapshot(c echo.Context) error {
	_, document, err := a.document(c, download.HTML.Name, shares.MaxBytes)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, download.Snapshot(document))
}

func (a *api) document(c echo.Context, format string, maxBytes int) (*download.Format, export.Document, error) {
	params, err := download.ParseQuery(c.QueryString())
	if err != nil {
		return nil, export.Document{}, refuse(http.StatusBadRequest, "%v", err)
	}
	params.Set("format", format)
	asked, err := download.ReadRequest(params)
	if err != nil {
		return nil, export.Document{}, refuse(http.StatusBadRequest, "%v", err)
	}
	entry, err := a.session(c)
	if err != nil {
		return nil, export.Document{}, err
	}
	if token := params.Get(catalog.AnchorParam); token != "" && token != entry.Token(asked.Choice.Turns.First) {
		return nil, export.Document{}, refuse(http.StatusConflict, "that link's turn has moved or is gone: open the link, and take the address that it leads to")
	}
	document, err := download.Load(a.lib, entry, asked.Choice, maxBytes)
	switch {
	case errors.Is(err, export.ErrNoTurns):
		err = refuse(http.StatusBadRequest, "%v: its last is %d", err, entry.Prompts())
	case errors.Is(err, download.ErrTooLarge):
		err = refuse(http.StatusRequestEntityTooLarge, "%v", shares.ErrTooLarge)
	}
	return asked.Format, document, err
}
