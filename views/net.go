package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// NetDiff returns the diff of a file's net change. The file's first edit is part of its
// address, since a rename over another file leaves two with one path.
func NetDiff(options transcript.Options, s *catalog.Session, file *changes.FileChanges, net *changes.Net) Diff {
	first := file.Changes[0]
	path := url.QueryEscape(file.Path[:min(len(file.Path), changes.MaxPathBytes)])
	return Diff{Options: options, Text: net.Diff, Address: fmt.Sprintf("%s/diff?file=%s&turn=%d&seq=%d", s.URL(), path, first.Turn, first.Seq)}
}

func (c Changes) netLink() string { return c.Options.Link(c.Session.URL()+"/changes", "net", "1") }

func fileID(index int) string { return "file-" + strconv.Itoa(index+1) }

// editsLink leads to a file's card in the list of every edit.
func (c Changes) editsLink(file *changes.FileChanges) string {
	index, above := slices.Index(c.Summary.Files, file), 0
	for _, other := range c.Summary.Files[:index] {
		above += len(other.Changes)
	}
	return c.Options.Link(c.Session.URL()+"/changes", "page", pageParam(above/EditsPerPage+1)) + "#" + fileID(index)
}

// netTotals sums the net changes to the project, if the page has them all.
func (c Changes) netTotals() (added, removed int, known bool) {
	for _, file := range c.Summary.Files {
		if net := c.Nets[file]; file.Edits > 0 && !file.AgentsOwn {
			if net == nil || net.Problem != nil {
				return 0, 0, false
			}
			added, removed = added+net.Added, removed+net.Removed
		}
	}
	return added, removed, true
}

// withoutLines says why a net change has no diff.
func withoutLines(file *changes.FileChanges) string {
	switch {
	case file.Edits == 1:
		return "The transcript has no lines for this edit."
	case file.Op == parse.OpRename:
		return "Only its name is different in the end."
	}
	return "The " + display.Count(file.Edits, "edit") + " cancel out."
}
