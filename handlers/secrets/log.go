package secrets

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/views/display"
)

// MaskLog masks the titles, subjects and names in a log, and returns how many values that hid.
func (c *Cache) MaskLog(ctx context.Context, log *summary.Log) (masked int, err error) {
	bySession := map[string][]*summary.Entry{}
	for e := range log.Entries {
		bySession[e.ID] = append(bySession[e.ID], e)
	}
	var count atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, entries := range bySession {
		group.Go(func() error {
			texts := textsOf(entries)
			m, err := c.maskerFor(ctx, entries[0].Session, texts)
			if err != nil {
				return err
			}
			for _, text := range texts {
				*text = m.Text(*text)
			}
			for _, e := range entries {
				e.Title = display.WholeWords(e.Title)
			}
			count.Add(int64(m.Count()))
			return nil
		})
	}
	err = group.Wait()
	var names mask.Masker
	for _, day := range log.Days {
		for _, project := range day.Projects {
			project.Key, project.Name = names.Text(project.Key), names.Text(project.Name)
		}
	}
	return int(count.Load()) + names.Count(), err
}

func textsOf(entries []*summary.Entry) (texts []*string) {
	for _, e := range entries {
		texts = append(texts, &e.Title, &e.Agent)
		for i := range e.Commits {
			texts = append(texts, &e.Commits[i].Subject)
		}
		for i := range e.PullRequests {
			texts = append(texts, &e.PullRequests[i].Title, &e.PullRequests[i].URL)
		}
	}
	return texts
}

// maskerFor returns a Masker for a few short texts of a session. It learns from the prompts and
// replies of s and its relatives, but of the rest only from the items that hold one of the texts'
// mask.Candidates. Scanning all the sessions of a year whole would take many seconds.
func (c *Cache) maskerFor(ctx context.Context, s *catalog.Session, texts []*string) (*mask.Masker, error) {
	var pieces []string
	for _, text := range texts {
		pieces = append(pieces, mask.Candidates(*text)...)
	}
	slices.Sort(pieces)
	pieces = slices.Compact(pieces)
	hasPiece := containsAny(pieces)
	var all mask.Masker
	for _, member := range append(relatives(c.reader.Snapshot(), s), s) {
		found, err := scan(ctx, member, "messages", func(s *catalog.Session, id int) (parse.Turn, error) {
			messages, err := c.reader.Messages(s, id)
			return parse.Turn{Items: messages}, err
		})
		if all.AddSecrets(found); err == nil && len(pieces) > 0 {
			found, err = scan(ctx, member, "with "+strings.Join(pieces, " "), func(s *catalog.Session, id int) (parse.Turn, error) {
				turn, err := c.reader.Turn(s, id)
				return parse.Turn{Items: itemsWith(turn.Items, hasPiece)}, err
			})
			all.AddSecrets(found)
		}
		if err != nil {
			return nil, err
		}
	}
	return &all, nil
}

// containsAny returns a test that reads a text once, however many pieces there are.
func containsAny(pieces []string) func(text string) bool {
	var pairs []string
	for _, piece := range pieces {
		pairs = append(pairs, piece, "")
	}
	remover := strings.NewReplacer(pairs...)
	return func(text string) bool {
		left, _ := remover.WriteString(io.Discard, text)
		return left < len(text)
	}
}

// itemsWith keeps a call for its output too, since the call says whether that is a secret.
func itemsWith(items []parse.Item, hasPiece func(string) bool) []parse.Item {
	var kept []parse.Item
	calls := map[string]bool{}
	for _, item := range slices.Backward(items) {
		if hasPiece(item.Content) || hasPiece(item.Command) || item.Type == parse.ToolCall && calls[item.CallID] ||
			slices.ContainsFunc(item.Edits, func(edit parse.Edit) bool { return hasPiece(edit.Diff) }) {
			kept, calls[item.CallID] = append(kept, item), true
		}
	}
	slices.Reverse(kept)
	return kept
}
