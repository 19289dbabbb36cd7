package api

import (
	"cmp"
	"io/fs"
	"net/http"
	"slices"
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
	ID        string    `json:"id"`
	Session   string    `json:"session"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title"`
	Project   string    `json:"project,omitempty"`
	Parent    string    `json:"parent,omitempty"`
	Size      int64     `json:"size"`
	Timestamp time.Time `json:"timestamp"`
	Preview   string    `json:"preview"`
	URL       string    `json:"url"`
}

func (a *api) sessions(c echo.Context) error {
	sessions := slices.SortedStableFunc(slices.Values(a.lib.Snapshot().Sessions()), func(a, b *catalog.Session) int {
		return cmp.Or(b.StartedAt.Compare(a.StartedAt), cmp.Compare(a.Key, b.Key))
	})
	tree := Tree{Root: a.mainRoot(), Roots: a.roots(), Years: []Year{}}
	for _, s := range sessions {
		tree.add(File{
			ID: s.FileID, Session: s.Key, Agent: s.Agent, Title: s.Title, Project: s.Project, Parent: s.Parent,
			Size: s.Size, Timestamp: s.StartedAt, Preview: s.Preview, URL: s.URL(),
		})
	}
	return c.JSON(http.StatusOK, tree)
}

// add takes the files in their final order.
func (t *Tree) add(file File) {
	date := file.Timestamp.Local()
	year := branch(&t.Years, Year{Year: date.Format("2006")}, func(y Year) string { return y.Year })
	month := branch(&year.Months, Month{Month: date.Format("01")}, func(m Month) string { return m.Month })
	day := branch(&month.Days, Day{Day: date.Format("02")}, func(d Day) string { return d.Day })
	day.Files = append(day.Files, file)
}

// branch returns the last of the branches, after adding wanted unless that is it.
func branch[T any](branches *[]T, wanted T, name func(T) string) *T {
	if n := len(*branches); n == 0 || name((*branches)[n-1]) != name(wanted) {
		*branches = append(*branches, wanted)
	}
	return &(*branches)[len(*branches)-1]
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
