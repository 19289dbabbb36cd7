package api

import (
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/usage"
)

// DefaultSessions is how many of the costliest sessions /api/usage lists.
const DefaultSessions = 20

func (a *api) usage(c echo.Context) error {
	now := time.Now()
	if name := c.QueryParam("tz"); name != "" {
		zone, err := time.LoadLocation(name)
		if err != nil {
			return refuse(http.StatusBadRequest, "tz must be the name of a time zone, like Europe/Lisbon")
		}
		now = now.In(zone)
	}
	period, err := usage.ReadPeriod(c.QueryParam("from"), c.QueryParam("to"), now)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	sessions, err := number(c, "sessions", DefaultSessions, 0, math.MaxInt32)
	if err != nil {
		return err
	}
	report, err := a.Usage.Report(c.Request().Context(), usage.Query{
		Period: period, Sessions: sessions,
		Agent: c.QueryParam("agent"), Project: c.QueryParam("project"), Model: c.QueryParam("model"),
	})
	if err != nil {
		return err
	}
	if report.Mistake != nil {
		return report.Mistake
	}
	return c.JSON(http.StatusOK, report)
}
