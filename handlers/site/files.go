package site

import (
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/search/changes"
	"turnlog/views"
)

// files shows the history of the one file that a path names, or else all that it finds.
func (s *site) files(r *request) error {
	path := strings.TrimSpace(r.QueryParam("path"))
	if len(path) > changes.MaxPathBytes {
		return badRequest("That path is too long", fmt.Sprintf("The limit is %d bytes. Give only its end.", changes.MaxPathBytes))
	}
	unfinished := !s.lib.Status().Searchable
	log, err := s.Edits.Log(r.ctx())
	if err != nil {
		return err
	}
	if history := log.History(path); history != nil {
		return s.history(r, log, history)
	}
	found := log.Find(path)
	files := views.Files{Options: r.options.Unsearched(), Path: path, Total: len(found), Unfinished: unfinished}
	files.Files, files.Page = pageOf(r, found, views.FilesPerPage)
	return s.show(r, view{Page: views.Page{Name: "changes", Title: "Files", Main: views.FilesPage(files)}})
}

func (s *site) history(r *request, log *changes.Log, history *changes.History) (err error) {
	page := views.History{History: history, Pasted: r.QueryParam("line")}
	if len(page.Pasted) > views.MaxPastedBytes {
		return badRequest("That is too much to paste",
			fmt.Sprintf("The limit is %d KiB. Go back and paste fewer lines, or run turnlog blame on the file.", views.MaxPastedBytes>>10))
	}
	if page.Edits, err = s.edits(r, views.HistoryAddress(history.Path), history.Changes); err != nil {
		return err
	}
	if strings.TrimSpace(page.Pasted) != "" {
		lines, _ := changes.SplitLines(strings.Trim(page.Pasted, "\r\n")) // far below its limits
		if page.Blame, err = log.BlamePasted(r.ctx(), history, lines); err != nil {
			return err
		}
	}
	title := parse.Excerpt(parse.BaseName(history.Path), 120) + " · Files"
	return s.show(r, view{Page: views.Page{Name: "changes", Title: title, Main: views.HistoryPage(page)}})
}
