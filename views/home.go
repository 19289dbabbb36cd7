package views

import (
	"cmp"
	"strings"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/search/status"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// Home is the list of sessions by last activity.
type Home struct {
	Options  transcript.Options
	Now      time.Time
	Calendar *Calendar

	Filter   Filter
	Sessions []*catalog.Session // of this page
	Total    int                // on all pages
	Page     int                // from 1
	More     bool

	// One session of each agent, and of each recent project, to narrow by.
	Agents, Projects []*catalog.Session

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
	Root           string // a root's name
}

// Link is the address of one page of the filtered list, at this path.
func (f Filter) Link(path string, options transcript.Options, page int) string {
	return options.Unsearched().Link(path,
		"agent", f.Agent, "project", f.Project, "date", f.Date, "parent", f.Parent, "root", f.Root, "page", pageParam(page))
}

// Title names the list.
func (h Home) Title() string {
	var parts []string
	if h.Filter.Parent != "" {
		parts = append(parts, "Sub-agents and forks")
	}
	if h.Filter.Project != "" {
		parts = append(parts, display.Label(h.Filter.Project))
	}
	if h.Filter.Agent != "" && len(h.Sessions) > 0 {
		parts = append(parts, h.Sessions[0].AgentLabel)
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

// projectLink narrows the list to a project, or widens it again.
func (h Home) projectLink(project string) string {
	filter := h.Filter
	filter.Project = flip(filter.Project, project)
	return filter.Link("/", h.Options, 1)
}

func flip(current, chosen string) string {
	if current == chosen {
		return ""
	}
	return chosen
}
