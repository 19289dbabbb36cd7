package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/search/changes"
)

// JSON can spell a byte of the text with six.
const maxBlameBytes = 7 * changes.MaxTextBytes

// BlameRequest brings a file's text, since the server never reads a working tree.
type BlameRequest struct {
	changes.Tree
	Text string `json:"text"`
	// From and To limit the answer to these lines, counted from 1.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
}

// Blame is the answer of /api/blame.
type Blame struct {
	Path      string       `json:"path"`
	Edits     int          `json:"edits"`
	Unrelated []string     `json:"unrelated,omitempty"`
	Lines     []BlamedLine `json:"lines"`
}

// BlamedLine is a line and the edit that wrote it, which is nil if none is known to have.
type BlamedLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	*Edit
	Rewritten bool `json:"rewritten,omitempty"`
}

// PathsToCheck is the answer of /api/blame/clues.
type PathsToCheck struct {
	Paths []string `json:"paths"`
}

func (a *api) readBlame(c echo.Context) (request BlameRequest, log *changes.Log, err error) {
	err = json.NewDecoder(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBlameBytes)).Decode(&request)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return request, nil, changes.ErrTooLong
	}
	if err != nil || request.Path == "" {
		return request, nil, refuse(http.StatusBadRequest, `send JSON such as {"path": "/home/dev/shop/cart.js", "text": "…"}`)
	}
	if err := request.Check(); err != nil {
		return request, nil, refuse(http.StatusBadRequest, "%v", err)
	}
	log, err = a.Edits.Log(c.Request().Context())
	return request, log, err
}

func (a *api) blamePaths(c echo.Context) error {
	request, log, err := a.readBlame(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, PathsToCheck{append([]string{}, log.PathsToCheck(request.Tree)...)})
}

func (a *api) blame(c echo.Context) error {
	request, log, err := a.readBlame(c)
	if err != nil {
		return err
	}
	lines, err := changes.SplitLines(request.Text)
	if err != nil {
		return err
	}
	from, to := cmp.Or(request.From, 1), min(cmp.Or(request.To, len(lines)), len(lines))
	if ranged := request.From != 0 || request.To != 0; ranged && (from < 1 || from > to) {
		return refuse(http.StatusBadRequest, "from and to must be lines of the text, which has %d", len(lines))
	}
	blame, err := log.BlameFile(c.Request().Context(), request.Tree, lines)
	if err != nil {
		return err
	}
	answer := Blame{Path: request.Path, Edits: blame.Edits, Unrelated: blame.Unrelated, Lines: []BlamedLine{}}
	for i, line := range blame.Lines[from-1 : to] {
		blamed := BlamedLine{Line: from + i, Text: line.Text, Rewritten: line.Rewritten}
		if line.By != nil {
			blamed.Edit = new(newEdit(line.By))
		}
		answer.Lines = append(answer.Lines, blamed)
	}
	return c.JSON(http.StatusOK, answer)
}
