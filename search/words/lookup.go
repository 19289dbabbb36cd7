package words

import (
	"strings"
	"unicode/utf8"
)

// Lookup names the index terms that stand for a word. Every text that holds the
// word has one of them, or else the term Or.
type Lookup struct {
	Terms
	// Exact says that every text with one of the terms holds the word.
	Exact bool
	Or    string // or empty
}

// Terms is the terms from Word up to Before, and those that have the Stem.
type Terms struct {
	Word, Before string
	Stem         string // or empty
}

// Form says how a term relates to a word. Closer forms are greater.
type Form uint8

const (
	Unrelated Form = iota
	Longer         // the word is its start
	SameStem
	Same
)

// Forms returns the terms that start with a folded word, or have its stem.
func Forms(word string) Terms {
	terms := Part(word).Terms
	terms.Stem = stem(word)
	return terms
}

// HasStem reports whether a folded word has the Stem.
func (t Terms) HasStem(word string) bool {
	return t.Stem != "" && mayBeForm(word, t.Stem) && stem(word) == t.Stem
}

// SharedBytes is how much of Word all the terms start with.
func (t Terms) SharedBytes() int {
	shared := len(t.Word)
	for _, start := range stemStarts(t.Stem) {
		for !strings.HasPrefix(start, t.Word[:shared]) {
			shared--
		}
	}
	return shared
}

// Ranges returns ranges that hold all the terms. They do not overlap.
func (t Terms) Ranges() (ranges [][2]string) {
	covered := false
	for _, start := range stemStarts(t.Stem) {
		ranges, covered = append(ranges, [2]string{start, start + "\xff"}), covered || strings.HasPrefix(t.Word, start)
	}
	if !covered {
		ranges = append(ranges, [2]string{t.Word, t.Before})
	}
	return ranges
}

// FormOf classifies a term from one of the Ranges.
func (t Terms) FormOf(term string) Form {
	switch bare := strings.TrimSuffix(term, partMark); {
	case bare == t.Word:
		return Same
	case t.HasStem(bare):
		return SameStem
	case t.Word <= term && term < t.Before:
		return Longer
	}
	return Unrelated
}

// Whole looks up a folded word that stands alone.
func Whole(word string) Lookup {
	term := cut(word)
	lookup := Lookup{Terms: Terms{Word: term, Before: term + "\x00"}, Exact: len(word) < maxTermBytes}
	if len(word) >= minHashBytes {
		lookup.Or = hashTerm(word)
	}
	return lookup
}

// Flag looks up a folded word that is written as an option.
func Flag(word string) Lookup { return Whole("-" + word) }

// Part looks up a folded word that stands alone or is a part of a name.
func Part(word string) Lookup {
	if utf8.RuneCountInString(word) < MinPrefix {
		return Lookup{Terms: Terms{Word: word, Before: word + partMark + "\x00"}, Exact: true}
	}
	lookup := Prefix(word)
	lookup.Exact = false
	return lookup
}

// Prefix looks up the words and parts that start with a folded word.
func Prefix(word string) Lookup {
	term := cut(word)
	return Lookup{Terms: Terms{Word: term, Before: term + "\xff"}, Exact: len(word) <= maxTermBytes, Or: hashTerm(word)}
}

// Unspaced looks up a stretch of a script without spaces. A text that holds it
// answers to all of the lookups.
func Unspaced(run string) []Lookup {
	characters := []rune(run)
	if len(characters) == 1 {
		return []Lookup{Prefix(run)}
	}
	var lookups []Lookup
	for i := range characters[1:] {
		lookups = append(lookups, Whole(string(characters[i:i+2])))
	}
	return lookups
}

func cut(word string) string { return word[:min(len(word), maxTermBytes)] }
