package site

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"turnlog/handlers/app"
	"turnlog/search/catalog"
	"turnlog/search/usage"
	"turnlog/views"
)

func (s *site) usage(r *request) error {
	choice := views.UsageChoice{
		From: r.QueryParam("from"), To: r.QueryParam("to"), By: r.QueryParam("by"),
		Agent: r.QueryParam("agent"), Project: r.QueryParam("project"), Model: r.QueryParam("model"),
	}
	period, err := readPeriod(choice, r.now)
	if err != nil {
		return err
	}
	if choice.By != "" && !slices.Contains(usage.Groupings, choice.By) {
		return badRequest("There is no such table", "Usage is listed by "+strings.Join(usage.Groupings, ", ")+".")
	}
	q := usage.Query{Period: period, Agent: choice.Agent, Project: choice.Project, Model: choice.Model, Sessions: views.MaxUsageRows}
	isCSV := r.QueryParam("format") == "csv"
	if isCSV {
		q.Sessions = math.MaxInt
	}
	report, err := s.Usage.Report(r.ctx(), q)
	if err != nil {
		return err
	}
	if isCSV {
		return sendUsageCSV(r, report, cmp.Or(choice.By, "day"))
	}
	page := views.Usage{Report: report, Choice: choice, Options: r.options.Unsearched(), Now: r.now}
	return s.show(r, view{Page: views.Page{Name: "usage", Title: "Usage", Main: views.UsagePage(page)}})
}

func readPeriod(choice views.UsageChoice, now time.Time) (usage.Period, error) {
	period, err := usage.ReadPeriod(choice.From, choice.To, now)
	if err != nil {
		return period, badRequest("That is not a period", "Go back and change the dates, since "+err.Error()+".")
	}
	return period, nil
}

func sendUsageCSV(r *request, report *usage.Report, grouping string) error {
	if report.Mistake != nil {
		return &problem{status: app.Status(report.Mistake), title: "Your price file has a mistake", advice: report.Mistake.Error()}
	}
	const byteOrderMark = "\ufeff" // without which Excel misreads UTF-8
	r.Response().Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="usage-by-%s-%s-to-%s.csv"`, grouping, report.From, report.To))
	return r.Blob(http.StatusOK, "text/csv; charset=utf-8", []byte(byteOrderMark+report.CSV(grouping)))
}

// sessionUsage is nil if the index cannot be read, which the session's turns will report.
func (s *site) sessionUsage(session *catalog.Session) *usage.Session {
	figures, err := s.Usage.Session(session)
	if err != nil {
		return nil
	}
	return &figures
}
