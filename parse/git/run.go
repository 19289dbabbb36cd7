package git

import (
	"slices"
	"strings"

	"turnlog/parse/shell"
)

// Run is what one command line did with commits. It never changes, and Commits puts several together.
type Run struct {
	named  []Commit // made, and printed with their hashes
	events []event
	output printed
}

// event is a step that matters to a commit whose hash git did not print. One of its first four fields is set.
type event struct {
	made    *unnamed
	shown   *listing
	movedTo string // a folder
	moved   bool   // HEAD is another commit now
}

// unnamed is a commit that git made in silence: with -q, by a merge, or by a rebase.
type unnamed struct {
	subject, dir    string
	count           int  // a rebase makes several
	certain         bool // otherwise it counts only if a listing shows its very subject
	amends, rebased bool
	afterListing    bool // so its line's output has older commits too
}

// listing is a command that prints hashes.
type listing struct {
	dir string
	// fromHead has HEAD and then its ancestors, if the output is known to show them.
	fromHead []Commit
}

// Involved reports whether a line's output could matter to Read.
func Involved(commands []shell.Command) bool {
	return slices.ContainsFunc(commands, func(c shell.Command) bool {
		return c.Program == "git" || c.Program == "gh" || isChangeDir(&c) || commitsByItsName(&c)
	})
}

// commitsByItsName knows tools, tasks and scripts that run `git commit` and let it print.
func commitsByItsName(c *shell.Command) bool {
	words, _ := c.Task()
	name := strings.ToLower(strings.Join(words[:min(2, len(words))], " "))
	return slices.Contains([]string{"gt", "cz", "git-cz", "committer"}, c.Program) ||
		containsAny(name, "commit", "release", "bump") && !containsAny(name, "test", "lint", "pre-commit", "precommit")
}

// lineReader walks the commands of one line.
type lineReader struct {
	Run
	commands []shell.Command
	text     string
	failed   bool

	gits     []*invocation // for each command, or nil
	listings []int         // the commands that may print hashes
}

// Read returns what a line did. It asks for the output, without escape sequences, only if that matters.
// Failed says that the line as a whole did.
func Read(commands []shell.Command, output func() string, failed bool) *Run {
	r := lineReader{commands: commands, failed: failed, gits: make([]*invocation, len(commands))}
	dir := ""
	for i := range commands {
		c := &commands[i]
		if g, isGit := invocationOf(*c, dir); isGit {
			r.gits[i] = &g
		} else if isChangeDir(c) {
			dir = changeDir(dir, strings.Join(c.Operands(), " "))
		}
		if g := r.gits[i]; g != nil && g.printsHashes() || c.PrintsFile() || c.Program == "docker" || strings.HasSuffix(c.Program, "sum") {
			r.listings = append(r.listings, i)
		}
	}
	if r.startsThrowawayRepository() {
		return &Run{events: []event{{moved: true}}}
	}
	for i, g := range r.gits {
		if g != nil && (g.isCommit() || g.movesHead() || g.printsHashes() || g.Program == "push") || commitsByItsName(&commands[i]) {
			r.text = output()
			r.output = readOutput(r.text)
			break
		}
	}
	r.takeSummaries()
	for i := range commands {
		r.addEvents(i)
	}
	if dir != "" { // some agents' shells stay there
		r.events = append(r.events, event{movedTo: dir})
	}
	return new(r.Run)
}

// startsThrowawayRepository spots an experiment with git itself, whose commits are nobody's work.
func (r *lineReader) startsThrowawayRepository() bool {
	madeTemporary := slices.ContainsFunc(r.commands, func(c shell.Command) bool { return c.Program == "mktemp" })
	return slices.ContainsFunc(r.gits, func(g *invocation) bool {
		if g == nil || g.Program != "init" {
			return false
		}
		dir := changeDir(g.dir, strings.Join(g.Operands("-b"), " "))
		return isTemporary(dir) || madeTemporary && strings.HasPrefix(dir, "$")
	})
}

// takeSummaries keeps the summary lines that the line's own commands printed. A hook's
// tests or a file that is shown may have others, so in doubt the subject must be one that the line gives.
func (r *lineReader) takeSummaries() {
	var subjects []string
	expected, unlimited, showsFile, rebases := 0, false, false, false
	for i, g := range r.gits {
		switch c := &r.commands[i]; {
		case g == nil:
			unlimited, showsFile = unlimited || commitsByItsName(c), showsFile || c.PrintsFile() && !c.Captured
		case g.isCommit():
			if subjects, unlimited = append(subjects, g.subject()), unlimited || g.Repeated; !g.isQuiet() || len(g.Outputs) > 0 {
				expected++
			}
		case slices.Contains([]string{"rebase", "cherry-pick", "revert", "merge"}, g.Program):
			unlimited, rebases = true, rebases || g.Program == "rebase"
		}
	}
	doubtful := showsFile || !unlimited && len(r.output.summaries) > expected
	for _, commit := range r.output.summaries {
		if !doubtful || slices.ContainsFunc(subjects, func(subject string) bool { return subject != "" && strings.Contains(commit.Subject, subject) }) {
			commit.Rebased = rebases && len(subjects) == 0
			r.named = append(r.named, commit)
		}
	}
}

func (r *lineReader) addEvents(i int) {
	g := r.gits[i]
	if g == nil {
		c := &r.commands[i]
		if commitsByItsName(c) || c.Program == "gh" && c.Has("checkout", "merge", "sync") {
			r.events = append(r.events, event{moved: true})
		}
		return
	}
	if g.movesHead() {
		r.events = append(r.events, event{moved: true})
	}
	if made := r.madeBy(i); made != nil {
		made.dir, made.afterListing = g.dir, len(r.listings) > 0 && r.listings[0] < i
		r.events = append(r.events, event{made: made})
	} else if g.isCommit() { // it has a summary, or has failed; earlier ones may now be below HEAD
		r.events = append(r.events, event{movedTo: "another commit"})
	} else if g.printsHashes() {
		r.events = append(r.events, event{shown: &listing{g.dir, r.shownFromHead(i)}})
	} else if g.Program == "push" && len(r.output.pushed) == 1 && len(g.Operands()) <= 2 && !g.Has("--all", "--tags") {
		r.events = append(r.events, event{shown: &listing{g.dir, []Commit{{Hash: r.output.pushed[0]}}}})
	}
}

// madeBy returns the commits that a git command made without printing a hash, or nil.
func (r *lineReader) madeBy(i int) *unnamed {
	g, p := r.gits[i], &r.output
	subject := g.subject()
	switch pulls := g.Program == "pull"; {
	case g.isCommit() && (g.isQuiet() || r.isPiped(i)), g.Program == "merge" && g.isQuiet() && subject != "":
		hasSummary := slices.ContainsFunc(r.named, func(c Commit) bool { return !g.isQuiet() || subject != "" && c.Subject == subject })
		certain := g.isCommit() && r.succeeded(i)
		if !hasSummary && (certain || subject != "" && !r.complains()) {
			return &unnamed{subject: subject, count: 1, certain: certain, amends: g.Has("--amend") || g.Program == "amend"}
		}
	case (g.Program == "merge" || pulls) && p.merged && r.isLastToMoveHead(i):
		return &unnamed{subject: subject, count: 1, certain: true}
	case (g.Program == "rebase" || pulls) && p.rebased && p.steps > 0 && r.isLastToMoveHead(i):
		// Without steps, or with dropped ones, HEAD may be the upstream's own commit. An edited list may leave it as it was.
		if containsAny(r.text, "dropping ") || g.Has("-i", "--interactive", "-x", "--exec", "--skip") && !g.Has("--autosquash") {
			return nil
		}
		if p.fromFirstStep && !g.Has("--continue", "--autosquash", "-r", "--rebase-merges", "--update-refs") {
			return &unnamed{count: p.steps, certain: true, rebased: true}
		}
		return &unnamed{count: 1, certain: true, rebased: true}
	}
	return nil
}

func (r *lineReader) isLastToMoveHead(i int) bool {
	return !slices.ContainsFunc(r.gits[i+1:], func(g *invocation) bool { return g != nil && g.movesHead() })
}

func (r *lineReader) isPiped(i int) bool {
	return i+1 < len(r.commands) && r.commands[i+1].Joined == shell.Pipe
}

// succeeded reports whether a command is known to have run and ended well.
func (r *lineReader) succeeded(i int) bool {
	if r.commands[i].Joined == shell.Or || r.commands[i].Repeated {
		return false
	}
	last := i // of the commands that run only if this one succeeds
	for !r.isPiped(i) && last+1 < len(r.commands) && (r.commands[last+1].Joined == shell.And || r.isPiped(last)) {
		last++
	}
	switch listed := len(r.output.listed) > 0; {
	case last == len(r.commands)-1 && !r.failed && !r.complains():
		return true
	case listed && len(r.listings) > 0 && r.listings[0] > i && r.listings[len(r.listings)-1] <= last:
		return true
	}
	// A commit that fails says why, unless it was kept from running or from printing.
	preceded := r.commands[i].Joined == shell.And && r.gits[max(0, i-1)] == nil
	return !r.output.otherText && !r.failed && !preceded && len(r.commands[i].Outputs) == 0 && !r.isPiped(i)
}

// complains reports whether the output has what git or a hook says when a commit is not made.
func (r *lineReader) complains() bool {
	showsStatus := slices.ContainsFunc(r.gits, func(g *invocation) bool { return g != nil && g.Program == "status" })
	return containsAny("\n"+r.text, "\nfatal: ", "\nerror: ", "..Failed", "\nhusky - ", "\nAborting commit") ||
		!showsStatus && containsAny(r.text, "nothing to commit", "added to commit")
}

// shownFromHead returns what a listing shows, if that starts at HEAD and can be told from the rest of the output.
func (r *lineReader) shownFromHead(i int) []Commit {
	g, listed := r.gits[i], r.output.listed
	if r.listings[0] != i || !g.listsFromHead() || r.isPiped(i) && !slices.Contains([]string{"cat", "head", "cut"}, r.commands[i+1].Program) {
		return nil
	}
	if g.Captured && len(listed) == 0 && len(r.output.echoed) == 1 {
		return []Commit{{Hash: r.output.echoed[0]}}
	}
	if len(r.listings) > 1 || g.Program != "log" {
		listed = listed[:min(1, len(listed))]
	}
	if g.printsPlainSubjects() {
		return listed
	}
	hashes := make([]Commit, len(listed))
	for n, commit := range listed {
		hashes[n].Hash = commit.Hash
	}
	return hashes
}
