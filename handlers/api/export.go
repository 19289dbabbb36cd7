package api

import (
	"cmp"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/parse"
	"turnlog/views/export"
)

// Format is a form in which a session can be exported.
type Format struct {
	Write   func(io.Writer, *parse.Session, export.Toggles) error
	Toggles export.Toggles // unless the request says otherwise
	Media   string
}

var conversation = export.Toggles{Thoughts: true, Tools: true}

// Formats are the export formats by name.
var Formats = map[string]Format{
	"json": {export.JSON, export.Toggles{Thoughts: true, Tools: true, Meta: true}, echo.MIMEApplicationJSON},
	"md":   {export.Markdown, conversation, "text/markdown; charset=UTF-8"},
	"xml":  {export.XML, conversation, echo.MIMETextPlainCharsetUTF8}, // it only looks like XML
}

func (a *api) export(c echo.Context) error {
	format, known := Formats[cmp.Or(c.QueryParam("format"), "json")]
	if !known {
		return refuse(http.StatusBadRequest, "format must be json, md or xml")
	}
	thoughts, thoughtsErr := flag(c, "thoughts", format.Toggles.Thoughts)
	tools, toolsErr := flag(c, "tools", format.Toggles.Tools)
	meta, metaErr := flag(c, "meta", format.Toggles.Meta)
	if err := cmp.Or(thoughtsErr, toolsErr, metaErr); err != nil {
		return err
	}
	entry := a.lib.Session(c.QueryParam("session"))
	if entry == nil {
		return refuse(http.StatusNotFound, "no session has this id: give what follows /s/ in its link")
	}
	session, err := a.lib.Whole(entry)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, format.Media)
	return format.Write(c.Response(), session, export.Toggles{Thoughts: thoughts, Tools: tools, Meta: meta})
}
