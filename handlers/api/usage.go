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

// readUsageQuery reads a period and the filters that go with it.
func readUsageQuery(c echo.Context) (q usage.Query, err error) {
	now := time.Now()
	if name := c.QueryParam("tz"); name != "" {
		zone, err := time.LoadLocation(name)
		if err != nil {
			return q, refuse(http.StatusBadRequest, "tz must be the name of a time zone, like Europe/Lisbon")
		}
		now = now.In(zone)
	}
	if q.Period, err = usage.ReadPeriod(c.QueryParam("from"), c.QueryParam("to"), now); err != nil {
		return q, refuse(http.StatusBadRequest, "%v", err)
	}
	q.Agent, q.Project = c.QueryParam("agent"), c.QueryParam("project")
	return q, nil
}

func (a *api) usage(c echo.Context) error {
	q, err := readUsageQuery(c)
	if err != nil {
		return err
	}
	q.Model = c.QueryParam("model")
	if q.Sessions, err = number(c, "sessions", DefaultSessions, 0, math.MaxInt32); err != nil {
		return err
	}
	report, err := a.Usage.Report(c.Request().Context(), q)
	if err != nil {
		return err
	}
	if report.Mistake != nil {
		return report.Mistake
	}
	return c.JSON(http.StatusOK, report)
}
