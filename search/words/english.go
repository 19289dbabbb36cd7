package words

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// stem returns the Snowball stem of a folded word, or "" if the word cannot be
// English or is too short to have other forms.
func stem(word string) string {
	if len(word) < MinPrefix || len(word) >= maxTermBytes || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return ""
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	switch stemmed := env.Current(); {
	case len(stemmed) >= MinPrefix:
		return stemmed
	case word[1] == word[2]: // Snowball cuts "added" to "ad", but leaves "add"
		return word[:MinPrefix]
	}
	return ""
}

// respelt lists how a stem's end may be written in a word: "retry" has the stem
// "retri", "using" has "use", and "possibility" has "possibl".
var respelt = [...][2]string{{"i", "y"}, {"e", "i"}, {"bl", "bi"}}

// stemStarts lists how the words with a stem start.
func stemStarts(stem string) []string {
	if stem == "" {
		return nil
	}
	for _, end := range respelt {
		if start, found := strings.CutSuffix(stem, end[0]); found {
			return []string{stem, start + end[1]}
		}
	}
	return []string{stem}
}

// mayBeForm spares most words the stemmer, which is slow: the longest chain of
// endings is "izational", and every ending stops at one of a few letters.
func mayBeForm(word, stem string) bool {
	return len(word) >= len(stem) && len(word) <= len(stem)+len("izational") && strings.HasPrefix(word, stem[:len(stem)-1]) &&
		(len(word) == len(stem) || strings.IndexByte("cdegilmnrsty", word[len(word)-1]) >= 0) &&
		slices.ContainsFunc(stemStarts(stem), func(start string) bool { return strings.HasPrefix(word, start) })
}

// stopWords say little about what a text is about.
var stopWords = strings.Fields(`
	a about am an and any are aren't as at be because been being but by can can't cannot could couldn't
	did didn't do does doesn't doing don't for from had has have having he her his how i i'd i'm i've
	if in into is isn't it it's its let's me my of on or our she should so some than that that's the their
	them then there these they this those to us was wasn't we we'd we're we've were what what's when
	where which who why will with won't would you your`)

// IsStopWord reports whether a folded word is one of the commonest in English.
func IsStopWord(word string) bool {
	return slices.Contains(stopWords, strings.ReplaceAll(word, "’", "'"))
}
