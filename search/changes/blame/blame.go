// Package blame says which of a file's edits wrote each line of a text.
//
// It undoes the edits one by one, newest first: what an edit added is
// credited to it and taken out of the text, and what it removed is put back, so
// that each older edit meets the text much as it left it. Lines are found by
// their content and their neighbours, never by number, since people edit the
// file too and leave no record.
package blame

import (
	"context"
	"slices"
)

// Edit is an applied edit of the file.
type Edit struct {
	Diff string // as in parse.Edit
	// Turn is the same for neighbouring edits that were made in one turn. A line
	// that one of them removes and another adds has only moved.
	Turn int
	// Overwrites says that the edit may have replaced text that its diff does not show.
	Overwrites bool
	// Fragment says that a hunk may begin or end in the middle of a line.
	Fragment bool
}

// Nobody is the author of a line that no edit is known to have written.
const Nobody = -1

// Authors returns for each line the index of the edit that wrote it, or Nobody.
// The edits are given oldest first.
func Authors(ctx context.Context, lines []string, edits []Edit) ([]int, error) {
	given := make([]diffLine, len(lines))
	for i, content := range lines {
		given[i] = newDiffLine(' ', content)
	}
	text, nodes := newLineList(), newNodes(given)
	for _, n := range nodes {
		text.insert(n, text.end)
	}
	text.original = len(lines)
	for _, n := range nodes {
		n.repeated = len(text.byKey[n.key]) > 1
	}
	for end := len(edits); end > 0; {
		start := end - 1
		for start > 0 && edits[start-1].Turn == edits[start].Turn {
			start--
		}
		diffs := make([][]hunk, end-start)
		for i := range diffs {
			diffs[i] = readHunks(edits[start+i].Diff)
		}
		pairMoves(diffs)
		for i, hunks := range slices.Backward(diffs) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, h := range slices.Backward(hunks) {
				text.undo(h, start+i, edits[start+i])
			}
		}
		end = start
	}
	authors := make([]int, len(lines))
	for i, n := range nodes {
		authors[i] = n.source().author
	}
	clearAmbiguousRepeats(given, authors)
	return authors, nil
}

// clearAmbiguousRepeats drops the authors of a few lines that stand twice in a row
// and were not written together. No diff can tell which of the two is the new one.
func clearAmbiguousRepeats(lines []diffLine, authors []int) {
	const longest = 4
	found := slices.Clone(authors)
	for size := 1; size <= longest; size++ {
		for i := 0; i+2*size <= len(lines); i++ {
			first, second := lines[i:i+size], lines[i+size:i+2*size]
			if found[i] != found[i+size] && first[0].key != "" && !first[0].closes() && slices.Equal(first, second) {
				copy(authors[i:], slices.Repeat([]int{Nobody}, 2*size))
			}
		}
	}
}
