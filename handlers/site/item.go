package site

import (
	"net/http"
	"strconv"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/raw"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// item answers with one item whole, as plain text, or with one of its images.
func (s *site) item(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	id, badTurn := strconv.Atoi(r.Param("turn"))
	seq, badSeq := strconv.Atoi(r.Param("seq"))
	if badTurn != nil || badSeq != nil {
		return errNoPage
	}
	turn, err := s.lib.Turn(session, id)
	if err != nil {
		return err
	}
	if seq < 1 || seq > len(turn.Items) {
		return catalog.ErrNotFound
	}
	item := r.options.Trim(&turn.Items[seq-1])
	switch r.QueryParam("as") {
	case "text", "":
		return r.String(http.StatusOK, export.ItemText(item))
	case "md":
		return r.String(http.StatusOK, export.ItemMarkdown(item))
	case "raw":
		text, err := raw.Item(session, id, item)
		if err != nil {
			return err
		}
		return r.String(http.StatusOK, text)
	case "image":
		return s.image(r, session, item)
	}
	return badRequest("An item has no such form", "Ask for as=text, as=md or as=raw.")
}

func (s *site) image(r *request, session *catalog.Session, item *parse.Item) error {
	n := r.number("n")
	if n < 1 || n > len(item.Images) {
		return catalog.ErrNotFound
	}
	content, err := raw.Image(session, item.Images[n-1])
	if err != nil {
		return err
	}
	kind, shown := transcript.ImageType(content)
	if !shown {
		return &problem{status: http.StatusUnsupportedMediaType, title: "This image is not shown",
			advice: "turnlog shows PNG, JPEG, GIF, WebP and BMP. The item’s raw JSON has the data."}
	}
	return r.Blob(http.StatusOK, kind, content)
}
