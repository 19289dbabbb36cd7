package summary

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/search/facts"
	"turnlog/search/usage"
)

// Reader is what this package needs of the index.
type Reader interface {
	usage.Reader
	changes.Reader
	Turn(s *catalog.Session, id int) (parse.Turn, error)
	Messages(s *catalog.Session, id int) ([]parse.Item, error)
}

// Summarizer answers for the sessions of one library. It is safe for concurrent use.
type Summarizer struct {
	Reader Reader
	Usage  *usage.Reporter
}

// Overview is a session as its requests, and what came of each.
type Overview struct {
	Session  *catalog.Session
	Requests []*Request
	Turns    []facts.Turn
	Outcomes        // of them all
	Files    []File // of the project, the most changed first
	// EditedAfterTests and EditedAfterCommit say that the last test run or commit does not cover the last edit.
	EditedAfterTests, EditedAfterCommit bool
}

// Request is a prompt of the person's, with the turns that follow it up to their next one.
type Request struct {
	Prompt     Message
	Origin     parse.Origin
	HasImages  bool
	StartedAt  time.Time
	Reply      Message // the last one in the prompt's own turn; its Seq is 0 if there is none
	Unfinished bool    // calls follow that reply, or there is none
	// FollowUps counts the later turns that a program started and the agent answered, and LastReply is the last answer.
	FollowUps int
	LastReply Message
	Outcomes
	Files             []File
	Compactions       int
	Copied, Withdrawn bool
}

// Message is a prompt or a reply.
type Message struct {
	Turn, Seq int
	Text      string
}

// File is the edits of one file, added up.
type File struct {
	Name           string // relative to the session's folder if it is inside
	Op             parse.EditOp
	Added, Removed int
	Link           string // to the first of the edits
}

// Overview reads a session's facts, prompts and replies, and none of its calls.
func (z Summarizer) Overview(s *catalog.Session) (*Overview, error) {
	f, err := z.Reader.Facts(s)
	if err != nil {
		return nil, err
	}
	o := &Overview{Session: s, Turns: f.Turns}
	for _, turn := range f.Turns {
		messages, err := z.Reader.Messages(s, turn.ID)
		if err != nil {
			return nil, err
		}
		o.addTurn(turn, messages)
	}
	if len(o.Requests) == 0 {
		return o, nil
	}

	for _, turn := range f.Turns {
		r := o.RequestOf(turn.ID)
		r.ActiveSeconds, r.Compactions = r.ActiveSeconds+seconds(turn.Active), r.Compactions+len(turn.Compactions)
		distribute(s, turn.Outcomes, func(parse.Place) *Outcomes { return &r.Outcomes })
	}
	for _, subAgent := range z.Reader.Snapshot().SubAgents(s) {
		distribute(subAgent, subAgent.Outcomes(), func(at parse.Place) *Outcomes { return &o.RequestOf(s.TurnAt(at.Time.Unix())).Outcomes })
	}
	costs, err := z.Usage.Session(s)
	if err != nil {
		return nil, err
	}
	for _, turn := range f.Turns {
		if r, cost := o.RequestOf(turn.ID), costs.ByTurn[turn.ID]; cost != nil {
			r.Usage = r.Usage.Plus(*cost)
		}
	}
	for _, r := range o.Requests {
		r.sort()
		o.add(&r.Outcomes)
	}
	changed, err := changes.OfSession(z.Reader, s)
	if err != nil {
		return nil, err
	}
	o.addFiles(changed)
	return o, nil
}

func seconds(d time.Duration) int64 { return int64(d.Round(time.Second) / time.Second) }

// addTurn starts a request with the turn, or counts it as a follow-up of the last one.
// A command that the agent did not answer, such as /clear, is neither.
func (o *Overview) addTurn(turn facts.Turn, messages []parse.Item) {
	reply := Message{Turn: turn.ID, Seq: turn.Reply}
	if i := slices.IndexFunc(messages, func(item parse.Item) bool { return item.Seq == turn.Reply }); i >= 0 {
		reply.Text = messages[i].Content
	}
	var prompt parse.Item
	if len(messages) > 0 && messages[0].StartsTurn() {
		prompt = messages[0]
	}
	worked := turn.Reply > 0 || turn.Active > 0 || turn.Context > 0
	switch last := len(o.Requests) - 1; {
	case turn.Typed, prompt.Proposal != nil, worked && (last < 0 || prompt.Origin == parse.FromCommand):
		at, _ := o.Session.Turn(turn.ID)
		o.Requests = append(o.Requests, &Request{
			Prompt: Message{turn.ID, prompt.Seq, prompt.Gist()}, Origin: prompt.Origin, HasImages: len(prompt.Images) > 0,
			StartedAt: time.Unix(o.Session.Outline[at].Unix, 0), Reply: reply, Unfinished: !turn.Closed,
			Copied: turn.Copied, Withdrawn: turn.Withdrawn,
		})
	case turn.Reply > 0:
		r := o.Requests[last]
		r.FollowUps, r.LastReply = r.FollowUps+1, reply
	}
}

// RequestOf returns the request that a turn belongs to. There must be one.
func (o *Overview) RequestOf(turn int) *Request { return o.Requests[o.IndexOf(turn)] }

// IndexOf returns the place of that request in Requests.
func (o *Overview) IndexOf(turn int) int {
	return max(0, sort.Search(len(o.Requests), func(i int) bool { return o.Requests[i].Prompt.Turn > turn })-1)
}

func (o *Overview) addFiles(changed *changes.Summary) {
	for _, file := range changed.Files {
		if file.Edits == 0 || file.AgentsOwn {
			continue
		}
		o.Files = append(o.Files, File{Name: file.Name, Op: file.Op, Added: file.Added, Removed: file.Removed})
		whole := &o.Files[len(o.Files)-1]
		for _, c := range file.Changes {
			if !c.Counts() {
				continue
			}
			turn := c.Turn
			if c.Session.Key != o.Session.Key {
				turn = o.Session.TurnAt(c.Unix)
			}
			r := o.RequestOf(turn)
			if len(r.Files) == 0 || r.Files[len(r.Files)-1].Name != file.Name {
				r.Files = append(r.Files, File{Name: file.Name, Op: c.Op, Link: c.URL()})
			}
			part := &r.Files[len(r.Files)-1]
			part.Added, part.Removed, whole.Link = part.Added+c.Added, part.Removed+c.Removed, cmp.Or(whole.Link, part.Link)
			if run := o.LastTests; run != nil && follows(c, run.Session, run.Place) {
				o.EditedAfterTests = true
			}
			if n := len(o.Commits); n > 0 && follows(c, o.Commits[n-1].Session, o.Commits[n-1].Place) {
				o.EditedAfterCommit = true
			}
		}
	}
	largestFirst(o.Files)
	for _, r := range o.Requests {
		largestFirst(r.Files)
	}
}

// follows reports whether an edit came after a call. Within a session it goes by their order, since some agents record no times.
func follows(c *changes.Change, session string, at parse.Place) bool {
	if c.Session.Key == session {
		return cmp.Or(c.Turn-at.Turn, c.Seq-at.Seq) > 0
	}
	return c.Unix > at.Time.Unix()
}

func largestFirst(files []File) {
	slices.SortStableFunc(files, func(a, b File) int { return b.Added + b.Removed - a.Added - a.Removed })
}
