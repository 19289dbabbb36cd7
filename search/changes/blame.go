package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/search/changes/blame"
	"turnlog/search/projects"
)

// Limits on a text to blame.
const (
	MaxTextBytes = 8 << 20
	MaxTextLines = 100_000
)

// ErrTooLong refuses a text that is past them.
var ErrTooLong = fmt.Errorf("the text is too long to blame: the limit is %d MiB or %d lines", MaxTextBytes>>20, MaxTextLines)

// Blame says who wrote the lines of a text.
type Blame struct {
	Lines []Line
	Edits int // how many applied edits of the file are known
	// Unrelated lists the files that read like this one, in another project of the same name.
	Unrelated []string
}

// Line is a line and the edit that wrote it.
type Line struct {
	Text string
	By   *Detail // nil if none is known to have
	// Rewritten says that the edit wrote over text that no transcript shows, so
	// the line may be older.
	Rewritten bool
}

// SplitLines returns the lines of a text, whichever way they end.
func SplitLines(text string) ([]string, error) {
	if len(text) > MaxTextBytes || strings.Count(text, "\n") > MaxTextLines {
		return nil, ErrTooLong
	}
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, nil
}

// BlamePasted attributes some lines of the file that a history is of.
func (l *Log) BlamePasted(ctx context.Context, h *History, lines []string) (*Blame, error) {
	changes := applied(h.Changes)
	slices.Reverse(changes)
	details, err := Details(ctx, l.reader, changes)
	if err != nil {
		return nil, err
	}
	return attribute(ctx, details, lines)
}

// BlameFile attributes the lines of a file in a working tree.
func (l *Log) BlameFile(ctx context.Context, tree Tree, lines []string) (*Blame, error) {
	sources, unrelated, err := l.sources(ctx, tree, lines)
	if err != nil {
		return nil, err
	}
	var all, named []*location
	for _, c := range sources {
		if all = append(all, c.location); c.matchLevel != sameRelativePath {
			named = append(named, c.location)
		}
	}
	details, err := Details(ctx, l.reader, applied(l.changesAt(all)))
	if err != nil {
		return nil, err
	}
	result, err := attribute(ctx, details, lines)
	if err != nil {
		return nil, err
	}
	if result.Unrelated = unrelated; len(named) == 0 || len(named) == len(all) {
		return result, nil
	}
	return result, result.prefer(ctx, l.changesAt(named), details, lines)
}

// prefer gives a line back to the project's own edits, if one of them wrote it
// and a file that merely reads alike got it by being later.
func (b *Blame) prefer(ctx context.Context, own []*Change, details []Detail, lines []string) error {
	isOwn := map[*Change]bool{}
	for _, c := range own {
		isOwn[c] = true
	}
	byOwn, err := attribute(ctx, slices.DeleteFunc(slices.Clone(details), func(d Detail) bool { return !isOwn[d.Change] }), lines)
	if err != nil {
		return err
	}
	for i, line := range b.Lines {
		if mine := byOwn.Lines[i]; line.By != nil && !isOwn[line.By.Change] && mine.By != nil && oldestFirst(mine.By.Change, line.By.Change) < 0 {
			b.Lines[i] = mine
		}
	}
	return nil
}

// attribute takes applied edits, oldest first.
func attribute(ctx context.Context, details []Detail, lines []string) (*Blame, error) {
	edits := blameEdits(details)
	authors, err := blame.Authors(ctx, lines, edits)
	if err != nil {
		return nil, err
	}
	result := &Blame{Lines: make([]Line, len(lines)), Edits: len(edits)}
	for i, author := range authors {
		if result.Lines[i].Text = lines[i]; author != blame.Nobody {
			result.Lines[i].By, result.Lines[i].Rewritten = &details[author], edits[author].Overwrites
		}
	}
	return result, nil
}

func applied(changes []*Change) []*Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !c.Counts() })
}

func blameEdits(details []Detail) []blame.Edit {
	edits, lastAt := make([]blame.Edit, len(details)), map[string]*Change{}
	for i, d := range details {
		edits[i] = blame.Edit{Diff: d.Diff, Turn: i, Overwrites: d.overwritesUnseen(lastAt[projects.PathKey(d.Path)]), Fragment: !d.wholeLines}
		if i > 0 && sameTurn(details[i-1].Change, d.Change) {
			edits[i].Turn = edits[i-1].Turn
		}
		lastAt[projects.PathKey(d.Path)] = d.Change
		if d.OldPath != "" {
			delete(lastAt, projects.PathKey(d.OldPath))
		}
	}
	return edits
}

func sameTurn(a, b *Change) bool { return a.Session == b.Session && a.Turn == b.Turn }

// overwritesUnseen reports whether an edit may have replaced text that its diff does not
// show. The previous edit of its path may be nil.
func (d *Detail) overwritesUnseen(previous *Change) bool {
	if d.Op != parse.OpCreate {
		return !strings.Contains(d.Diff, "\n-") && !strings.Contains(d.Diff, "\n ") && (!d.wholeLines || d.Removed > 0)
	}
	// Some tools create a file over one that exists, or delete it to write it anew.
	return previous != nil && (previous.Op != parse.OpDelete || sameTurn(previous, d.Change) && previous.Removed == 0)
}
