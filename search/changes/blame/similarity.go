package blame

import (
	"strings"

	"turnlog/parse"
)

// Similarity compares a text with what some edits show of a file, to tell whether
// they are the same file.
type Similarity struct {
	text       map[string]int // the weights of its significant lines
	textWeight int
}

// NewSimilarity prepares to compare files with a text.
func NewSimilarity(lines []string) *Similarity {
	l := &Similarity{text: map[string]int{}}
	for _, line := range lines {
		if key, weight := significant(line); weight > 0 && l.text[key] == 0 {
			l.text[key], l.textWeight = weight, l.textWeight+weight
		}
	}
	return l
}

// significant gives no weight to the lines that unrelated files often share:
// trivial ones, imports, and comments, which hold licences.
func significant(line string) (key string, weight int) {
	line = strings.TrimSpace(line)
	if parse.HasAnyPrefix(line, "//", "/*", "*", "#", "--", "import ", "from ", "use ", "using ", "package ", "require") {
		return "", 0
	}
	if weight = weightOf(line); weight < distinctive {
		return "", 0
	}
	return keyOf(line), weight
}

// Overlap is what a text and a file have in common.
type Overlap struct {
	Lines, Weight int
	// Share is the part of the smaller of the two that is in the other, from 0 to 1.
	// It is 1 if the edits show nothing significant.
	Share float64
}

// Of compares the text with the file that some diffs, oldest first, leave.
func (l *Similarity) Of(diffs []string) Overlap {
	seen, present := map[string]int{}, map[string]bool{}
	for _, diff := range diffs {
		for _, signs := range []string{"-", "+ "} {
			for line := range strings.Lines(diff) {
				if !strings.Contains(signs, line[:1]) {
					continue
				}
				if key, weight := significant(line[1:]); weight > 0 {
					seen[key], present[key] = weight, signs != "-"
				}
			}
		}
	}
	var overlap Overlap
	var fileWeight, stillShared int
	for key, weight := range seen {
		shared := min(weight, l.text[key])
		overlap.Lines, overlap.Weight = overlap.Lines+min(1, shared), overlap.Weight+shared
		if present[key] {
			fileWeight, stillShared = fileWeight+weight, stillShared+shared
		}
	}
	if len(seen) == 0 {
		return Overlap{Share: 1}
	}
	overlap.Share = max(float64(stillShared)/float64(max(1, fileWeight)), float64(overlap.Weight)/float64(max(1, l.textWeight)))
	return overlap
}
