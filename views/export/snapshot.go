package export

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"turnlog/parse"
	"turnlog/parse/mask"
)

// Snapshot is all that the reader of an HTML file or of a share gets. It names
// its fields one by one, so that nothing added to the model goes out unasked.
type Snapshot struct {
	Title    string          `json:"title"`
	Agent    string          `json:"agent"` // as people write it
	Cwd      string          `json:"cwd,omitempty"`
	Branch   string          `json:"branch,omitempty"`
	Turns    []parse.Turn    `json:"turns"`
	Pending  []parse.Pending `json:"pending,omitempty"`
	Notes    []Note          `json:"notes,omitempty"`
	Masked   int             `json:"masked"`
	Unmasked bool            `json:"unmasked,omitempty"`
	Opened   bool            `json:"opened,omitempty"`
}

// Snapshot shortens home folders, of which home is this user's, and drops what
// leads back to the transcript. An image that was not chosen keeps only its type.
func (d Document) Snapshot(agentLabel, home string) *Snapshot {
	s := parse.Session{Title: d.Session.Title, Cwd: d.Session.Cwd, Branch: d.Session.Branch}
	s.Errors = d.Session.Errors
	for _, wait := range d.Session.Pending {
		s.Pending = append(s.Pending, parse.Pending{Reason: wait.Reason, Certain: wait.Certain, Question: wait.Question, Turn: wait.Turn, Seq: wait.Seq})
	}
	for _, turn := range d.Session.Turns {
		items := make([]parse.Item, len(turn.Items))
		for i := range items {
			items[i] = d.outgoing(&turn.Items[i])
		}
		if len(items) > 0 {
			s.Turns = append(s.Turns, parse.Turn{ID: turn.ID, StartedAt: turn.StartedAt, Withdrawn: turn.Withdrawn, Items: items})
		}
	}
	mask.ShortenHomes(&s, home)
	if d.Session.Untitled { // the old one may have been cut within a home folder's name
		s.Title = parse.TitleOf(s.Turns)
	}
	noted := *d.Session
	noted.Errors = s.Errors // with short home folders
	return &Snapshot{
		Title: s.Title, Agent: agentLabel, Cwd: s.Cwd, Branch: s.Branch, Turns: s.Turns, Pending: s.Pending, Notes: d.withReadingNote(Notes(&noted)),
		Masked: d.Masked, Unmasked: d.Choice.Secrets, Opened: d.Choice.Full,
	}
}

func (d Document) outgoing(item *parse.Item) parse.Item {
	out := parse.Item{
		Type: item.Type, Seq: item.Seq, Content: item.Content, Name: item.Name, CallID: item.CallID, ParentCallID: item.ParentCallID,
		Origin: item.Origin, Model: item.Model, Command: item.Command, Subject: item.Subject, Paths: item.Paths, Edits: item.Edits,
		Plan: item.Plan, Proposal: item.Proposal, Questions: item.Questions,
		Tests: item.Tests, Commits: item.Commits, PullRequests: item.PullRequests,
		Failed: item.Failed, ExitCode: item.ExitCode, Notice: item.Notice, Usage: item.Usage,
	}
	if item.Child != "" && item.Type != parse.TokenCount {
		out.Child = "omitted" // a guest is told of a sub-agent, and of no session's id
	}
	for _, image := range item.Images {
		if !d.Choice.Images {
			image.Data = ""
		}
		out.Images = append(out.Images, parse.Image{MediaType: image.MediaType, Data: image.Data})
	}
	return out
}

// Digest changes with anything that a reader would see.
func (s *Snapshot) Digest() string {
	hash := sha256.New()
	json.NewEncoder(hash).Encode(s) // plain values, into a writer that takes everything
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// Range spans the turns that the snapshot holds.
func (s *Snapshot) Range() Range {
	if len(s.Turns) == 0 {
		return Range{}
	}
	return Between(s.Turns[0].ID, s.Turns[len(s.Turns)-1].ID)
}

// StartedAt is when the first turn that knows its time began.
func (s *Snapshot) StartedAt() time.Time {
	for _, turn := range s.Turns {
		if !turn.StartedAt.IsZero() {
			return turn.StartedAt
		}
	}
	return time.Time{}
}

// Images counts those that the snapshot holds, and those that were left out.
func (s *Snapshot) Images() (held, leftOut int) {
	for _, turn := range s.Turns {
		for _, item := range turn.Items {
			for _, image := range item.Images {
				if image.Data == "" {
					leftOut++
				} else {
					held++
				}
			}
		}
	}
	return held, leftOut
}

// Weight is about the number of bytes that an item adds to a page.
func Weight(item *parse.Item) int {
	const frame = 400
	weight := frame + len(item.Content) + len(item.Command)
	if item.Asks() && item.Proposal != nil {
		weight += len(item.Proposal.Text)
	}
	for _, edit := range item.Edits {
		weight += len(edit.Diff)
	}
	for _, image := range item.Images {
		weight += len(image.Data)
	}
	return weight
}
