package views

import (
	"time"

	"turnlog/search/summary"
	"turnlog/views/transcript"
)

// Log is the page of what was done in a period.
type Log struct {
	*summary.Log
	Choice  UsageChoice
	Options transcript.Options
	Now     time.Time
	Page    int // from 1
}

// logPageSessions keeps the page of a long period quick. A page holds whole days, unless one day has more.
const logPageSessions = 150

func (l Log) link(c UsageChoice, more ...string) string { return c.link("/log", l.Options, more...) }

func (l Log) pageLink(page int) string { return l.link(l.Choice, "page", pageParam(page)) }

// days returns those of the page, or of the last one if there are fewer, and whether more follow.
func (l Log) days() (days []summary.Day, page int, more bool) {
	room := logPageSessions
	page = 1
	turn := func() (done bool) {
		if done = page == l.Page; !done {
			days, page, room = nil, page+1, logPageSessions
		}
		return done
	}
	for _, day := range l.Days {
		if day.Total.Sessions > room && room < logPageSessions/2 && turn() {
			return days, page, true
		}
		for _, project := range day.Projects {
			for rest, first := project.Sessions, true; first || len(rest) > 0; first = false {
				if room == 0 && turn() {
					return days, page, true
				}
				if len(days) == 0 || days[len(days)-1].Date != day.Date {
					days = append(days, summary.Day{Date: day.Date, Total: day.Total})
				}
				part, n := *project, min(room, len(rest))
				if part.Sessions, rest, room = rest[:n], rest[n:], room-max(1, n); len(rest) > 0 {
					part.ScriptedRuns = 0 // they come last
				}
				days[len(days)-1].Projects = append(days[len(days)-1].Projects, &part)
			}
		}
	}
	return days, page, false
}

func (l Log) chips() []choiceChip {
	project := l.Choice.Project
	if len(l.Days) > 0 && project != "" && l.Days[0].Projects[0].Key == project {
		project = l.Days[0].Projects[0].Name
	}
	return l.Choice.chips(l.Now, l.Choice.Agent, project)
}
