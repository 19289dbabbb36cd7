package site

import "turnlog/views"

func (s *site) inbox(r *request) error {
	return s.show(r, view{Page: views.Page{
		Name: "inbox", Title: "Inbox", Main: views.InboxPage(s.lib.Snapshot().Waits(r.now), r.options),
		Live: r.options.Unsearched().Link("/live/inbox"),
	}})
}
