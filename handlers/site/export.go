package site

import (
	"cmp"
	"net/http"

	"turnlog/handlers/download"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

func badExport(cause error) error {
	return badRequest("There is no such export", "In the address, "+cause.Error()+".")
}

// findExport reads which session an address names, and what of it is to go out.
// The toggles are those of a page, whatever the format.
func (s *site) findExport(r *request, format string) (*catalog.Session, download.Request, error) {
	session, err := s.findSession(r)
	if err != nil {
		return nil, download.Request{}, err
	}
	params, err := download.ParseQuery(r.QueryString())
	if err != nil {
		return nil, download.Request{}, badExport(err)
	}
	params.Set("format", format)
	params.Set("meta", export.FlagValue(r.options.Meta)) // as on the page, although json has it by default
	asked, err := download.ReadRequest(params)
	if err != nil {
		return nil, asked, badExport(err)
	}
	return session, asked, nil
}

func (s *site) export(r *request) error {
	session, asked, err := s.findExport(r, cmp.Or(r.QueryParam("format"), "xml"))
	if err != nil {
		return err
	}
	document, err := s.Export(r.ctx(), session, asked.Choice)
	if err != nil {
		return err
	}
	if seen := r.QueryParam("seen"); seen != "" && seen != download.Snapshot(document).Digest() {
		return r.Redirect(http.StatusFound, session.URL()+"/share/preview?"+r.QueryString()) // which says so
	}
	return download.Send(r.Response(), asked.Format, document, session.Key)
}
