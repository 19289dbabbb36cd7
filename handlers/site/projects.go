package site

import (
	"slices"
	"strings"

	"turnlog/search/catalog"
	"turnlog/search/words"
	"turnlog/views"
)

const projectsPerPage = 200

func (s *site) projects(r *request) error {
	page := views.Projects{Options: r.options.Unsearched(), Name: strings.TrimSpace(r.QueryParam("name"))}
	all, wanted := s.currentCalendar().Projects(), strings.Fields(words.Fold(strings.ReplaceAll(page.Name, `\`, "/")))
	if len(wanted) > 0 {
		all = slices.DeleteFunc(slices.Clone(all), func(p *catalog.ProjectSummary) bool {
			text := words.Fold(p.Label + " " + p.Dir)
			return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
		})
	}
	page.Projects, page.Page = pageOf(r, all, projectsPerPage)
	page.Total, page.More = len(all), page.Page*projectsPerPage < len(all)
	return s.show(r, view{Page: views.Page{Name: "projects", Title: "Projects", Main: views.ProjectsPage(page)}})
}
