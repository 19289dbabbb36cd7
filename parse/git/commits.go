package git

import (
	"cmp"
	"slices"
	"strings"
)

// maxWaiting bounds the commits that wait for a listing to give their hashes.
const maxWaiting = 50

// waiting is an unnamed commit, and the run that made it.
type waiting struct {
	*unnamed
	run    int
	isHead bool // no commit has followed it, and the shell has stayed in its folder
}

// Commits returns the commits that each of some consecutive runs made. One that git
// made in silence gets its hash from a later `git log`, `rev-parse` or `push`, and is left out if none shows it.
func Commits(runs []*Run) [][]Commit {
	made := make([][]Commit, len(runs))
	var open []waiting
	for n, run := range runs {
		made[n] = slices.Clone(run.named)
		for _, e := range run.events {
			switch {
			case e.moved:
				open = nil
			case e.shown != nil:
				open = name(open, n, run, e.shown, made)
			case e.made != nil:
				if last := len(open) - 1; e.made.amends && last >= 0 && open[last].isHead {
					open = open[:last]
				}
				for i := range open {
					open[i].isHead = false
				}
				open = append(open[max(0, len(open)-maxWaiting):], waiting{e.made, n, true})
			default:
				for i := range open {
					open[i].isHead = open[i].isHead && open[i].dir == e.movedTo
				}
			}
		}
		for i := range made[n] {
			made[n][i].Hash = run.longestForm(made[n][i].Hash)
		}
	}
	return made
}

// name adds to made the waiting commits that a listing of run number n shows, and returns the others.
func name(open []waiting, n int, run *Run, shown *listing, made [][]Commit) (left []waiting) {
	var taken []Commit // newest first, like the listing
	var makers []int
	for _, w := range slices.Backward(open) {
		found := w.atHead(shown)
		if found == nil {
			found = w.bySubject(run.output.listed, taken, w.run == n && w.afterListing)
		}
		if found == nil {
			w.isHead = w.isHead && shown.fromHead == nil // HEAD turned out to be another
			left = append(left, w)
		}
		for _, commit := range found {
			commit.Rebased = w.rebased
			taken, makers = append(taken, commit), append(makers, w.run)
		}
	}
	for i, commit := range slices.Backward(taken) {
		if list := &made[makers[i]]; !holds(*list, commit) {
			*list = append(*list, commit)
		}
	}
	slices.Reverse(left)
	return left
}

func (w waiting) atHead(shown *listing) []Commit {
	if !w.certain || !w.isHead || w.dir != shown.dir || len(shown.fromHead) == 0 {
		return nil
	}
	if head := shown.fromHead[0]; w.subject != "" {
		if head.Subject != "" && !strings.Contains(head.Subject, w.subject) { // a hook may have added to it
			return nil
		}
		return []Commit{{Hash: head.Hash, Subject: cmp.Or(head.Subject, w.subject)}}
	}
	return shown.fromHead[:min(w.count, len(shown.fromHead))]
}

// bySubject takes the newest commit with the same subject. If withOlder is set, the output also has a listing from before the commit.
func (w waiting) bySubject(listed, taken []Commit, withOlder bool) (found []Commit) {
	for _, commit := range listed {
		if w.subject != "" && commit.Subject == w.subject && !holds(taken, commit) && !holds(found, commit) {
			if found = append(found, commit); len(found) > 1 {
				break
			}
		}
	}
	if len(found) == 0 || withOlder && (w.amends || len(found) > 1) {
		return nil
	}
	return found[:1]
}

func holds(commits []Commit, commit Commit) bool {
	return slices.ContainsFunc(commits, func(c Commit) bool { return SameHash(c.Hash, commit.Hash) })
}

// longestForm returns the whole hash, if one of the first commits that the run listed has it.
func (r *Run) longestForm(hash string) string {
	for _, commit := range r.output.listed[:min(maxWaiting, len(r.output.listed))] {
		if strings.HasPrefix(commit.Hash, hash) {
			hash = commit.Hash
		}
	}
	return hash
}
