package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/changes"
)

// Limits on a page of edits or files.
const (
	defaultEdits = 100
	maxEdits     = 1000
)

// Edit is one change of one file, and the turn that made it.
type Edit struct {
	Session   string    `json:"session"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title"`
	Turn      int       `json:"turn"`
	Seq       int       `json:"seq"`
	Timestamp time.Time `json:"timestamp"`
	Prompt    string    `json:"prompt"`
	URL       string    `json:"url"`
	Path      string    `json:"path"`
	Op        string    `json:"op,omitempty"`
	OldPath   string    `json:"oldPath,omitempty"`
	Added     int       `json:"added"`
	Removed   int       `json:"removed"`
	Status    string    `json:"status,omitempty"`
	SubAgent  bool      `json:"subAgent,omitempty"`
	Withdrawn bool      `json:"withdrawn,omitempty"`
	Copied    bool      `json:"copied,omitempty"`
	Diff      string    `json:"diff,omitempty"`

	NextCommit *NextCommit `json:"nextCommit,omitempty"`
}

// NextCommit is the first commit that a session made after an edit.
type NextCommit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject,omitempty"`
	URL     string `json:"url"`
}

func newEdit(d *changes.Detail) Edit {
	edit := Edit{
		Session: d.Session.Key, Agent: d.Session.Agent, Title: d.Session.Title, Turn: d.Turn, Seq: d.Seq,
		Timestamp: d.Time().UTC(), Prompt: d.Prompt, URL: d.URL(),
		Path: d.Path, Op: string(d.Op), OldPath: d.OldPath, Added: d.Added, Removed: d.Removed, Status: string(d.Status),
		SubAgent: d.SubAgent, Withdrawn: d.Withdrawn, Copied: d.Copied,
	}
	if d.Commit != nil {
		edit.NextCommit = &NextCommit{d.Commit.Hash, d.Commit.Subject, d.Commit.URL()}
	}
	return edit
}

// ChangedFile is a file and the sum of its edits that count.
type ChangedFile struct {
	Path      string     `json:"path"`
	Name      string     `json:"name"`
	Project   string     `json:"project,omitempty"`
	Op        string     `json:"op,omitempty"`
	OldPath   string     `json:"oldPath,omitempty"`
	Edits     int        `json:"edits"`
	Added     int        `json:"added"`
	Removed   int        `json:"removed"`
	Timestamp time.Time  `json:"timestamp,omitzero"`
	AgentsOwn bool       `json:"agentsOwn,omitempty"`
	Net       *NetChange `json:"net,omitempty"`
}

// NetChange is what a session's edits of a file come to. It has either the counts or Unknown, which gives the reason.
type NetChange struct {
	Added   *int   `json:"added,omitempty"`
	Removed *int   `json:"removed,omitempty"`
	Diff    string `json:"diff,omitempty"`
	Shifted bool   `json:"shifted,omitempty"`
	Unknown string `json:"unknown,omitempty"`
}

func newNetChange(net *changes.Net, withDiff bool) *NetChange {
	if net == nil {
		return nil
	}
	if net.Problem != nil {
		return &NetChange{Unknown: net.Problem.Error()}
	}
	answer := &NetChange{Added: &net.Added, Removed: &net.Removed, Shifted: net.Shifted}
	if withDiff {
		answer.Diff = net.Diff
	}
	return answer
}

// Changes is the answer of /api/changes and /api/history.
type Changes struct {
	Files   []ChangedFile `json:"files"`
	Added   int           `json:"added"`
	Removed int           `json:"removed"`
	Total   int           `json:"total"` // of Edits, on all pages
	Edits   []Edit        `json:"edits"`
}

// ChangedFiles is the answer of /api/files.
type ChangedFiles struct {
	Total int           `json:"total"`
	Files []ChangedFile `json:"files"`
}

func (a *api) changes(c echo.Context) error {
	session, err := a.session(c)
	if err != nil {
		return err
	}
	summary, err := changes.OfSession(a.lib, session)
	if err != nil {
		return err
	}
	withNet, netErr := flag(c, "net", false)
	withDiffs, diffsErr := flag(c, "diffs", false)
	if err := cmp.Or(netErr, diffsErr); err != nil {
		return err
	}
	var nets map[*changes.FileChanges]*changes.Net
	if withNet {
		if nets, err = changes.NetChanges(c.Request().Context(), a.lib, summary.Files); err != nil {
			return err
		}
	}
	answer := Changes{Files: []ChangedFile{}, Added: summary.Added, Removed: summary.Removed}
	for _, f := range summary.Files {
		answer.Files = append(answer.Files, ChangedFile{
			Path: f.Path, Name: f.Name, Op: string(f.Op), OldPath: f.OldPath, Edits: f.Edits, Added: f.Added, Removed: f.Removed,
			AgentsOwn: f.AgentsOwn, Net: newNetChange(nets[f], withDiffs),
		})
	}
	return a.sendChanges(c, answer, summary.Changes())
}

func (a *api) history(c echo.Context) error {
	log, err := a.Edits.Log(c.Request().Context())
	if err != nil {
		return err
	}
	h := log.History(c.QueryParam("path"))
	if h == nil {
		return refuse(http.StatusNotFound, "no one changed file has this path: /api/files lists them")
	}
	return a.sendChanges(c, Changes{Files: []ChangedFile{newChangedFile(h.File)}, Added: h.Added, Removed: h.Removed}, h.Changes)
}

func (a *api) sendChanges(c echo.Context, answer Changes, all []*changes.Change) error {
	shown, pageErr := requestedPage(c, all)
	withDiffs, diffsErr := flag(c, "diffs", false)
	if err := cmp.Or(pageErr, diffsErr); err != nil {
		return err
	}
	details, err := changes.Details(c.Request().Context(), a.lib, shown)
	if err != nil {
		return err
	}
	answer.Total, answer.Edits = len(all), make([]Edit, len(details))
	for i := range details {
		if answer.Edits[i] = newEdit(&details[i]); withDiffs {
			answer.Edits[i].Diff = details[i].Diff
		}
	}
	return c.JSON(http.StatusOK, answer)
}

func (a *api) files(c echo.Context) error {
	log, err := a.Edits.Log(c.Request().Context())
	if err != nil {
		return err
	}
	found := log.Find(c.QueryParam("path"))
	shown, err := requestedPage(c, found)
	if err != nil {
		return err
	}
	answer := ChangedFiles{Total: len(found), Files: make([]ChangedFile, len(shown))}
	for i, file := range shown {
		answer.Files[i] = newChangedFile(file)
	}
	return c.JSON(http.StatusOK, answer)
}

func newChangedFile(f *changes.File) ChangedFile {
	return ChangedFile{Path: f.Path, Name: f.Name, Project: f.Project.Name, Edits: f.Edits, Added: f.Added, Removed: f.Removed, Timestamp: f.Last.Time().UTC()}
}

func requestedPage[T any](c echo.Context, all []T) ([]T, error) {
	limit, limitErr := number(c, "limit", defaultEdits, 1, maxEdits)
	offset, offsetErr := number(c, "offset", 0, 0, MaxOffset)
	return all[min(offset, len(all)):min(offset+limit, len(all))], cmp.Or(limitErr, offsetErr)
}
