package site

import (
	"strconv"
	"strings"

	"turnlog/search/catalog"
	"turnlog/views"
)

// liveCount keeps only the inbox count current, for tabs that are out of sight.
func (s *site) liveCount(r *request) error { return s.serveStream(r, s.updateCount) }

func (s *site) liveSidebar(r *request) error {
	return s.serveStream(r, func(st *stream) error { return s.updatePage(st, nil, regions{}) })
}

func (s *site) liveHome(r *request) error {
	return s.serveStream(r, func(st *stream) error {
		return s.updatePage(st, nil, regions{"listing": views.HomePage(s.listing(r))})
	})
}

func (s *site) liveInbox(r *request) error {
	return s.serveStream(r, func(st *stream) error {
		return s.updatePage(st, nil, regions{"listing": views.InboxList(s.lib.Snapshot().Waits(r.now), r.options)})
	})
}

// liveUntil serves the page of a missing session: it reloads when the session
// turns up, or with ?searchable=1 when every transcript has been read.
func (s *site) liveUntil(r *request) error {
	name := r.QueryParam("session")
	return s.serveStream(r, func(st *stream) error {
		if s.lib.Snapshot().SessionOrVersion(name) != nil || s.lib.Snapshot().ByAlias(name) != nil || r.number("searchable") == 1 && s.lib.Status().Searchable {
			st.reload()
			return nil
		}
		return s.updatePage(st, nil, regions{})
	})
}

func (s *site) updateCount(st *stream) error {
	return st.morph("count", regions{"inbox-count": views.InboxCount(s.lib.Snapshot().Waits(st.now))})
}

// updatePage queues a page's own regions and the sidebar's. The script says
// which branches of the tree are open, and whether the settings are on show.
func (s *site) updatePage(st *stream, current *catalog.Session, parts regions) error {
	parts["tree"] = views.TreePanel(s.tree(st.request, current, strings.Fields(st.QueryParam("open"))...))
	parts["status"] = views.IndexStatus(s.lib.Status())
	if st.number("settings") == 1 {
		parts["index-report"] = views.IndexReport(s.index())
		if keeping := s.keeping(); keeping != nil {
			parts["keeping"] = views.KeepingSection(keeping)
		}
	}
	if err := st.morph("page", parts); err != nil {
		return err
	}
	if edition := s.indexEdition(); edition != st.edition {
		st.edition = edition
		st.event("index", "", strconv.FormatInt(edition, 10))
	}
	return s.updateCount(st)
}
