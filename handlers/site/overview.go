package site

import (
	"cmp"
	"errors"
	"strconv"

	"turnlog/handlers/download"
	"turnlog/search/summary"
	"turnlog/views"
	"turnlog/views/display"
	"turnlog/views/report"
)

func (s *site) overview(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	overview, err := s.Summaries.Overview(session)
	if err != nil {
		return err
	}
	page := views.Overview{Overview: overview, Options: r.options.Unsearched()}
	page.Notes = map[*summary.Request][]string{}
	for _, note := range s.lib.Marks().NotesOf(session.Key) {
		if holder, turn := note.Locate(session); holder == session && len(overview.Requests) > 0 {
			request := overview.RequestOf(turn.ID)
			page.Notes[request] = append(page.Notes[request], note.Text)
		}
	}
	page.Shown, page.Page = pageOf(r, overview.Requests, views.RequestsPerPage)
	if at := overview.IndexOf(r.number("turn")); at > 0 {
		page.Page, page.Landing = at/views.RequestsPerPage+1, overview.Requests[at]
		page.Shown, _ = display.First(overview.Requests[at-at%views.RequestsPerPage:], views.RequestsPerPage)
	}
	return s.show(r, view{Page: views.Page{Name: "overview", Title: "Overview · " + views.Title(session), Main: views.OverviewPage(page)}, current: session})
}

func (s *site) brief(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	maxBytes, _ := strconv.Atoi(cmp.Or(r.QueryParam("max_bytes"), strconv.Itoa(report.DefaultBriefBytes))) // 0 is refused
	text, masked, err := s.Brief(r.ctx(), session, r.Scheme()+"://"+r.Request().Host, maxBytes)
	if errors.Is(err, download.ErrBriefSize) {
		return badRequest("There is no such hand-over", "Change max_bytes in the address, since "+err.Error()+".")
	} else if err != nil {
		return err
	}
	return download.SendText(r.Response(), text, masked)
}
