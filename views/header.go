package views

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/search/marks"
	"turnlog/search/projects"
	"turnlog/search/usage"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// SessionHead is what stands above the turns.
type SessionHead struct {
	Session       *catalog.Session
	Options       transcript.Options
	Activity      catalog.Activity
	Waits         []catalog.Wait
	Relatives     catalog.Relatives
	CanAnnotate   bool             // it can be renamed and hidden
	Star          *Star            // may be nil
	CopyBytes     int64            // 0 if no copy is kept
	Forgotten     bool             // so none will be
	StrandedNotes []marks.Note     // those whose turns are gone
	Changes       *changes.Summary // nil if it cannot be read
	Usage         *usage.Session   // may be nil
}

func (h SessionHead) waits() []catalog.Wait {
	return slices.DeleteFunc(slices.Clone(h.Waits), func(wait catalog.Wait) bool { return wait.State == catalog.Running })
}

func (h SessionHead) exportLink(format string) string {
	return h.Options.Unsearched().Link(h.Session.URL()+"/export", "format", format)
}

func (h SessionHead) listLink(filter Filter) string { return filter.Link("/", h.Options, 1) }

// ownFolder is where the session worked, if that is a worktree or a part of its project.
func (h SessionHead) ownFolder() string {
	s := h.Session
	folder := cmp.Or(s.Fields().MovedTo, s.Cwd)
	for p := range s.AllProjects {
		if strings.EqualFold(path.Base(projects.Clean(folder)), p.Name) {
			return ""
		}
	}
	return folder
}

// forkPoint returns the turn of its origin after which a fork leaves it, or 0 if that is unknown.
func (h SessionHead) forkPoint() (origin *catalog.Session, turn int) {
	if origin = h.Relatives.ForkedFrom; origin == nil {
		return nil, 0
	}
	return origin, catalog.LastSharedTurn(origin, h.Session)
}

func changedFiles(summary *changes.Summary) string {
	switch {
	case summary == nil:
		return "Changes"
	case summary.Edits > 0:
		return display.Count(summary.Changed(), "file") + " changed"
	case summary.Uncounted > 0:
		return display.Count(summary.Uncounted, "edit") + " not counted"
	case len(summary.Files) > 0:
		return "No project files changed"
	}
	return "No edits recorded"
}

// usageSummary is as much as is known of "5.1M tokens, $1.00".
func usageSummary(t usage.Totals) string {
	switch {
	case !t.Tokens().Known:
		return "Tokens unknown"
	case !t.Cost.Known:
		return t.TokensText() + " tokens"
	}
	return t.TokensText() + " tokens, " + t.CostText()
}

func turnsOf(s *catalog.Session) string {
	if s.Version != nil {
		return versionTurns(s)
	}
	return display.Count(s.Prompts(), "turn")
}
