package views

import (
	"strings"

	"turnlog/parse"
	"turnlog/search/changes"
	"turnlog/views/transcript"
)

// FilesPerPage bounds the list of files.
const FilesPerPage = 100

// MaxPastedBytes bounds the lines pasted into a history, which travel in its address.
const MaxPastedBytes = 8 << 10

// Files is the list of the changed files that a path finds.
type Files struct {
	Options    transcript.Options
	Path       string
	Files      []*changes.File
	Total      int
	Page       int
	Unfinished bool // not every transcript has been read
}

func (f Files) link(page int) string {
	return f.Options.Link("/files", "path", f.Path, "page", pageParam(page))
}

// History is the page of one file.
type History struct {
	Edits
	History *changes.History
	Pasted  string
	Blame   *changes.Blame // of Pasted; nil without any
}

// HistoryAddress is where a file's history is, without any options.
func HistoryAddress(path string) string { return historyLink(transcript.DefaultOptions, path) }

// elsewhere names the path of an edit, if that is not the page's own.
func (h History) elsewhere(d *changes.Detail) string {
	name := func(path string) string { return parse.Excerpt(changes.Relative(d.Session.Cwd, path), 300) }
	switch {
	case d.OldPath != "":
		return name(d.OldPath) + " → " + name(d.Path)
	case !changes.SamePath(d.Path, h.History.Path):
		return "in " + parse.Excerpt(d.Path, 300)
	}
	return ""
}

const maxPassages = 50

// passages joins the pasted lines that follow each other and have one author, or none.
func (h History) passages() (all []changes.Line) {
	for _, line := range h.Blame.Lines {
		if last := len(all) - 1; last >= 0 && (all[last].By == line.By || strings.TrimSpace(line.Text) == "") {
			all[last].Text += "\n" + line.Text
		} else {
			all = append(all, line)
		}
	}
	return all
}
