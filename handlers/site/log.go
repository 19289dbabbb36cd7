package site

import (
	"turnlog/handlers/download"
	"turnlog/search/usage"
	"turnlog/views"
	"turnlog/views/report"
)

func (s *site) log(r *request) error {
	choice := views.UsageChoice{From: r.QueryParam("from"), To: r.QueryParam("to"), Agent: r.QueryParam("agent"), Project: r.QueryParam("project")}
	period, err := readPeriod(choice, r.now)
	if err != nil {
		return err
	}
	q := usage.Query{Period: period, Agent: choice.Agent, Project: choice.Project}
	if r.QueryParam("format") == "md" {
		log, masked, err := s.MaskedLog(r.ctx(), q)
		if err != nil {
			return err
		}
		return download.SendText(r.Response(), report.Log(log), masked)
	}
	log, err := s.Summaries.Log(r.ctx(), q)
	if err != nil {
		return err
	}
	page := views.Log{Log: log, Choice: choice, Options: r.options.Unsearched(), Now: r.now, Page: r.page()}
	return s.show(r, view{Page: views.Page{Name: "log", Title: "Log", Main: views.LogPage(page)}})
}
