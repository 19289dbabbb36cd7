package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search/changes"
	"turnlog/views/display"
)

// FileArgs are the arguments of file_history.
type FileArgs struct {
	Path string `json:"path" jsonschema:"The file's path: absolute, relative to the project, or just its end."`
	Paging
}

const (
	promptRunes    = 200
	briefDiffBytes = 600
)

func (a *answerer) fileHistory(args FileArgs) (string, error) {
	if strings.TrimSpace(args.Path) == "" {
		return "", Mistake("Give the path of a file.")
	}
	log, err := changes.Read(a.ctx, a.lib, a.visible.holds)
	if err != nil {
		return "", err
	}
	var history *changes.History
	for _, dir := range a.Scope.dirs() {
		// The log knows a new worktree's file only by its place in the main checkout.
		for _, top := range []string{dir, a.visible.projects[dir].Dir} {
			history = cmp.Or(history, log.History(parse.ResolvePath(top, changes.Relative(dir, args.Path))))
		}
	}
	path := ""
	if history = cmp.Or(history, log.History(args.Path)); history != nil {
		if path, err = a.maskedPath(history, args.Path); err != nil {
			return "", err
		}
	}
	if path == "" {
		return a.similarFiles(args, log)
	}
	p := a.newPage(args.Budget, "Edits of %s in sessions of %s, newest first: %d in all. For a whole diff, give %s its turn and item, and full=true.",
		named(path), a.Scope, len(history.Changes), readTool)
	return p.list(args.Paging, "There are none.", func(i int) (string, error) {
		if i >= len(history.Changes) {
			return "", nil
		}
		return a.change(history.Changes[i])
	})
}

func (a *answerer) similarFiles(args FileArgs, log *changes.Log) (string, error) {
	p := a.newPage(args.Budget, "That path does not name one file that was edited in sessions of %s. Edited files with a similar path:", a.Scope)
	var entries []string
	files := log.Find(args.Path)
	return p.list(args.Paging, "There are none.", func(i int) (string, error) {
		for ; i >= len(entries); files = files[1:] {
			if len(files) == 0 {
				return "", nil
			}
			if path, err := a.maskedPath(log.History(files[0].Path), args.Path); err != nil {
				return "", err
			} else if path != "" {
				entries = append(entries, fmt.Sprintf("%s, edits: %d\n", named(path), files[0].Edits))
			}
		}
		return entries[i], nil
	})
}

// maskedPath masks a file's path with the secrets of the last session that edited it
// there. It returns "" if the query found the file only by a masked part of the path,
// because listing the file would confirm a guess at that secret.
func (a *answerer) maskedPath(h *changes.History, query string) (string, error) {
	last := slices.IndexFunc(h.Changes, func(c *changes.Change) bool { return c.Path == h.Path || c.OldPath == h.Path })
	m, err := a.masked(h.Changes[max(last, 0)].Session)
	if err != nil {
		return "", err
	}
	path := m.masker.Text(h.Path)
	plain := strings.NewReplacer(`\`, "/", mask.Placeholder, " ")
	visible, words := strings.ToLower(plain.Replace(path)), strings.Fields(strings.ToLower(plain.Replace(query)))
	isHidden := func(word string) bool { return !strings.Contains(visible, strings.TrimPrefix(word, "./")) }
	if path != h.Path && slices.ContainsFunc(words, isHidden) {
		return "", nil
	}
	return path, nil
}

func (a *answerer) change(c *changes.Change) (string, error) {
	m, err := a.masked(c.Session)
	if err != nil {
		return "", err
	}
	turn, err := m.turn(c.Turn)
	if err != nil {
		return "", err
	}
	what := fmt.Sprintf("%s +%d -%d", cmp.Or(string(c.Op), "edit"), c.Added, c.Removed)
	if c.Status != "" {
		what += fmt.Sprintf(" (not in effect: %s)", c.Status)
	}
	text := fmt.Sprintf("%s\nturn %d, item %d, %s, %s\n%s\n", a.about(m), c.Turn, c.Seq, display.Timestamp(c.Time()), what, a.link(c.Session, c.Turn, c.Seq))
	if turn.Items[0].StartsTurn() {
		text += "prompt:\n" + brief(parse.Excerpt(turn.Items[0].Content, promptRunes), briefDiffBytes)
	}
	if c.Seq <= len(turn.Items) && c.Index < len(turn.Items[c.Seq-1].Edits) {
		if diff := turn.Items[c.Seq-1].Edits[c.Index].Diff; diff != "" {
			text += "diff:\n" + brief(diff, briefDiffBytes)
		}
	}
	return text, nil
}
