package views

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/search/projects"
	"turnlog/search/status"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// Home is the list of sessions by last activity.
type Home struct {
	Options  transcript.Options
	Now      time.Time
	Calendar *Calendar

	Filter Filter
	Rows   []Row // of this page
	Total  int   // the sessions on all pages
	Hidden int   // those that pass the filter, but are hidden
	Page   int   // from 1
	More   bool

	CanAnnotate bool // sessions can be renamed and hidden

	Waits   []catalog.Wait
	Status  status.Index
	Roots   []status.Root
	Skipped int

	Marks *marks.Marks
	// These are on the first page of the whole list only.
	Expiring    []status.Expiry
	Starred     []Starred
	MoreStarred int
}

// Filter narrows the list. An empty field lets every session through.
type Filter struct {
	Agent, Project string
	Date           string // a year, month or day on which sessions started
	Parent         string // the key of a session, for its sub-agents and forks
	Plan           string // the key of a session, for all steps of its piece of work
	Root           string // a root's name
	Show           string // ShowHidden or ShowScripted, for only those
}

// The values of Filter.Show.
const (
	ShowHidden   = "hidden"
	ShowScripted = "scripted"
)

// The home page offers this many projects, and a row this many steps. A link leads to the rest.
const (
	recentProjects = 8
	maxSteps       = 2
)

// Link is the address of one page of the filtered list, at this path.
func (f Filter) Link(path string, options transcript.Options, page int) string {
	return options.Unsearched().Link(path,
		"agent", f.Agent, "project", f.Project, "date", f.Date, "parent", f.Parent, "plan", f.Plan, "root", f.Root, "show", f.Show, "page", pageParam(page))
}

// Title names the list.
func (h Home) Title() string {
	var parts []string
	switch {
	case h.Filter.Show == ShowHidden:
		parts = append(parts, "Hidden sessions")
	case h.Filter.Show == ShowScripted:
		parts = append(parts, "Scripted runs")
	case h.Filter.Parent != "":
		parts = append(parts, "Sub-agents and forks")
	case h.Filter.Plan != "":
		parts = append(parts, "One piece of work")
	}
	if chosen := h.chosenProjects(); len(chosen) == 1 {
		parts = append(parts, display.Label(chosen[0].Label))
	} else if h.Filter.Project != "" {
		parts = append(parts, display.Label(h.Filter.Project))
	}
	if h.Filter.Agent != "" && len(h.Rows) > 0 {
		parts = append(parts, h.Rows[0].Session.AgentLabel)
	}
	if h.Filter.Root == catalog.KeptRoot {
		parts = append(parts, "Only kept copies")
	} else if h.Filter.Root != "" {
		parts = append(parts, "From "+display.Label(h.Filter.Root))
	}
	if h.Filter.Date != "" {
		parts = append(parts, display.Period(h.Filter.Date))
	}
	return cmp.Or(strings.Join(parts, " · "), "Sessions")
}

// agentLink narrows the list to an agent, or widens it again.
func (h Home) agentLink(agent string) string {
	filter := h.Filter
	filter.Agent = flip(filter.Agent, agent)
	return filter.Link("/", h.Options, 1)
}

// chosenProjects are those that the filter names. A name may be that of several.
func (h Home) chosenProjects() (chosen []*catalog.ProjectSummary) {
	isChosen := projects.Called(h.Filter.Project)
	for _, p := range h.Calendar.Projects() {
		if isChosen(p.Project) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// offeredProjects are the last active, and the first of the chosen.
func (h Home) offeredProjects() []*catalog.ProjectSummary {
	recent, _ := display.First(h.Calendar.Projects(), recentProjects)
	chosen, _ := display.First(h.chosenProjects(), recentProjects)
	return slices.Concat(recent, slices.DeleteFunc(chosen, func(p *catalog.ProjectSummary) bool { return slices.Contains(recent, p) }))
}

// projectLink narrows the list to a project, or widens it again.
func (h Home) projectLink(p *catalog.ProjectSummary) string {
	filter := h.Filter
	if filter.Project = p.Ref(); slices.Equal(h.chosenProjects(), []*catalog.ProjectSummary{p}) {
		filter.Project = ""
	}
	return filter.Link("/", h.Options, 1)
}

// showLink leads to the hidden sessions or the scripted runs that pass the filter.
func (h Home) showLink(show string) string {
	filter := h.Filter
	filter.Show = show
	return filter.Link("/", h.Options, 1)
}

func flip(current, chosen string) string {
	if current == chosen {
		return ""
	}
	return chosen
}
