package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// Inbox is the answer of /api/inbox.
type Inbox struct {
	Waiting []Wait `json:"waiting"`
	Stale   []Wait `json:"stale"` // over a day old, or their client is gone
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
	inbox := Inbox{Waiting: []Wait{}, Stale: []Wait{}}
	for _, w := range a.lib.Snapshot().Waits(time.Now()) {
		wait := Wait{
			Session: w.Session.Key, Agent: w.Session.Agent, Title: w.Session.Title, URL: w.Session.TurnURL(w.Turn, w.Seq),
			Tool: w.Tool, Command: w.Command, Cwd: cmp.Or(w.Cwd, w.Session.Cwd), Reason: w.Reason,
			Since: w.Since, Certain: w.Certain, Question: w.Question,
		}
		if w.Stale {
			inbox.Stale = append(inbox.Stale, wait)
		} else {
			inbox.Waiting = append(inbox.Waiting, wait)
		}
	}
	return c.JSON(http.StatusOK, inbox)
}
