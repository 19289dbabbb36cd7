package changes

import (
	"context"
	"slices"

	"turnlog/search/changes/blame"
)

// What a file from elsewhere must have in common with the text, so that a
// file of the same name in an unrelated project is not taken for it.
const (
	minShareByName = 0.3 // in a project of the same name
	minShare       = 0.5
	minLines       = 2
	minWeight      = 30
	minSiblings    = 3 // with fewer, their absence proves nothing
)

// A file is read in full only if one of so many of its edits has a line of the text.
const sampledEdits = 2

// sources finds the files whose edits are those of the one in the tree. It also
// returns those that have its name and content, but not its project's other files.
func (l *Log) sources(ctx context.Context, tree Tree, lines []string) (sources []candidate, unrelated []string, err error) {
	missing := map[string]bool{}
	for _, name := range tree.Missing {
		missing[name] = true
	}
	candidates := slices.DeleteFunc(l.candidates(tree), func(c candidate) bool { return c.matchLevel == sameRelativePath && c.isOtherProject(missing) })
	for _, n := range l.renameSources(tree) {
		if missing[n.here] {
			candidates = append(candidates, candidate{location: n.location})
		}
	}
	similarity := blame.NewSimilarity(lines)
	promising, err := l.sample(ctx, candidates, similarity)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range candidates {
		if c.matchLevel == sameProject {
			sources = append(sources, c)
			continue
		}
		if c.matchLevel == sameRelativePath && !promising[c.location] {
			continue
		}
		details, err := Details(ctx, l.reader, applied(l.changesAt([]*location{c.location})))
		if err != nil {
			return nil, nil, err
		}
		switch {
		case !c.isSimilar(similarity.Of(diffs(details))):
		case c.isOtherProject(missing):
			unrelated = append(unrelated, c.path)
		default:
			sources = append(sources, c)
		}
	}
	return sources, unrelated, nil
}

// sample reads the last and the largest edit of each doubtful candidate, and
// returns those worth reading in full. Every project has a README.md.
func (l *Log) sample(ctx context.Context, candidates []candidate, similarity *blame.Similarity) (map[*location]bool, error) {
	var sampled []*Change
	var of []*location
	for _, c := range candidates {
		if edits := applied(c.changes); c.matchLevel == sameRelativePath && len(edits) > 0 {
			slices.Reverse(edits)
			slices.SortStableFunc(edits[1:], func(a, b *Change) int { return b.Added - a.Added })
			for _, edit := range edits[:min(len(edits), sampledEdits)] {
				sampled, of = append(sampled, edit), append(of, c.location)
			}
		}
	}
	details, err := Details(ctx, l.reader, sampled)
	promising := map[*location]bool{}
	for i, detail := range details {
		promising[of[i]] = promising[of[i]] || detail.OldPath != "" || similarity.Of([]string{detail.Diff}).Lines > 0
	}
	return promising, err
}

func diffs(details []Detail) (all []string) {
	for _, detail := range details {
		all = append(all, detail.Diff)
	}
	return all
}

func (c candidate) isSimilar(overlap blame.Overlap) bool {
	if c.matchLevel == sameProjectName {
		return overlap.Share >= minShareByName
	}
	return overlap.Share >= minShare && overlap.Lines >= minLines && overlap.Weight >= minWeight
}

// isOtherProject reports whether the tree lacks most files of the candidate's
// project. That tells apart what content cannot, such as two copies of a licence.
func (c candidate) isOtherProject(missing map[string]bool) bool {
	here := 0
	for _, sibling := range c.siblingPaths {
		if !missing[sibling] {
			here++
		}
	}
	return len(c.siblingPaths) >= minSiblings && 3*here < len(c.siblingPaths)
}
