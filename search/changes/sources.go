package changes

import (
	"context"
	"slices"

	"turnlog/search/changes/blame"
)

// What a file from elsewhere must have in common with the text, so that a
// namesake in an unrelated project is not taken for it.
const (
	leastShareByName = 0.3 // in a project of the same name
	leastShare       = 0.5
	leastLines       = 2
	leastWeight      = 30
	leastWitnesses   = 3 // fewer say nothing about a project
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
	candidates := slices.DeleteFunc(l.candidates(tree), func(c candidate) bool { return c.kinship == samePlace && c.isDisowned(missing) })
	for _, n := range l.neighbours(tree) {
		if missing[n.here] {
			candidates = append(candidates, candidate{location: n.location})
		}
	}
	likeness := blame.NewLikeness(lines)
	promising, err := l.sample(ctx, candidates, likeness)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range candidates {
		if c.kinship == sameProject {
			sources = append(sources, c)
			continue
		}
		if c.kinship == samePlace && !promising[c.location] {
			continue
		}
		details, err := Details(ctx, l.reader, applied(l.trail([]*location{c.location})))
		if err != nil {
			return nil, nil, err
		}
		switch {
		case !c.resembles(likeness.Of(diffs(details))):
		case c.isDisowned(missing):
			unrelated = append(unrelated, c.path)
		default:
			sources = append(sources, c)
		}
	}
	return sources, unrelated, nil
}

// sample reads the last and the largest edit of each doubtful candidate, and
// returns those worth reading in full. Every project has a README.md.
func (l *Log) sample(ctx context.Context, candidates []candidate, likeness *blame.Likeness) (map[*location]bool, error) {
	var sampled []*Change
	var of []*location
	for _, c := range candidates {
		if edits := applied(c.changes); c.kinship == samePlace && len(edits) > 0 {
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
		promising[of[i]] = promising[of[i]] || detail.OldPath != "" || likeness.Of([]string{detail.Diff}).Lines > 0
	}
	return promising, err
}

func diffs(details []Detail) (all []string) {
	for _, detail := range details {
		all = append(all, detail.Diff)
	}
	return all
}

func (c candidate) resembles(overlap blame.Overlap) bool {
	if c.kinship == sameName {
		return overlap.Share >= leastShareByName
	}
	return overlap.Share >= leastShare && overlap.Lines >= leastLines && overlap.Weight >= leastWeight
}

// isDisowned reports whether the tree lacks most files of the candidate's
// project. That tells apart what content cannot, such as two copies of a licence.
func (c candidate) isDisowned(missing map[string]bool) bool {
	here := 0
	for _, witness := range c.witnesses {
		if !missing[witness] {
			here++
		}
	}
	return len(c.witnesses) >= leastWitnesses && 3*here < len(c.witnesses)
}
