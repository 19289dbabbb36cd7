package views

import (
	"fmt"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// EditsPerPage bounds a list of edits.
const EditsPerPage = 50

// Edits is one page of a list of edits.
type Edits struct {
	Options transcript.Options
	Details []changes.Detail
	Total   int // on all pages
	Page    int
	Open    bool // the start of every diff is drawn
	// Here is the list's address, without the options, Page and Open.
	Here string
}

func (e Edits) link(page int, open bool) string {
	diffs := ""
	if open {
		diffs = "1"
	}
	return e.Options.Link(e.Here, "diffs", diffs, "page", pageParam(page))
}

// Changes is the page of what a session changed.
type Changes struct {
	Edits
	Session *catalog.Session
	Summary *changes.Summary
}

// fileCard is a file and those of its edits that are on the page.
type fileCard struct {
	*changes.FileChanges
	details   []changes.Detail
	continued bool // from the page before
}

func (c Changes) cards() (cards []fileCard) {
	skip, rest := (c.Page-1)*EditsPerPage, c.Details
	for _, file := range c.Summary.Files {
		if shown := min(len(file.Changes)-skip, len(rest)); shown > 0 {
			cards, rest = append(cards, fileCard{file, rest[:shown], skip > 0}), rest[shown:]
		}
		skip = max(0, skip-len(file.Changes))
	}
	return cards
}

var outcomes = map[parse.EditOp]string{"": "edited", parse.OpCreate: "created", parse.OpDelete: "deleted", parse.OpRename: "renamed"}

func (f fileCard) outcome() string {
	if f.Edits == 0 {
		return "unchanged"
	}
	return outcomes[f.Op]
}

// remarks says what sets an edit apart from one that simply took place.
func remarks(d *changes.Detail) (all []string) {
	if d.Status != "" {
		all = append(all, string(d.Status))
	}
	if d.Copied {
		all = append(all, "before the fork")
	}
	if d.Withdrawn {
		all = append(all, "rewound")
	}
	return all
}

// promptOf falls back on the title, for a turn that has no text.
func promptOf(d *changes.Detail) string {
	if d.Prompt == "" {
		return display.Label(Title(d.Session))
	}
	return d.Prompt
}

// Diff is a piece of one edit's diff.
type Diff struct {
	Options transcript.Options
	Detail  *changes.Detail
	From    int  // in bytes
	Brief   bool // it is one of many on its page
}

var (
	briefDiffLimit = transcript.Limit{Bytes: 3_000, Lines: 60}
	diffLimit      = transcript.Limit{Bytes: 40_000, Lines: 600}
)

// piece returns the text to draw, and where the next piece starts, or 0.
func (d Diff) piece() (text string, next int) {
	whole, bound := d.Detail.Diff, diffLimit
	if d.Brief {
		bound = briefDiffLimit
	}
	from := display.RuneStart(whole, d.From)
	text = transcript.Head(whole[from:], bound)
	if end := from + len(text); end < len(whole) {
		next = end
	}
	if lineStart := strings.LastIndexByte(whole[:from], '\n') + 1; lineStart < from {
		text = whole[lineStart:lineStart+1] + "…" + text // a long line goes on, and keeps its sign
	}
	return text, next
}

func (d Diff) link(from int) string {
	c, start := d.Detail.Change, ""
	if from > 0 {
		start = strconv.Itoa(from)
	}
	return d.Options.Link(fmt.Sprintf("%s/diff?turn=%d&seq=%d&edit=%d", c.Session.URL(), c.Turn, c.Seq, c.Index+1), "from", start)
}

func historyLink(options transcript.Options, path string) string {
	return options.Unsearched().Link("/files", "path", path[:min(len(path), changes.MaxPathBytes)])
}
