package site

import (
	"cmp"
	"io"
	"mime"
	"net/http"

	"turnlog/parse"
	"turnlog/views/export"
)

type exportFormat struct {
	write       func(io.Writer, *parse.Session, export.Toggles) error
	contentType string
	disposition string
}

// The XML-like form is for copying, so it opens as text where there is no script.
var exportFormats = map[string]exportFormat{
	"xml":  {export.XML, "text/plain; charset=utf-8", "inline"},
	"md":   {export.Markdown, "text/markdown; charset=utf-8", "attachment"},
	"json": {export.JSON, "application/json", "attachment"},
}

func (s *site) export(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	name := cmp.Or(r.QueryParam("format"), "xml")
	format, known := exportFormats[name]
	if !known {
		return badRequest("There is no such export", "Ask for format=xml, format=md or format=json.")
	}
	whole, err := s.lib.Whole(session)
	if err != nil {
		return err
	}
	header := r.Response().Header()
	header.Set("Content-Type", format.contentType)
	header.Set("Content-Disposition", mime.FormatMediaType(format.disposition, map[string]string{"filename": session.Key + "." + name}))
	r.Response().WriteHeader(http.StatusOK)
	// Unlike a page, an export has no bound, and only the connection can fail it now.
	return format.write(r.Response(), whole, r.options.Toggles)
}
