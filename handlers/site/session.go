package site

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"turnlog/handlers/app"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views"
	"turnlog/views/transcript"
)

func (s *site) findSession(r *request) (*catalog.Session, error) {
	session, err := s.Session(r.Param("id"))
	if ambiguous, ok := errors.AsType[*app.AmbiguousError](err); ok {
		return nil, severalSessions(ambiguous, func(candidate *catalog.Session) string {
			if r.Request().Method == http.MethodPost {
				return candidate.URL()
			}
			return sameAddressIn(candidate, r)
		})
	} else if err != nil {
		return nil, noSession(r.Param("id"), errors.Is(err, app.ErrNoSession))
	}
	return session, s.correctSpelling(r)
}

// alias opens a session by the agent's own names for it.
func (s *site) alias(r *request) error {
	allRead, name := s.lib.Status().Searchable, r.Param("workspace")+"/"+r.Param("chat")
	session := s.lib.Snapshot().ByAlias(name)
	switch {
	case session != nil:
		return r.Redirect(http.StatusFound, r.options.Link(session.URL()))
	case strings.Count(name, "/") > 1:
		return errNoPage
	}
	return noSession(name, allRead)
}

// place is where in a session an address opens.
type place struct {
	transcript.Position
	how string // the parameter that names the Seq, or "end"; empty at the start of a turn
	// lands says that the address names this very place, which the browser is to scroll to.
	lands bool
}

func readPlace(r *request) (place, error) {
	if r.Param("turn") == "" {
		if r.number("end") == 1 {
			return place{how: "end"}, nil
		}
		return place{}, nil
	}
	turn, err := strconv.Atoi(r.Param("turn"))
	if err != nil || turn < 0 {
		return place{}, errNoPage
	}
	for _, how := range []string{"at", "from", "before"} {
		if seq := r.number(how); seq > 0 {
			return place{Position: transcript.Position{Turn: turn, Seq: seq}, how: how, lands: how == "at"}, nil
		}
	}
	return place{Position: transcript.Position{Turn: turn}, lands: true}, nil
}

func (p place) address(session *catalog.Session) string {
	switch {
	case p.how == "end":
		return session.URL() + "?end=1"
	case p.how != "":
		return fmt.Sprintf("%s?%s=%d", session.TurnURL(p.Turn, 0), p.how, p.Seq)
	case p.lands:
		return session.TurnURL(p.Turn, 0)
	}
	return session.URL()
}

func (s *site) session(r *request) error {
	epoch := s.lib.Status().Epoch
	at, err := readPlace(r)
	if err != nil {
		return err
	}
	session, err := s.findSession(r)
	if err != nil {
		return s.redirectFromVersion(r, at, err)
	}
	if target := r.target(); target != "" && target != "main" {
		return s.sessionFragment(r, session, at)
	}
	if session.Key != r.Param("id") { // the start of an id may be ambiguous later, so it is nothing to bookmark
		return r.Redirect(http.StatusFound, sameAddressIn(session, r))
	}
	// With no script, a second Enter in Find sends the form again.
	if id, text, _ := strings.Cut(r.QueryParam("again"), " "); text != "" && text == r.options.SearchText() {
		if next, ok := transcript.ReadPosition(id); ok {
			return r.Redirect(http.StatusFound, r.options.Link(session.TurnURL(next.Turn, next.Seq)))
		}
	}
	holder, turn := s.lib.Snapshot().Follow(session, at.Turn, r.QueryParam(catalog.AnchorParam))
	if holder != nil && (holder != session || turn != at.Turn) {
		return r.Redirect(http.StatusFound, withQuery(holder.TurnURL(turn, 0), r))
	}

	page := views.Session{Head: s.sessionHead(r, session), Seen: stateOf(epoch, session).String()}
	if r.options.Query != nil {
		matches, err := s.matches(r, session)
		timedOut := errors.Is(err, engine.ErrTimedOut)
		if err != nil && !timedOut {
			return err
		}
		matches = results.Steps(matches, at.Turn, at.Seq)
		if at == (place{}) && len(matches) > 0 {
			at = place{Position: transcript.Position{Turn: matches[0].Turn, Seq: matches[0].Seq}, how: "at", lands: true}
		}
		page.Steps = views.NewSteps(matches, at.Position)
		page.Steps.TimedOut = timedOut
	}
	status := http.StatusOK
	if holder == nil {
		at, page.Gone = place{how: "end"}, "The turn that this link leads to is gone: it was rewound, removed or edited. This is how the session ends now."
	} else if at, page.Gone, err = s.existing(session, at); err != nil {
		return err
	}
	if page.Gone != "" {
		status = http.StatusNotFound
	}
	if page.Window, err = s.window(r, session, at); err != nil {
		return err
	}
	page.Here, page.AtEnd = at.address(session), at.how == "end"
	page.WholeDocument = !r.isPartial()
	page.Refreshing = page.AtEnd && r.number("refresh") == 1
	page.Newer, page.Older = s.neighbours(session)
	pinned := ""
	if at.how == "at" {
		pinned, page.Target = at.ID(), at.Position
	}
	return s.show(r, view{
		Page: views.Page{
			Name: "session", Title: views.Title(session), Main: views.SessionPage(page),
			Live: r.options.Link("/live"+session.URL(), "pinned", pinned), Refresh: page.Refreshing,
		},
		status: status, current: session,
	})
}

func withQuery(path string, r *request) string {
	if r.QueryString() == "" {
		return path
	}
	return path + "?" + r.QueryString()
}

// sameAddressIn returns the request's address with a session's key in place of the id that it has.
func sameAddressIn(session *catalog.Session, r *request) string {
	path := session.URL()
	if _, rest, found := strings.Cut(strings.TrimPrefix(r.Request().URL.EscapedPath(), "/s/"), "/"); found {
		path += "/" + rest
	}
	return withQuery(path, r)
}

// redirectFromVersion leads from the address of an earlier version that no longer exists
// to its session. Only a link with a token can tell which of that one's turns it meant.
func (s *site) redirectFromVersion(r *request, at place, missing error) error {
	key, suffix, _ := strings.Cut(r.Param("id"), "~")
	session := s.lib.Snapshot().Session(key)
	switch {
	case session == nil || r.Param("id") == key || !s.lib.Status().Searchable:
		return missing
	case r.QueryParam(catalog.AnchorParam) != "":
		return r.Redirect(http.StatusFound, withQuery(session.TurnURL(at.Turn, 0), r))
	case len(session.Earlier) > 0 && !strings.HasPrefix(suffix, "v"): // released links to a fuller copy have another suffix
		return r.Redirect(http.StatusFound, r.options.Link(session.URL()))
	}
	return missing
}

// sessionMatches are those of one search in one state of a session.
type sessionMatches struct {
	session *catalog.Session
	query   string
	options query.Options
	matches []results.Match
}

// matches remembers its last answer, which every step from match to match asks for again.
func (s *site) matches(r *request, session *catalog.Session) ([]results.Match, error) {
	q := r.options.Query
	if last := s.lastMatches.Load(); last != nil && last.session == session && last.query == q.Text && last.options == q.Options {
		return last.matches, nil
	}
	matches, err := s.lib.Engine.Matches(r.ctx(), session, q)
	if err == nil {
		s.lastMatches.Store(&sessionMatches{session, q.Text, q.Options, matches})
	}
	return matches, err
}

// existing returns the nearest place that the session has, and says so if that
// is not the one asked for.
func (s *site) existing(session *catalog.Session, at place) (nearest place, gone string, err error) {
	if _, found := session.Turn(at.Turn); !found && (at.Turn > 0 || at.how == "at") {
		return place{how: "end"}, fmt.Sprintf("Turn %d is gone: the transcript no longer has it. This is how the session ends now.", at.Turn), nil
	}
	if at.how != "at" {
		return at, "", nil
	}
	turn, err := s.lib.Turn(session, at.Turn)
	if err != nil || at.Seq <= len(turn.Items) {
		return at, "", err
	}
	return place{Position: transcript.Position{Turn: at.Turn}, lands: true}, fmt.Sprintf("Item %d is gone: turn %d no longer has it.", at.Seq, at.Turn), nil
}

func (s *site) sessionHead(r *request, session *catalog.Session) views.SessionHead {
	head := views.SessionHead{Session: session, Options: r.options}
	head.Activity, head.Waits = s.lib.Snapshot().Activity(session, r.now), s.lib.Snapshot().WaitsOf(session, r.now)
	if session.Version == nil {
		head.StrandedNotes = s.strandedNotes(session)
		head.Changes, _ = changes.OfSession(s.lib, session) // the Changes page reports a failure
		head.Relatives, head.Usage = s.lib.Snapshot().Relatives(session), s.sessionUsage(session)
	}
	head.CanAnnotate = session.Version == nil && s.canAnnotate()
	return s.withKeeping(head)
}

// neighbours returns the sessions before and after this one on the home page.
func (s *site) neighbours(session *catalog.Session) (newer, older *catalog.Session) {
	calendar, passed := s.currentCalendar(), false
	own := calendar.Top(session)
	for _, other := range calendar.Sessions() {
		switch {
		case other.Key == own.Key:
			passed = true
		case calendar.Top(other) != other, other.Hidden, other.IsScriptedRun() && !own.IsScriptedRun():
		case passed:
			return newer, other
		default:
			newer = other
		}
	}
	if !passed {
		return nil, nil
	}
	return newer, nil
}
