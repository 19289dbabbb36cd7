// Package transcript renders the items of a session as rows of HTML, for the site's
// pages and for standalone documents: HTML exports and shares. It imports none of the
// site's pages, so a guest's document cannot contain any part of them.
package transcript

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"turnlog/search/catalog"
	"turnlog/search/query"
	"turnlog/views/export"
)

// Options is the part of an address that links carry along: the toggles and
// the search.
type Options struct {
	export.Toggles
	Full  bool
	Query *query.Query // nil if nothing is searched for
	// ResultsPage is the page of results that stays beside a hit, from 1.
	ResultsPage int
}

// DefaultOptions are those of an address with no parameters.
var DefaultOptions = Options{Toggles: export.DefaultToggles}

// ReadOptions reads the toggles of an address. The caller parses the search.
func ReadOptions(params url.Values) (Options, error) {
	toggles, badToggle := export.ReadToggles(params, export.DefaultToggles)
	full, badFull := export.ReadFlag(params, "full", false)
	return Options{Toggles: toggles, Full: full}, cmp.Or(badToggle, badFull)
}

// ToggleParams lists the toggles that are not at their defaults.
func (o Options) ToggleParams() [][2]string {
	params := o.Toggles.Params()
	if o.Full {
		params = append(params, [2]string{"full", "1"})
	}
	return params
}

// Link returns an address with the given names and values as its parameters,
// and then the options. Empty values are left out.
func (o Options) Link(path string, namesAndValues ...string) string {
	var link strings.Builder
	link.WriteString(path)
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	add := func(name, value string) {
		if value != "" {
			link.WriteString(separator + name + "=" + url.QueryEscape(value))
			separator = "&"
		}
	}
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		add(namesAndValues[i], namesAndValues[i+1])
	}
	for _, param := range o.ToggleParams() {
		add(param[0], param[1])
	}
	if add("q", o.SearchText()); o.Query != nil {
		for _, param := range searchParams(o.Query.Options) {
			add(param[0], param[1])
		}
		if o.ResultsPage > 1 {
			add("results", strconv.Itoa(o.ResultsPage))
		}
	}
	return link.String()
}

func searchParams(o query.Options) (params [][2]string) {
	if o.Strict {
		params = append(params, [2]string{"strict", "1"})
	}
	if o.Newest {
		params = append(params, [2]string{"sort", "newest"})
	}
	return params
}

// Unsearched returns the options for a link that leaves the search behind.
func (o Options) Unsearched() Options {
	o.Query = nil
	return o
}

// SearchLink is the address of a search for text, under the same toggles.
func (o Options) SearchLink(text string) string { return o.SearchLinkAs(text, query.Options{}) }

// SearchLinkAs is SearchLink for any way of searching, with further parameters.
func (o Options) SearchLinkAs(text string, how query.Options, namesAndValues ...string) string {
	all := []string{"q", text}
	for _, param := range searchParams(how) {
		all = append(all, param[:]...)
	}
	return o.Unsearched().Link("/search", append(all, namesAndValues...)...)
}

// SearchText is the search as it was typed, or "" if there is none.
func (o Options) SearchText() string {
	if o.Query == nil {
		return ""
	}
	return o.Query.Text
}

// Position is a place in a session: an item, or with Seq 0 the start of a turn.
type Position struct{ Turn, Seq int }

// Compare orders positions as the transcript does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Turn, other.Turn), cmp.Compare(p.Seq, other.Seq))
}

// ID is the id of the position's element: "t12" or "t12-5".
func (p Position) ID() string {
	if p.Seq == 0 {
		return "t" + strconv.Itoa(p.Turn)
	}
	return "t" + strconv.Itoa(p.Turn) + "-" + strconv.Itoa(p.Seq)
}

// ReadPosition is the reverse of ID.
func ReadPosition(id string) (p Position, ok bool) {
	fmt.Sscanf(id, "t%d-%d", &p.Turn, &p.Seq) // what it could not read fails the check below
	if p.ID() != id || p.Turn < 0 || p.Seq < 0 {
		return Position{}, false
	}
	return p, true
}

// itemPath is the address of one item as plain text, without its parameters.
func itemPath(s *catalog.Session, p Position) string {
	return s.TurnURL(p.Turn, 0) + "/" + strconv.Itoa(p.Seq)
}
