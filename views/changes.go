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

// These bound a list of edits, and one of net changes.
const (
	EditsPerPage    = 50
	NetFilesPerPage = 50
)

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
	// Nets has the net changes to show. If NetOnly is set, the page lists those of Files, and no edits.
	Nets    map[*changes.FileChanges]*changes.Net
	NetOnly bool
	Files   []*changes.FileChanges
}

// fileCard is a file and those of its edits that are on the page.
type fileCard struct {
	*changes.FileChanges
	id        string
	details   []changes.Detail
	continued bool // from the page before
}

func (c Changes) cards() (cards []fileCard) {
	skip, rest := (c.Page-1)*EditsPerPage, c.Details
	for i, file := range c.Summary.Files {
		if shown := min(len(file.Changes)-skip, len(rest)); shown > 0 {
			cards, rest = append(cards, fileCard{file, fileID(i), rest[:shown], skip > 0}), rest[shown:]
		}
		skip = max(0, skip-len(file.Changes))
	}
	return cards
}

// Composable lists the files whose cards start on the page, and have several edits to compose.
func (c Changes) Composable() (files []*changes.FileChanges) {
	for _, card := range c.cards() {
		if card.Edits > 1 && !card.continued {
			files = append(files, card.FileChanges)
		}
	}
	return files
}

var outcomes = map[parse.EditOp]string{"": "edited", parse.OpCreate: "created", parse.OpDelete: "deleted", parse.OpRename: "renamed"}

func outcomeOf(f *changes.FileChanges) string {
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

// Diff is a piece of a diff.
type Diff struct {
	Options transcript.Options
	Text    string // all of it
	Address string
	From    int  // in bytes
	Brief   bool // it is one of many on its page
}

// EditDiff returns the diff of one edit.
func EditDiff(options transcript.Options, d *changes.Detail) Diff {
	return Diff{Options: options, Text: d.Diff, Address: fmt.Sprintf("%s/diff?turn=%d&seq=%d&edit=%d", d.Session.URL(), d.Turn, d.Seq, d.Index+1)}
}

var (
	briefDiffLimit = transcript.Limit{Bytes: 3_000, Lines: 60}
	diffLimit      = transcript.Limit{Bytes: 40_000, Lines: 600}
)

func (d Diff) brief() Diff {
	d.Brief = true
	return d
}

// piece returns the text to draw, and where the next piece starts, or 0.
func (d Diff) piece() (text string, next int) {
	whole, bound := d.Text, diffLimit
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
	start := ""
	if from > 0 {
		start = strconv.Itoa(from)
	}
	return d.Options.Link(d.Address, "from", start)
}

func historyLink(options transcript.Options, path string) string {
	return options.Unsearched().Link("/files", "path", path[:min(len(path), changes.MaxPathBytes)])
}
