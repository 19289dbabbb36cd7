package download

import (
	"mime"
	"net/http"
	"strconv"

	"turnlog/views/export"
	"turnlog/views/transcript"
)

// MaskedHeader says how many values an export hides. One that is not masked has none.
const MaskedHeader = "Turnlog-Masked"

// Send answers with a document. It streams, unlike a page, because a document can be of
// any size. The document is already loaded, so only a write can fail.
func Send(w http.ResponseWriter, format *Format, d export.Document, key string) error {
	disposition, name := "attachment", key
	if format.Inline {
		disposition = "inline"
	}
	if d.Choice.Turns.Limited {
		name += "-turn-" + d.Choice.Turns.String()
	}
	header := w.Header()
	header.Set("Content-Type", format.Media)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name + "." + format.Name}))
	if format == HTML {
		header.Set("Content-Security-Policy", transcript.StandalonePolicy()+"; frame-ancestors 'none'")
	}
	if !d.Choice.Secrets {
		header.Set(MaskedHeader, strconv.Itoa(d.Masked))
	}
	w.WriteHeader(http.StatusOK)
	return format.Write(w, d)
}
