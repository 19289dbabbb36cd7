// Package site serves the pages. Every address renders whole on a plain GET;
// htmx asks the same address for the part that it names in HX-Target.
package site

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/app"
	"turnlog/search"
	"turnlog/views"
)

type site struct {
	*app.App
	lib      *search.Library
	sharing  Sharing
	stopping <-chan struct{}

	lastMatches atomic.Pointer[sessionMatches]
	calendar    atomic.Pointer[views.Calendar]
	started     time.Time

	sharedStreams sync.Map // of *sharedStream, by id
}

// New returns the site. It checks no credentials: that is for the guard in
// front of it. Its live streams end with ctx.
func New(ctx context.Context, services *app.App, sharing Sharing) *echo.Echo {
	s := &site{App: services, lib: services.Library, started: time.Now(), sharing: sharing, stopping: ctx.Done()}
	e := echo.New()
	e.HTTPErrorHandler = s.showProblem

	get := func(path string, handle func(*request) error) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler(handle))
	}
	get("/", s.home)
	get("/projects", s.projects)
	get("/search", s.search)
	get("/inbox", s.inbox)
	get("/usage", s.usage)
	get("/log", s.log)
	get("/files", s.files)
	get("/help", s.help)
	get("/settings", s.settings)
	e.POST("/settings", handler(s.saveSettings))
	e.POST("/settings/reindex", handler(s.reindex))
	e.POST("/settings/sign-out", handler(s.signOut))
	get("/shares", s.listShares)
	e.POST("/shares/:share/revoke", handler(s.revokeShare))
	e.POST("/settings/keeping", handler(s.setKeeping))

	get("/s/:id", s.session)
	get("/s/:id/outline", s.outline)
	get("/s/:id/overview", s.overview)
	get("/s/:id/brief", s.brief)
	get("/s/:id/changes", s.changes)
	get("/s/:id/diff", s.diff)
	get("/s/:id/export", s.export)
	get("/s/:id/size", s.copySizes)
	get("/s/:id/share", s.share)
	get("/s/:id/share/preview", s.preview)
	e.POST("/s/:id/share/preview", handler(s.preview))
	get("/s/:id/copy", s.downloadCopy)
	get("/s/:id/forget", s.confirmForget)
	e.POST("/s/:id/forget", handler(s.forget))
	get("/s/:id/note", s.askNote)
	e.POST("/s/:id/note", handler(s.saveNote))
	e.POST("/s/:id/star", handler(s.setStar))
	get("/s/:id/rename", s.askTitle)
	e.POST("/s/:id/rename", handler(s.rename))
	e.POST("/s/:id/hide", handler(s.hide))
	get("/s/:id/:turn", s.session)
	get("/s/:id/:turn/:seq", s.item)
	get("/:workspace/:chat", s.alias)

	get("/live", s.liveSidebar)
	get(sharedStreamPath, s.liveShared)
	e.POST(sharedStreamPath+"/:stream", handler(s.setSubscriptions))
	get("/live/count", s.liveCount)
	get("/live/home", s.liveHome)
	get("/live/inbox", s.liveInbox)
	get("/live/until", s.liveUntil)
	get("/live/s/:id", s.liveSession)

	get("/favicon.ico", favicon)
	get("/opensearch.xml", openSearch)
	return e
}

// currentCalendar groups the sessions by date, once for each snapshot.
func (s *site) currentCalendar() *views.Calendar {
	snapshot, calendar := s.lib.Snapshot(), s.calendar.Load()
	if calendar == nil || calendar.Snapshot != snapshot {
		calendar = views.NewCalendar(snapshot, calendar)
		s.calendar.Store(calendar)
	}
	return calendar
}

// indexEdition rises whenever a search may find something else, across restarts
// too. It is 0 while the index is unfinished.
func (s *site) indexEdition() int64 {
	if !s.lib.Status().Complete {
		return 0
	}
	return s.started.UnixMicro() + int64(s.lib.Snapshot().Change())
}
