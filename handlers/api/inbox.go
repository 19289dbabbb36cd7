package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/catalog"
)

// Inbox is the answer of /api/inbox.
type Inbox struct {
	Waiting []Wait `json:"waiting"` // certain or likely
	Working []Wait `json:"working"` // calls with no result that are taken to be running
	Stale   []Wait `json:"stale"`   // over a day old, or their client is gone
}

// Wait is a call or question at which a session stands.
type Wait struct {
	Session  string    `json:"session"`
	Agent    string    `json:"agent"`
	Title    string    `json:"title"`
	URL      string    `json:"url"`
	Tool     string    `json:"tool"`
	Command  string    `json:"command"`
	Cwd      string    `json:"cwd"`
	Reason   string    `json:"reason"`
	Since    time.Time `json:"since"`
	Certain  bool      `json:"certain"`
	Question bool      `json:"question"`
}

func (a *api) inbox(c echo.Context) error {
	inbox := Inbox{Waiting: []Wait{}, Working: []Wait{}, Stale: []Wait{}}
	for _, w := range a.lib.Snapshot().Waits(time.Now()) {
		wait := Wait{
			Session: w.Session.Key, Agent: w.Session.Agent, Title: w.Session.Title, URL: w.Session.TurnURL(w.Turn, w.Seq),
			Tool: w.Tool, Command: w.Command, Cwd: cmp.Or(w.Cwd, w.Session.Cwd), Reason: w.Reason,
			Since: w.Since, Certain: w.Certain, Question: w.Question,
		}
		switch w.State {
		case catalog.Counted:
			inbox.Waiting = append(inbox.Waiting, wait)
		case catalog.Running:
			inbox.Working = append(inbox.Working, wait)
		case catalog.Stale:
			inbox.Stale = append(inbox.Stale, wait)
		}
	}
	return c.JSON(http.StatusOK, inbox)
}
