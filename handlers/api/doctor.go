package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/roots"
	"turnlog/search/status"
)

// Diagnosis is the answer of /api/doctor.
type Diagnosis struct {
	Status     Status          `json:"status"`
	IndexBytes int64           `json:"indexBytes"`
	Roots      []Root          `json:"roots"`
	Skipped    []Skipped       `json:"skipped"`
	Damaged    []Damaged       `json:"damaged"`
	Unknown    []UnknownRecord `json:"unknownRecords"`
}

// Root is a place where transcripts are looked for.
type Root struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Agent    string `json:"agent,omitempty"` // whose usual folder it is
	Why      string `json:"why"`
	Sessions int    `json:"sessions"`
	Missing  bool   `json:"missing"`
	// Problem is empty for the folder of an agent that is merely not installed.
	Problem string `json:"problem,omitempty"`
}

// Skipped is a file or folder that could not be read at all.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Damaged is a transcript that was read without some of its lines.
type Damaged struct {
	Path   string      `json:"path"`
	URL    string      `json:"url"`
	Errors int         `json:"errors"`
	First  parse.Error `json:"first"`
}

// UnknownRecord counts the records of a type that an agent's reader has no rule for.
type UnknownRecord struct {
	Agent string `json:"agent"`
	Type  string `json:"type"`
	Count int    `json:"count"`
}

func (a *api) doctor(c echo.Context) error {
	sessions := slices.DeleteFunc(slices.Clone(a.lib.Snapshot().Sessions()), func(s *catalog.Session) bool { return !s.Flawed })
	answer := Diagnosis{
		Status: a.currentStatus(), IndexBytes: a.lib.DiskBytes(), Roots: a.roots(),
		Skipped: []Skipped{}, Damaged: []Damaged{}, Unknown: unknownRecords(sessions),
	}
	for _, skipped := range a.lib.Skipped() {
		answer.Skipped = append(answer.Skipped, Skipped{Path: skipped.Path, Reason: skipped.Reason})
	}
	for _, s := range sessions {
		if all := s.Fields().Errors; len(all) > 0 {
			answer.Damaged = append(answer.Damaged, Damaged{Path: s.File, URL: s.URL(), Errors: len(all), First: all[0]})
		}
	}
	return c.JSON(http.StatusOK, answer)
}

func (a *api) roots() []Root {
	all := []Root{}
	for _, r := range a.lib.Roots() {
		all = append(all, Root{
			Name: r.Name, Path: r.Dir, Agent: r.Agent, Why: r.Why, Sessions: r.Sessions, Missing: r.Missing, Problem: a.rootProblem(r),
		})
	}
	return all
}

func (a *api) rootProblem(r status.Root) string {
	switch {
	case !r.Missing || !r.Asked:
		return r.Problem
	case r.Main && !a.Setup.Fixed():
		return "there is no such folder: name another with " + roots.MainVariable + " or, while that is unset, in Settings"
	}
	return "there is no such folder: correct the path where it was given"
}

// unknownRecords lists the commonest first.
func unknownRecords(sessions []*catalog.Session) []UnknownRecord {
	counts := map[UnknownRecord]int{}
	for _, s := range sessions {
		for kind, count := range s.Fields().Unknown {
			counts[UnknownRecord{Agent: s.Agent, Type: kind}] += count
		}
	}
	records := []UnknownRecord{}
	for record, count := range counts {
		record.Count = count
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b UnknownRecord) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Type, b.Type))
	})
	return records
}
