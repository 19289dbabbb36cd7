package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// Status is the answer of /api/status.
type Status struct {
	Sessions   int  `json:"sessions"`
	Searchable bool `json:"searchable"`
	Complete   bool `json:"complete"`

	FilesRead    int `json:"filesRead"`
	FilesToRead  int `json:"filesToRead"`
	TurnsIndexed int `json:"turnsIndexed"`
	TurnsToIndex int `json:"turnsToIndex"`

	Problem     string `json:"problem,omitempty"`
	KeepProblem string `json:"keepProblem,omitempty"`
	Polling     string `json:"polling,omitempty"`
}

func (a *api) status(c echo.Context) error { return c.JSON(http.StatusOK, a.currentStatus()) }

func (a *api) currentStatus() Status {
	s := a.lib.Status()
	return Status{
		Sessions: s.Sessions, Searchable: s.Searchable, Complete: s.Complete,
		FilesRead: s.FilesRead, FilesToRead: s.FilesToRead, TurnsIndexed: s.TurnsIndexed, TurnsToIndex: s.TurnsToIndex,
		Problem: s.Problem, KeepProblem: s.KeepProblem, Polling: s.Polling,
	}
}

// Report is the answer of /api/reindex.
type Report struct {
	FilesScanned    int `json:"filesScanned"`
	MessagesIndexed int `json:"messagesIndexed"`
}

func (a *api) reindex(c echo.Context) error {
	full, err := flag(c, "full", false)
	if err != nil {
		return err
	}
	report, err := a.lib.Refresh(c.Request().Context(), full)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, Report{FilesScanned: report.FilesScanned, MessagesIndexed: report.MessagesIndexed})
}
