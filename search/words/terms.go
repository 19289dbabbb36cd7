package words

import (
	"bytes"
	"unicode/utf8"
)

// The index holds five kinds of term:
//
//   - each word but a hash;
//   - the start of each hash, followed by hashMark: logs hold more hashes than
//     words, and the few turns that share a start are quickly read;
//   - for a name with parts, the rest of it from each part on, and each part too
//     short to be found as a prefix, all followed by partMark: getIdFrom gives
//     "idfrom", "from" and "id";
//   - each option of a command, with its dash;
//   - for a script without spaces, each character with the one after it.
const (
	// MinPrefix is how many characters a word needs to match as a prefix too.
	MinPrefix = 3

	maxTermBytes = 20
	partMark     = "\x01"

	minHashBytes, hashStartBytes = 10, MinPrefix
	hashMark                     = "\x02"
)

// Terms calls emit for each of the text's index terms, repeats included. The
// bytes are valid during the call only.
func (t *Text) Terms(emit func(term []byte)) {
	var scratch [maxTermBytes + len(partMark)]byte
	emitPart := func(start, end int) {
		emit(append(append(scratch[:0], t.Folded[start:min(end, start+maxTermBytes)]...), partMark...))
	}
	for run := range t.Runs {
		if run.Unspaced {
			for at := run.Start; at < run.End; at = t.next(at) {
				emit(t.Folded[at:min(t.next(t.next(at)), run.End)])
			}
			continue
		}
		if word := t.Folded[run.Start:run.End]; len(word) >= minHashBytes && isHex(word) {
			emit(append(append(scratch[:0], word[:hashStartBytes]...), hashMark...))
		} else {
			emit(word[:min(len(word), maxTermBytes)])
		}
		if t.Flag(run.Start) {
			emit(t.Folded[run.Start-1 : min(run.End, run.Start-1+maxTermBytes)])
		}
		if bytes.Equal(t.Folded[run.Start+1:run.End], t.cased[run.Start+1:run.End]) {
			continue // no capital, so no parts
		}
		for at := run.Start; at < run.End; at = t.next(at) {
			if at > run.Start {
				if !t.hump(at) {
					continue
				}
				emitPart(at, run.End)
			}
			for end, length := t.next(at), 1; length < MinPrefix && end < run.End; end, length = t.next(end), length+1 {
				if t.hump(end) {
					emitPart(at, end)
				}
			}
		}
	}
}

func isHex[T string | []byte](word T) bool {
	for i := range len(word) {
		if c := word[i]; (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}

// hashTerm returns the term of the hashes that a word may be the start of, if
// its own range does not cover that.
func hashTerm(word string) string {
	if len(word) <= hashStartBytes || !isHex(word) {
		return ""
	}
	return word[:hashStartBytes] + hashMark
}

func (t *Text) next(position int) int {
	_, size := utf8.DecodeRune(t.Folded[position:])
	return position + size
}

// Lookup is a range of index terms. Every text that holds the word it was made
// for has a term in that range, or else the term Or.
type Lookup struct {
	From, Before string
	// Exact says that every text with a term in the range holds the word.
	Exact bool
	Or    string // or empty
}

// Whole looks up a folded word that stands alone.
func Whole(word string) Lookup {
	term := cut(word)
	lookup := Lookup{From: term, Before: term + "\x00", Exact: len(word) < maxTermBytes}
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
		return Lookup{From: word, Before: word + partMark + "\x00", Exact: true}
	}
	lookup := Prefix(word)
	lookup.Exact = false
	return lookup
}

// Prefix looks up the words and parts that start with a folded word.
func Prefix(word string) Lookup {
	term := cut(word)
	return Lookup{From: term, Before: term + "\xff", Exact: len(word) <= maxTermBytes, Or: hashTerm(word)}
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
