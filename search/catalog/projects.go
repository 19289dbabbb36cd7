package catalog

import (
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/search/projects"
)

// Projects returns the grouping that gave the sessions their projects.
func (c *Snapshot) Projects() *projects.Grouping { return c.projects }

// InProject returns a test for the sessions of the project with this name, label or path.
// If no project is so called, it finds the sessions that ran in such a folder, as a worktree is.
func (c *Snapshot) InProject(name string) func(*Session) bool {
	if name == "" {
		return func(*Session) bool { return true }
	}
	isCalled := projects.Called(name)
	inProject := func(s *Session) bool { return isCalled(s.Project) || slices.ContainsFunc(s.OtherProjects, isCalled) }
	if slices.ContainsFunc(c.All(), inProject) {
		return inProject
	}
	return func(s *Session) bool { return s.Cwd == name || strings.EqualFold(parse.BaseName(s.Cwd), name) }
}

// ProjectSummary is a project with its sessions in brief.
type ProjectSummary struct {
	projects.Project
	Sessions int
	Latest   *Session
}

// SummarizeProjects lists the projects of some sessions in the order of their first.
func SummarizeProjects(sessions []*Session) (all []*ProjectSummary) {
	byKey := map[string]*ProjectSummary{}
	for _, s := range sessions {
		for p := range s.AllProjects {
			summary := byKey[p.Key]
			if summary == nil {
				summary = &ProjectSummary{Project: p, Latest: s}
				byKey[p.Key], all = summary, append(all, summary)
			}
			summary.Sessions++
		}
	}
	return all
}
