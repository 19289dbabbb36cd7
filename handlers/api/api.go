// Package api serves the JSON API. The commands use it too, over HTTP or in
// their own process, so its answers are exported types.
package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/app"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

type api struct {
	*app.App
	lib *search.Library
}

// New returns the handler for /api. It lets everyone in: put an access.Guard before it.
func New(services *app.App) *echo.Echo {
	a := &api{services, services.Library}
	e := echo.New()
	e.HTTPErrorHandler, e.JSONSerializer = sendError, plainJSON{}
	get := func(path string, handler echo.HandlerFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler)
	}
	get("/api/sessions", a.sessions)
	get("/api/session", a.rawSession)
	get("/api/export", a.export)
	get("/api/snapshot", a.snapshot)
	get("/api/search", a.search)
	get("/api/inbox", a.inbox)
	get("/api/usage", a.usage)
	get("/api/log", a.log)
	get("/api/brief", a.brief)
	get("/api/changes", a.changes)
	get("/api/files", a.files)
	get("/api/history", a.history)
	e.POST("/api/blame", a.blame)
	e.POST("/api/blame/clues", a.blamePaths)
	get("/api/status", a.status)
	get("/api/doctor", a.doctor)
	get("/api/config", a.config)
	e.POST("/api/config", a.changeConfig)
	e.POST("/api/reindex", a.reindex)
	e.POST("/api/recall", a.mcpCall)
	get("/api/keeping", a.keeping)
	get("/api/kept", a.kept)
	e.POST("/api/keeping", a.setKeeping)
	e.POST("/api/star", a.star)
	e.POST("/api/rename", a.rename)
	e.POST("/api/hide", a.hide)
	get("/api/notes", a.notes)
	e.POST("/api/note", a.setNote)
	e.POST("/api/forget", a.forget)
	return e
}

// Encode writes an answer. It leaves & and < alone, so that a link can be copied out of it.
func Encode(w io.Writer, answer any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

type plainJSON struct{ echo.DefaultJSONSerializer }

func (plainJSON) Serialize(c echo.Context, answer any, _ string) error {
	return Encode(c.Response(), answer)
}

// Error is the answer to a request that failed.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
	// Candidates are the last active of the sessions that an ambiguous id may mean.
	Candidates []Session `json:"candidates,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Stopping is the Message of a server that is shutting down.
const Stopping = "turnlog is stopping: ask again"

func refuse(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func sendError(err error, c echo.Context) {
	if c.Response().Committed {
		panic(http.ErrAbortHandler) // drop the connection, so that a truncated answer does not look complete
	}
	answer, ok := errors.AsType[*Error](err)
	if !ok {
		answer = &Error{Status: app.Status(err), Message: err.Error()}
	}
	if ambiguous, ok := errors.AsType[*app.AmbiguousError](err); ok {
		for _, s := range ambiguous.Candidates[:min(len(ambiguous.Candidates), app.MaxCandidates)] {
			answer.Candidates = append(answer.Candidates, Session{s.Key, s.Title, s.URL()})
		}
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		answer = &Error{Status: http.StatusNotFound, Message: "there is no such API address: docs/api.md lists them"}
	case errors.Is(err, echo.ErrMethodNotAllowed):
		answer = &Error{Status: http.StatusMethodNotAllowed, Message: "this address takes only " + c.Response().Header().Get(echo.HeaderAllow)}
	case errors.Is(err, catalog.ErrNotFound):
		answer = &Error{Status: http.StatusNotFound, Message: "this transcript has been moved or deleted: /api/sessions lists what there is"}
	case c.Request().Context().Err() != nil:
		answer = &Error{Status: http.StatusServiceUnavailable, Message: Stopping}
	}
	c.JSON(answer.Status, answer)
}

// session finds the session or earlier version that a request names.
func (a *api) session(c echo.Context) (*catalog.Session, error) {
	return a.Session(c.QueryParam("session"))
}

// number reads a parameter that must be from least to most.
func number(c echo.Context, name string, ifAbsent, least, most int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(c.QueryParam(name), strconv.Itoa(ifAbsent)))
	if err != nil || n < least || n > most {
		return 0, refuse(http.StatusBadRequest, "%s must be a whole number from %d to %d", name, least, most)
	}
	return n, nil
}

// flag reads a parameter that is on or off.
func flag(c echo.Context, name string, ifAbsent bool) (bool, error) {
	on, err := export.ReadFlag(c.QueryParams(), name, ifAbsent)
	if err != nil {
		return false, refuse(http.StatusBadRequest, "%v", err)
	}
	return on, nil
}
