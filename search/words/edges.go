package words

import (
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	separator class = iota
	letter          // or digit: runs of them are words
	unspaced        // a character of a script without spaces, each a word of its own
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

var asciiClass = func() (classes [256]class) {
	for c := range rune(utf8.RuneSelf) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			classes[c] = letter
		}
	}
	return classes
}()

func classOf(r rune) class {
	const longVowel = 'ー' // belongs to no one script
	switch {
	case r < utf8.RuneSelf:
		return asciiClass[r]
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
		return separator
	case r >= 0xe00 && (r == longVowel || unicode.In(r, unspacedScripts...)):
		return unspaced
	}
	return letter
}

// classAt returns the class and size of the character at a position.
func (t *Text) classAt(position int) (class, int) {
	if c := t.Folded[position]; c < utf8.RuneSelf {
		return asciiClass[c], 1
	}
	r, size := utf8.DecodeRune(t.Folded[position:])
	return classOf(r), size
}

// skip returns the end of the run of one class that starts at a position.
func (t *Text) skip(position int, run class) int {
	text := t.Folded
	for position < len(text) {
		if c := text[position]; c < utf8.RuneSelf {
			if asciiClass[c] != run {
				break
			}
			position++
			continue
		}
		class, size := t.classAt(position)
		if class != run {
			break
		}
		position += size
	}
	return position
}

// GapEnd returns the end of the spaces and punctuation that start at a position.
func (t *Text) GapEnd(position int) int { return t.skip(position, separator) }

// WordEnd returns the end of the word that goes on at a position.
func (t *Text) WordEnd(position int) int { return t.skip(position, letter) }

// GapStart returns the start of the spaces and punctuation that end at a position.
func (t *Text) GapStart(position int) int {
	for position > 0 {
		r, size := utf8.DecodeLastRune(t.Folded[:position])
		if classOf(r) != separator {
			break
		}
		position -= size
	}
	return position
}

// WordEdge reports whether a position is not inside a word.
func (t *Text) WordEdge(position int) bool {
	if position == 0 || position == len(t.Folded) {
		return true
	}
	before, _ := utf8.DecodeLastRune(t.Folded[:position])
	after, _ := t.classAt(position)
	return after != letter || classOf(before) != letter
}

// PartEdge is WordEdge, but also holds between the parts of a name:
// get|User|Name, HTTP|Server.
func (t *Text) PartEdge(position int) bool { return t.WordEdge(position) || t.hump(position) }

// hump reports whether a new part starts at a position inside a word.
func (t *Text) hump(position int) bool {
	r, size := utf8.DecodeRune(t.cased[position:])
	if !unicode.IsUpper(r) {
		return false
	}
	before, _ := utf8.DecodeLastRune(t.cased[:position])
	after, _ := utf8.DecodeRune(t.cased[position+size:])
	return !unicode.IsUpper(before) || unicode.IsLower(after)
}

// Flag reports whether the word at a position follows a dash that joins it to
// no other word, as in a command's option.
func (t *Text) Flag(position int) bool {
	return position > 1 && t.Folded[position-1] == '-' && t.Folded[position-2] <= ' '
}

// Run is a word, or a stretch of a script without spaces.
type Run struct {
	Start, End int
	Unspaced   bool
}

// Runs yields the text's words in order.
func (t *Text) Runs(yield func(Run) bool) {
	text := t.Folded
	for start, end := 0, 0; ; start = end {
		// ASCII is passed over here, since calls would take longer than the words do.
		for start < len(text) && text[start] < utf8.RuneSelf && asciiClass[text[start]] == separator {
			start++
		}
		for end = start; end < len(text) && asciiClass[text[end]] == letter; {
			end++
		}
		class := letter
		if end < len(text) && text[end] >= utf8.RuneSelf {
			class, _ = t.classAt(start)
			end = t.skip(end, class)
		}
		if start == len(text) || class != separator && !yield(Run{start, end, class == unspaced}) {
			return
		}
	}
}
