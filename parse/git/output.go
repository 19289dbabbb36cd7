package git

import (
	"strconv"
	"strings"
)

// Commit is one that was made or shown. Its Hash is as long as the output gave it.
type Commit struct {
	Hash, Subject string
	Rebased       bool // it replaces an earlier commit, which may be anyone's
}

// IsHash reports whether text is a hash in lower case, or at least its first seven digits.
func IsHash(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// SameHash reports whether one hash is the start of the other.
func SameHash(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// printed is what an output says about commits. Only steps, merged and rebased depend on git's language.
type printed struct {
	summaries []Commit // [main 9f3c2ab] Subject, which git prints for a new commit
	listed    []Commit // by git log, show or rev-parse
	echoed    []string // hashes at the end of other lines
	pushed    []string // the new tips of branches
	otherText bool     // there are lines that name no commit

	merged, rebased bool
	steps           int  // of a rebase, if some are shown
	fromFirstStep   bool // all of them were taken here
}

func readOutput(output string) (p printed) {
	pushing, awaitsSubject := false, false
	for line := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		first, rest, _ := strings.Cut(strings.TrimLeft(line, `*|\/ "'`), " ")
		if awaitsSubject && strings.HasPrefix(line, "    ") {
			p.listed[len(p.listed)-1].Subject, awaitsSubject = firstLine(line), false
		} else if commit, found := readSummary(line); found {
			p.summaries = append(p.summaries, commit)
		} else if hash := strings.TrimRight(first, `:"'`); IsHash(hash) && !strings.HasPrefix(line, " ") {
			p.listed, awaitsSubject = append(p.listed, Commit{Hash: hash, Subject: firstLine(withoutDecoration(rest))}), false
		} else if hash, _, _ := strings.Cut(rest, " "); first == "commit" && IsHash(hash) && !strings.HasPrefix(line, " ") {
			p.listed, awaitsSubject = append(p.listed, Commit{Hash: hash}), true
		} else if first != "" {
			pushing = first == "To" || pushing && first != "From"
			p.readOther(line, pushing)
		}
	}
	return p
}

func (p *printed) readOther(line string, pushing bool) {
	line = strings.TrimSpace(line)
	p.otherText = true
	p.merged = p.merged || strings.HasPrefix(line, "Merge made by ")
	p.rebased = p.rebased || strings.HasPrefix(line, "Successfully rebased and updated ")
	if step, found := strings.CutPrefix(line, "Rebasing ("); found {
		number, total, _ := strings.Cut(step, "/")
		total, _, _ = strings.Cut(total, ")")
		p.steps, _ = strconv.Atoi(total)
		p.fromFirstStep = p.fromFirstStep || number == "1"
	}
	if last := line[strings.LastIndexAny(line, " =:")+1:]; IsHash(last) {
		p.echoed = append(p.echoed, last)
	}
	if pushing && strings.Contains(line, " -> ") {
		span, _, _ := strings.Cut(strings.TrimPrefix(line, "+ "), " ")
		if tip := span[strings.LastIndexByte(span, '.')+1:]; IsHash(tip) {
			p.pushed = append(p.pushed, tip)
		}
	}
}

// readSummary reads "[main (root-commit) 9f3c2ab] Subject". The words before the hash may be in any language.
func readSummary(line string) (_ Commit, found bool) {
	inside, subject, found := strings.Cut(line, "] ")
	space := strings.LastIndexByte(inside, ' ')
	if !found || !strings.HasPrefix(inside, "[") || space < 2 || !IsHash(inside[space+1:]) {
		return Commit{}, false
	}
	return Commit{Hash: inside[space+1:], Subject: firstLine(subject)}, true
}

// withoutDecoration takes "(HEAD -> main, origin/main)" off the start of a subject.
func withoutDecoration(subject string) string {
	if names, rest, found := strings.Cut(subject, ") "); found && strings.HasPrefix(names, "(") && containsAny(names, "HEAD", "/", "tag: ") {
		return rest
	}
	return subject
}
