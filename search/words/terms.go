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
// bytes are valid during the call only. It adds the text's joins to a filter, unless that is nil.
func (t *Text) Terms(emit func(term []byte), joins JoinFilter) {
	var previous []byte
	var scratch [maxTermBytes + len(partMark)]byte
	emitPart := func(start, end int) {
		emit(append(append(scratch[:0], t.Folded[start:min(end, start+maxTermBytes)]...), partMark...))
	}
	for run := range t.Runs {
		word := t.Folded[run.Start:run.End]
		if joins != nil && previous != nil {
			joins.add(JoinOf(previous, word))
		}
		if previous = word; run.Unspaced {
			for at := run.Start; at < run.End; at = t.next(at) {
				emit(t.Folded[at:min(t.next(t.next(at)), run.End)])
			}
			continue
		}
		if len(word) >= minHashBytes && isHex(word) {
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
				if emitPart(at, run.End); joins != nil {
					joins.add(JoinOf(t.Folded[run.Start:at], t.Folded[at:run.End]))
				}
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
