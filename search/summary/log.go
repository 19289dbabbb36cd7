package summary

import (
	"cmp"
	"context"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/usage"
)

// Log is what was done in a period. Its JSON form is what /api/log answers.
type Log struct {
	usage.Dates
	Unfinished bool   `json:"unfinished"` // some transcripts have not been read yet
	Hidden     int    `json:"hidden"`     // sessions that are left out because the person hid them
	Total      Totals `json:"total"`
	Days       []*Day `json:"days"` // the latest first, without the idle ones
}

// Day is one local day.
type Day struct {
	Date     string     `json:"date"`
	Total    Totals     `json:"total"`
	Projects []*Project `json:"projects"` // by active time
}

// Project is one day's work in one project.
type Project struct {
	Key      string   `json:"key"`
	Name     string   `json:"name"`
	Ref      string   `json:"-"` // as in projects.Project
	Total    Totals   `json:"total"`
	Sessions []*Entry `json:"sessions"` // in the order in which they began that day
	// ScriptedRuns counts those that made no commit or pull request. They are in Total and not in Sessions.
	ScriptedRuns int `json:"scriptedRuns,omitempty"`
}

// Totals adds up some entries. A session counts once, however many days it has.
type Totals struct {
	Sessions      int          `json:"sessions"`
	Commits       int          `json:"commits"` // as Outcomes.NewCommits lists them
	PullRequests  int          `json:"pullRequests"`
	ActiveSeconds int64        `json:"activeSeconds,omitempty"`
	Usage         usage.Totals `json:"usage"`
}

// Entry is what a session and its sub-agents did on one day.
type Entry struct {
	Session   *catalog.Session `json:"-"`
	ID        string           `json:"id"` // the session's key
	Title     string           `json:"title"`
	Agent     string           `json:"agent"` // as people write it
	StartedAt time.Time        `json:"startedAt"`
	Turn      int              `json:"turn"` // its first that day
	Link      string           `json:"link"`
	// PlannedIn is the key of a session of that day which only made this one's plan. Its figures are included.
	PlannedIn string `json:"plannedIn,omitempty"`
	Outcomes

	worked bool // there is more to it than a command such as /clear
}

// logBuilder collects the entries of a Log.
type logBuilder struct {
	period  usage.Period
	entries map[usage.SessionDay]*Entry
}

// Log reads only the catalog and the costs, so its time does not depend on the sessions' length.
func (z Summarizer) Log(ctx context.Context, q usage.Query) (*Log, error) {
	log := &Log{Unfinished: !z.Reader.Status().Searchable, Days: []*Day{}}
	costs, c, err := z.Usage.BySessionAndDay(ctx, q)
	if err != nil {
		return nil, err
	}
	b, wanted := logBuilder{q.Period, make(map[usage.SessionDay]*Entry, len(costs))}, q.Filter(c)
	for _, s := range c.Sessions() {
		top := c.Top(s)
		if !wanted(top) {
			continue
		}
		if s == top {
			own, err := z.firstOwnTurn(s)
			if err != nil {
				return nil, err
			}
			b.addTurns(s, s.Outline[own:])
		}
		distribute(s, s.Outcomes(), func(at parse.Place) *Outcomes {
			if e := b.entry(top, at.Time.Unix()); e != nil {
				e.worked = true
				return &e.Outcomes
			}
			return nil
		})
	}
	for at, cost := range costs {
		if s := at.Session; !s.Unlisted && wanted(s) {
			e := b.entry(s, cost.FirstUnix)
			e.Usage, e.worked = cost.Totals, e.worked || cost.Responses > 0
		}
	}
	b.foldPlanning(c)
	b.fill(log)
	return log, nil
}

// firstOwnTurn passes over the turns that a fork copied, which are in the log under their origin.
func (z Summarizer) firstOwnTurn(s *catalog.Session) (index int, err error) {
	if s.ForkedFrom == "" {
		return 0, nil
	}
	f, err := z.Reader.Facts(s)
	for i, turn := range f.Turns {
		if turn.Copied {
			index = i + 1
		}
	}
	return min(index, len(s.Outline)), err
}

// entry returns that of a session at some time, or nil outside the period.
func (b *logBuilder) entry(s *catalog.Session, unix int64) *Entry {
	day, held := b.period.Day(unix)
	if !held {
		return nil
	}
	at := usage.SessionDay{Session: s, Day: day}
	e := b.entries[at]
	if e == nil {
		e = &Entry{Session: s, ID: s.Key, Title: s.Title, Agent: s.AgentLabel, StartedAt: time.Unix(unix, 0), Turn: s.TurnAt(unix)}
		b.entries[at] = e
	}
	return e
}

// addTurns counts each turn on the day when it began.
func (b *logBuilder) addTurns(s *catalog.Session, turns []catalog.Turn) {
	last := s.Outcomes().LastTests
	for _, turn := range turns {
		if turn.ID == 0 && turn.Work == 0 {
			continue
		}
		e := b.entry(s, turn.Unix)
		if e == nil {
			continue
		}
		e.Turn, e.worked = min(e.Turn, turn.ID), e.worked || turn.Work != 0 || turn.ReplyBytes > 0
		e.ActiveSeconds += seconds(turn.Work.Active())
		// The session's very last run is added later, with its counts.
		if outcome, ran := turn.Work.Tests(); ran && (last == nil || last.Turn != turn.ID) {
			run := parse.TestRun{Place: parse.Place{Turn: turn.ID}}
			run.Outcome = outcome
			source := sourceOf(s, &run.Place)
			e.addTests(&TestRun{run, source})
		} else if ran {
			e.LastTests = nil
		}
	}
}

// foldPlanning makes one entry of a session that only planned, and the one that carried out its plan that day.
func (b *logBuilder) foldPlanning(c *catalog.Snapshot) {
	var continuing []usage.SessionDay
	for at := range b.entries {
		if at.Session.Continues != "" {
			continuing = append(continuing, at)
		}
	}
	slices.SortFunc(continuing, usage.SessionDay.Compare)
	for _, at := range continuing {
		e := b.entries[at]
		planner := c.ByID(e.Session.Continues)
		if planner == nil || planner.Continues != "" || planner.Hidden || e.Session.Hidden || planner.Project != e.Session.Project {
			continue
		}
		at.Session = planner
		if planning := b.entries[at]; planning != nil && len(planning.Commits)+len(planning.PullRequests) == 0 {
			e.PlannedIn, e.worked = planner.Key, true
			e.add(&planning.Outcomes)
			delete(b.entries, at)
		}
	}
}

func (b *logBuilder) fill(log *Log) {
	type dated struct {
		usage.SessionDay
		started int64
		entry   *Entry
	}
	all := make([]dated, 0, len(b.entries))
	for at, e := range b.entries {
		all = append(all, dated{at, e.StartedAt.Unix(), e})
	}
	slices.SortFunc(all, func(x, y dated) int {
		if order := cmp.Or(cmp.Compare(y.Day, x.Day), cmp.Compare(x.started, y.started)); order != 0 {
			return order
		}
		return x.Compare(y.SessionDay)
	})
	var days []usage.Day
	var projects map[string]*Project // of the last day
	sessions, hidden := make(map[*catalog.Session]bool, len(all)), map[*catalog.Session]bool{}
	for _, at := range all {
		e, s := at.entry, at.Session
		if !e.worked {
			continue
		}
		if s.Hidden {
			hidden[s] = true
			continue
		}
		if len(days) == 0 || days[len(days)-1] != at.Day {
			days, projects = append(days, at.Day), map[string]*Project{}
			log.Days = append(log.Days, &Day{Date: at.Day.String()})
		}
		day, project := log.Days[len(log.Days)-1], projects[s.Project.Key]
		if project == nil {
			project = &Project{Key: s.Project.Key, Name: s.Project.Label, Ref: s.Project.Ref(), Sessions: []*Entry{}}
			projects[project.Key], day.Projects = project, append(day.Projects, project)
		}
		e.sort()
		e.Link, sessions[s] = s.TurnURL(e.Turn, 0), true
		if s.IsScriptedRun() && len(e.Commits)+len(e.PullRequests) == 0 {
			project.ScriptedRuns++
		} else {
			project.Sessions = append(project.Sessions, e)
		}
		commits, _ := e.NewCommits()
		for _, total := range []*Totals{&log.Total, &day.Total, &project.Total} {
			total.Sessions++
			total.Commits, total.PullRequests = total.Commits+len(commits), total.PullRequests+len(e.PullRequests)
			total.ActiveSeconds, total.Usage = total.ActiveSeconds+e.ActiveSeconds, total.Usage.Plus(e.Usage)
		}
	}
	for _, day := range log.Days {
		slices.SortStableFunc(day.Projects, func(x, y *Project) int { return cmp.Compare(y.Total.ActiveSeconds, x.Total.ActiveSeconds) })
	}
	log.Dates, log.Total.Sessions, log.Hidden = b.period.Dates(days...), len(sessions), len(hidden)
}

// Entries yields every session of every day.
func (l *Log) Entries(yield func(*Entry) bool) {
	for _, day := range l.Days {
		for _, project := range day.Projects {
			for _, e := range project.Sessions {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Active is 0 if it is unknown.
func (t Totals) Active() time.Duration { return time.Duration(t.ActiveSeconds) * time.Second }
