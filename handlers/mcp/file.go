package mcp

import (
	"cmp"
	"fmt"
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
	log, err := changes.Read(a.ctx, a.lib, a.Scope.holds)
	if err != nil {
		return "", err
	}
	var history *changes.History
	for _, dir := range a.Scope.Dirs {
		history = cmp.Or(history, log.History(parse.ResolvePath(dir, args.Path)))
	}
	if history = cmp.Or(history, log.History(args.Path)); history == nil {
		return a.similarFiles(args, log.Find(args.Path))
	}
	path, _ := mask.Text(history.Path)
	p := a.newPage(args.Budget, "Edits of %s in sessions of %s, newest first: %d in all. For a whole diff, give %s its turn and item, and full=true.",
		named(path), a.Scope, len(history.Changes), readTool)
	return p.list(args.Paging, "There are none.", func(i int) (string, error) {
		if i >= len(history.Changes) {
			return "", nil
		}
		return a.change(history.Changes[i])
	})
}

func (a *answerer) similarFiles(args FileArgs, files []*changes.File) (string, error) {
	p := a.newPage(args.Budget, "That path does not name one file that was edited in sessions of %s. Edited files with a similar path:", a.Scope)
	return p.list(args.Paging, "There are none.", func(i int) (string, error) {
		if i >= len(files) {
			return "", nil
		}
		path, _ := mask.Text(files[i].Path)
		return fmt.Sprintf("%s, edits: %d\n", named(path), files[i].Edits), nil
	})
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
