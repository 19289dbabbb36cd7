package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/download"
	"turnlog/views/report"
)

func (a *api) log(c echo.Context) error {
	q, err := readUsageQuery(c)
	if err != nil {
		return err
	}
	log, _, err := a.MaskedLog(c.Request().Context(), q)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, log)
}

func (a *api) brief(c echo.Context) error {
	maxBytes, err := number(c, "max_bytes", report.DefaultBriefBytes, report.MinBriefBytes, report.MaxBriefBytes)
	if err != nil {
		return err
	}
	s, err := a.session(c)
	if err != nil {
		return err
	}
	text, masked, err := a.Brief(c.Request().Context(), s, cmp.Or(c.QueryParam("site"), c.Scheme()+"://"+c.Request().Host), maxBytes)
	if err != nil {
		return err
	}
	return download.SendText(c.Response(), text, masked)
}
