package site

import (
	"net/http"
	"slices"

	"turnlog/views"
	"turnlog/views/export"
)

// byteCounter is a writer that only counts.
type byteCounter int

func (c *byteCounter) Write(text []byte) (int, error) {
	*c += byteCounter(len(text))
	return len(text), nil
}

// copySizes says how large Copy conversation is with the page's toggles, and with fewer.
func (s *site) copySizes(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	shown := r.options.Unsearched()
	// Masking takes most of an export's time and hardly changes its size. No text of this one goes out.
	document, err := s.Export(r.ctx(), session, export.Choice{Toggles: shown.Toggles, Secrets: true})
	if err != nil {
		return err
	}
	messages, reading := shown, shown
	messages.Toggles, reading.Reading = export.Toggles{Reading: shown.Reading}, true
	var sizes []views.CopySize
	for _, size := range []views.CopySize{
		{Label: "As the page shows it", Options: shown},
		{Label: "Without thoughts and tools", Options: messages},
		{Label: "Only prompts and closing replies", Options: reading},
	} {
		var counter byteCounter
		document.Choice.Toggles = size.Options.Toggles
		if err := export.XML(&counter, document); err != nil {
			return err
		}
		if size.Bytes = int(counter); !slices.ContainsFunc(sizes, func(other views.CopySize) bool { return other.Bytes == size.Bytes }) {
			sizes = append(sizes, size)
		}
	}
	if r.target() == "dialog-body" {
		return r.render(http.StatusOK, views.Dialog("Copy conversation", views.CopySizes(session, sizes)))
	}
	page := views.Page{Name: "size", Title: "Copy conversation", Main: views.CopySizesPage(session, shown, sizes)}
	return s.show(r, view{Page: page, current: session})
}
