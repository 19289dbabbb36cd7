package export

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/mask"
)

// Document is what a Choice leaves of a session, ready to be written.
type Document struct {
	Session *parse.Session
	Choice  Choice
	Masked  int // different values, unless the Choice keeps Secrets
}

// ErrNoTurns says that a Range misses the session.
var ErrNoTurns = errors.New("the session has no such turn")

// Prepare applies a Choice, and leaves s as it is. The secrets found anywhere in s are masked in the
// result, also those of turns that are not chosen. known must have those of any turn that s lacks.
func Prepare(s *parse.Session, choice Choice, known mask.Secrets) (Document, error) {
	var turns []parse.Turn
	for _, turn := range s.Turns {
		if choice.Turns.Holds(turn.ID) {
			turn.Items = shownItems(&turn, choice)
			turns = append(turns, turn)
		}
	}
	part := *s
	if choice.Turns.Limited {
		if len(turns) == 0 {
			return Document{}, ErrNoTurns
		}
		if !choice.Header {
			part = rangeHeader(s, turns)
		}
		part.Usage = nil // which is that of every turn
	}
	part.Turns, part.Pending = turns, shownWaits(s.Pending, turns, choice.Toggles)
	if choice.Turns.Limited || !choice.ShowsWork() {
		part.Outcomes = parse.OutcomesOf(turns)
	}
	d := Document{Session: &part, Choice: choice}
	retitled := part.Untitled && (choice.Turns.Limited || !choice.Secrets || !choice.ShowsWork())
	if retitled {
		part.Title = ""
	}
	if !choice.Secrets {
		d.Masked = maskPart(&part, s, known)
	}
	if retitled {
		// The session's own may come from a turn that is left out, or be cut in the middle of a secret.
		part.Title = parse.TitleOf(part.Turns)
	}
	return d, nil
}

// rangeHeader holds what may be said of a session beside some of its turns. A
// title, a branch or an error's message may come from any other turn. The fields
// are named one by one, so that nothing added to the model goes out unasked.
func rangeHeader(s *parse.Session, turns []parse.Turn) parse.Session {
	header := parse.Session{
		ID: s.ID, Agent: s.Agent, Cwd: s.Cwd, Parent: s.Parent, ForkedFrom: s.ForkedFrom, Continues: s.Continues,
		Alias: s.Alias, Resume: s.Resume, EarlierVersion: s.EarlierVersion, Untitled: true,
	}
	for _, e := range s.Errors {
		header.Errors = append(header.Errors, parse.Error{Line: e.Line, Message: "could not be read"})
	}
	for _, turn := range turns {
		header.StartedAt = cmp.Or(header.StartedAt, turn.StartedAt)
		for _, item := range turn.Items {
			if item.Timestamp.After(header.UpdatedAt) {
				header.UpdatedAt = item.Timestamp
			}
		}
	}
	return header
}

// shownWaits keeps the waits of the chosen turns. One at a hidden item loses its command and reason.
func shownWaits(all []parse.Pending, turns []parse.Turn, toggles Toggles) (waits []parse.Pending) {
	for _, wait := range all {
		i := slices.IndexFunc(turns, func(turn parse.Turn) bool { return turn.ID == wait.Turn })
		if i < 0 {
			continue
		}
		if !toggles.ShowsWork() && !slices.ContainsFunc(turns[i].Items, func(item parse.Item) bool { return item.Seq == wait.Seq }) {
			wait = parse.Pending{Certain: wait.Certain, Question: wait.Question, Since: wait.Since, Turn: wait.Turn, Seq: wait.Seq}
		}
		waits = append(waits, wait)
	}
	return waits
}

func shownItems(turn *parse.Turn, choice Choice) []parse.Item {
	items := make([]parse.Item, 0, len(turn.Items))
	for shown := range choice.shown(turn) {
		item := *shown
		item.Raw = "" // no export has it, so its secrets must not count
		if choice.Turns.Limited && !choice.Header {
			if item.Branch = ""; IsSummary(&item) {
				item.Content = "Any summary is left out, since it may tell of other turns."
			}
		}
		items = append(items, item)
	}
	return items
}

// IsSummary reports whether an item retells the conversation, as a compaction does.
func IsSummary(item *parse.Item) bool {
	name := strings.ToLower(item.Name)
	return item.Type == parse.Meta && !item.Failed && (strings.Contains(name, "compact") || strings.Contains(name, "summary"))
}

// maskPart masks all of part, but counts the values only in the title and the turns.
// Every format has those, so all formats report the same count.
func maskPart(part, whole *parse.Session, known mask.Secrets) (count int) {
	var masker mask.Masker
	masker.AddSecrets(known)
	masker.Learn(whole)
	shown := parse.Session{Title: part.Title, Turns: part.Turns}
	masker.Mask(&shown)
	count = masker.Count()
	part.Turns = nil
	masker.Mask(part)
	part.Turns = shown.Turns
	return count
}
