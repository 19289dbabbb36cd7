package words

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// synonymGroups has a line for each set of words that programmers use for one thing.
//
//go:embed synonyms.txt
var synonymGroups string

var synonymsByStem = sync.OnceValue(func() map[string][]Terms {
	byStem := map[string][]Terms{}
	for line := range strings.Lines(synonymGroups) {
		var group []Terms
		for word := range strings.FieldsSeq(line) {
			group = append(group, Forms(word))
		}
		for _, word := range group {
			for _, other := range group {
				if other.Stem != word.Stem && !slices.Contains(byStem[word.Stem], other) {
					byStem[word.Stem] = append(byStem[word.Stem], other)
				}
			}
		}
	}
	return byStem
})

// Synonyms returns the terms of the words that mean much the same as those with a stem.
func Synonyms(stem string) []Terms { return synonymsByStem()[stem] }
