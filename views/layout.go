// Package views renders the site's pages: plain values in, HTML out.
//
// Each page has a .templ file, and a .go file of the same name if its values
// need computing.
package views

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"turnlog/search/catalog"
	"turnlog/search/status"
	"turnlog/static"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// Page is the main panel, and what the layout needs to know about it.
type Page struct {
	Name    string // a class for the style sheets: "home", "session"
	Title   string
	Options transcript.Options
	Main    templ.Component
	// Live is the stream that keeps the panel current. Without one, only the
	// sidebar is kept so.
	Live    string
	Refresh bool // reload every few seconds where there is no script
}

// content is where the skip link leads.
func (p Page) content() string {
	if p.Name == "search" {
		return "#results"
	}
	return "#main"
}

// Sidebar is what every whole page shows beside its panel.
type Sidebar struct {
	Tree    Tree
	Results Results
	Status  status.Index
	Waits   []catalog.Wait
}

// htmx must not close what the reader opened, and has no transitions to wait for.
const htmxConfig = `{"morphIgnore":["data-htmx-powered","open"],"defaultSettleDelay":0,"includeIndicatorCSS":false}`

var (
	styleSheets = append(static.Glob("css/*.css"), "code.css")
	modules     = slices.DeleteFunc(static.Glob("js/*.js"), func(name string) bool { return name == "js/worker.js" })
)

// tabTitle is mirrored by js/inbox.js, which keeps it current.
func tabTitle(title string, waits []catalog.Wait) string {
	if n := len(catalog.InState(waits, catalog.Counted)); n > 0 {
		return fmt.Sprintf("(%d) %s · turnlog", n, title)
	}
	return title + " · turnlog"
}

// Title is what a session is called in lists and headings.
func Title(s *catalog.Session) string { return display.Title(s.Title) }

// pageParam is the value of ?page=, which the first page goes without.
func pageParam(page int) string {
	if page <= 1 {
		return ""
	}
	return strconv.Itoa(page)
}
