package api

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/catalog"
	"turnlog/search/raw"
)

// File is a transcript in the answer of /api/sessions.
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

// sessions answers with a tree of years, months and days in the server's time zone, newest first.
// It writes a day at a time, since 100,000 sessions would take 130 MB of memory at once.
func (a *api) sessions(c echo.Context) error {
	years := catalog.GroupByDate(slices.SortedFunc(slices.Values(a.lib.Snapshot().Sessions()), catalog.ByStart))
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	w := bufio.NewWriter(c.Response())
	writeValue(w, `{"root":`, a.mainRoot())
	writeValue(w, `,"roots":`, a.roots())
	writeGroups(w, years, "year", "month", "day")
	w.WriteString("}\n")
	return w.Flush()
}

// writeGroups writes the member that lists one level of the tree. Levels names that one, and those below it.
func writeGroups(w *bufio.Writer, groups []*catalog.DateGroup, levels ...string) {
	fmt.Fprintf(w, `,"%ss":[`, levels[0])
	for i, group := range groups {
		if i > 0 {
			w.WriteByte(',')
		}
		writeValue(w, `{"`+levels[0]+`":`, group.Date[strings.LastIndexByte(group.Date, '-')+1:])
		if len(levels) > 1 {
			writeGroups(w, group.Groups, levels[1:]...)
		} else {
			writeValue(w, `,"files":`, newFiles(group.Sessions))
		}
		w.WriteByte('}')
	}
	w.WriteByte(']')
}

func writeValue(w *bufio.Writer, before string, value any) {
	encoded := bytes.NewBufferString(before)
	_ = Encode(encoded, value) // these values always encode
	w.Write(bytes.TrimSuffix(encoded.Bytes(), []byte("\n")))
}

func newFiles(sessions []*catalog.Session) (files []File) {
	for _, s := range sessions {
		files = append(files, File{
			ID: s.FileID(), Session: s.Key, Agent: s.Agent, Title: s.Title, Project: s.Project.Name, ProjectKey: s.Project.Key, Parent: s.Parent,
			Hidden: s.Hidden, Renamed: s.Renamed(), Scripted: s.Scripted, Continues: s.Continues,
			Size: s.Size, Timestamp: s.StartedAt, Preview: s.Fields().Preview, URL: s.URL(),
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
