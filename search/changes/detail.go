package changes

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"turnlog/parse"
	"turnlog/parse/patch"
	"turnlog/search/catalog"
)

// Detail is a change with what only its turn holds.
type Detail struct {
	*Change
	Prompt string // the start of the turn's prompt, on one line
	Diff   string
	// SubAgent says that one made the edit, in a transcript of its own or inside its parent's.
	SubAgent bool
	Commit   *NextCommit // nil if there is none, or the edit is not in effect in the project

	wholeLines bool // the diff cannot begin or end in the middle of a line
}

const promptRunes = 300

// Details opens the turns of some changes, each turn once. A change whose turn
// has been rewritten meanwhile gets no prompt and no diff.
func Details(ctx context.Context, r Reader, changes []*Change) ([]Detail, error) {
	type turnKey struct {
		session *catalog.Session
		turn    int
	}
	details, byTurn := make([]Detail, len(changes)), map[turnKey][]*Detail{}
	snapshot := r.Snapshot()
	for i, c := range changes {
		details[i] = Detail{Change: c, SubAgent: c.Session.Parent != ""}
		if c.Counts() && !r.IsAgentsOwn(Relative(c.Session.Cwd, c.Path)) {
			details[i].Commit = nextCommit(snapshot, c)
		}
		key := turnKey{c.Session, c.Turn}
		byTurn[key] = append(byTurn[key], &details[i])
	}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for key, wanted := range byTurn {
		readers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			err := r.Peek(key.session, key.turn, func(turn *parse.Turn) { fill(wanted, turn) })
			if errors.Is(err, catalog.ErrNotFound) {
				return nil
			}
			return err
		})
	}
	return details, readers.Wait()
}

// fill copies what it takes, since the turn's memory is used again.
func fill(details []*Detail, turn *parse.Turn) {
	prompt := ""
	delegated := map[string]bool{} // the calls that hold messages, and so ran a sub-agent and not a script
	for i := range turn.Items {
		switch item := &turn.Items[i]; {
		case item.StartsTurn():
			prompt = parse.Excerpt(item.Content, promptRunes)
		case item.ParentCallID != "" && (item.Type == parse.User || item.Type == parse.Assistant):
			delegated[item.ParentCallID] = true
		}
	}
	for _, d := range details {
		if d.Seq > len(turn.Items) || d.Index >= len(turn.Items[d.Seq-1].Edits) {
			continue
		}
		call := &turn.Items[d.Seq-1]
		d.Prompt, d.Diff = prompt, strings.Clone(call.Edits[d.Index].Diff)
		d.SubAgent = d.SubAgent || delegated[call.ParentCallID] || call.Origin == parse.FromAgent
		d.wholeLines = strings.HasPrefix(d.Diff, "@@ ") || strings.Contains(call.Content[:min(len(call.Content), 1000)], patch.Begin)
	}
}
