package api

import (
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/catalog"
	"turnlog/search/raw"
)

// Tree is the answer of /api/sessions. Every level is newest first.
type Tree struct {
	Root  string `json:"root"`
	Roots []Root `json:"roots"`
	Years []Year `json:"years"`
}

// Year, Month and Day are the branches of a Tree, by the server's time zone.
type (
	Year struct {
		Year   string  `json:"year"`
		Months []Month `json:"months"`
	}
	Month struct {
		Month string `json:"month"`
		Days  []Day  `json:"days"`
	}
	Day struct {
		Day   string `json:"day"`
		Files []File `json:"files"`
	}
)

// File is a transcript in a Tree.
type File struct {
	ID         string    `json:"id"`
	Session    string    `json:"session"`
	Agent      string    `json:"agent"`
	Title      string    `json:"title"`
	Project    string    `json:"project,omitempty"`
	ProjectKey string    `json:"projectKey,omitempty"`
	Hidden     bool      `json:"hidden,omitempty"`
	Renamed    bool      `json:"renamed,omitempty"`
	Scripted   bool      `json:"scripted,omitempty"`
	Parent     string    `json:"parent,omitempty"`
	Continues  string    `json:"continues,omitempty"`
	Size       int64     `json:"size"`
	Timestamp  time.Time `json:"timestamp"`
	Preview    string    `json:"preview"`
	URL        string    `json:"url"`
}

func (a *api) sessions(c echo.Context) error {
	tree := Tree{Root: a.mainRoot(), Roots: a.roots(), Years: []Year{}}
	for _, year := range catalog.GroupByDate(slices.SortedFunc(slices.Values(a.lib.Snapshot().Sessions()), catalog.ByStart)) {
		var months []Month
		for _, month := range year.Groups {
			var days []Day
			for _, day := range month.Groups {
				days = append(days, Day{strings.TrimPrefix(day.Date, month.Date+"-"), newFiles(day.Sessions)})
			}
			months = append(months, Month{strings.TrimPrefix(month.Date, year.Date+"-"), days})
		}
		tree.Years = append(tree.Years, Year{year.Date, months})
	}
	return c.JSON(http.StatusOK, tree)
}

func newFiles(sessions []*catalog.Session) (files []File) {
	for _, s := range sessions {
		files = append(files, File{
			ID: s.FileID(), Session: s.Key, Agent: s.Agent, Title: s.Title, Project: s.Project.Name, ProjectKey: s.Project.Key, Parent: s.Parent,
			Hidden: s.Hidden, Renamed: s.Renamed(), Scripted: s.Scripted, Continues: s.Continues,
			Size: s.Size, Timestamp: s.StartedAt, Preview: s.Preview, URL: s.URL(),
		})
	}
	return files
}

// rawSession looks the path up in the catalog, and never on the disk.
func (a *api) rawSession(c echo.Context) error {
	id := c.QueryParam("path")
	session := a.lib.Snapshot().ByFileID(id)
	if session == nil {
		status := http.StatusNotFound
		if !fs.ValidPath(id) {
			status = http.StatusBadRequest
		}
		return refuse(status, "path must be the id of a file that /api/sessions lists")
	}
	text, err := raw.Open(session)
	if err != nil {
		return err
	}
	defer text.Close()
	return c.Stream(http.StatusOK, echo.MIMETextPlainCharsetUTF8, text)
}
