// Package words decides what a word is. The index and the matcher both see text
// through it, which is why they agree.
package words

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text is text prepared for matching. Its buffers are reused by each Set.
type Text struct {
	// Folded has neither case nor accents. All positions count in it.
	Folded []byte
	cased  []byte // the same with its capitals, which mark the parts of a name
	shifts []shift
}

// shift records that positions from folded on stand for those from source on.
type shift struct{ folded, source int32 }

// Fold returns s without case or accents.
func Fold(s string) string {
	var t Text
	t.Set(s)
	return string(t.Folded)
}

// Set prepares s.
func (t *Text) Set(s string) {
	// Growing bit by bit would take several times the memory of a huge text.
	t.cased, t.Folded, t.shifts = slices.Grow(t.cased[:0], len(s)), slices.Grow(t.Folded[:0], len(s)), t.shifts[:0]
	for at := 0; at < len(s); {
		plain := asciiPrefix(s[at:])
		start := len(t.Folded)
		t.cased = append(t.cased, s[at:at+plain]...)
		t.Folded = append(t.Folded, s[at:at+plain]...)
		lowerASCII(t.Folded[start:])
		at += plain

		for at < len(s) && s[at] >= utf8.RuneSelf {
			size, before := clusterSize(s[at:]), len(t.Folded)
			t.addCluster(s[at : at+size])
			at += size
			if len(t.Folded)-before != size {
				if len(t.shifts) == cap(t.shifts) {
					t.shifts = slices.Grow(t.shifts, min(3*len(t.shifts), (len(s)-at)/2))
				}
				t.shifts = append(t.shifts, shift{int32(len(t.Folded)), int32(at)})
			}
		}
	}
}

// Source returns the place in the original text that a position stands for.
// Inside a character that was folded to several, the answer is only close.
func (t *Text) Source(position int) int {
	next := sort.Search(len(t.shifts), func(i int) bool { return int(t.shifts[i].folded) > position })
	source := position
	if next > 0 {
		source += int(t.shifts[next-1].source - t.shifts[next-1].folded)
	}
	if next < len(t.shifts) {
		source = min(source, int(t.shifts[next].source))
	}
	return source
}

const highBits = 0x8080808080808080

func asciiPrefix(s string) int {
	i := 0
	for i+8 <= len(s) && binary.LittleEndian.Uint64([]byte(s[i:i+8]))&highBits == 0 {
		i += 8
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// lowerASCII works on eight bytes at a time, since every scan passes through it.
func lowerASCII(text []byte) {
	const eachByte = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		block := binary.LittleEndian.Uint64(text)
		fromA, pastZ := block+(0x80-'A')*eachByte, block+(0x7f-'Z')*eachByte
		binary.LittleEndian.PutUint64(text, block|(fromA&^pastZ&highBits)>>2)
	}
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c | 0x20
		}
	}
}

// clusterSize measures a character with the marks that combine with it. No kind
// of space takes any, since a query is cut at its spaces.
func clusterSize(s string) int {
	first, size := utf8.DecodeRuneInString(s)
	for size < len(s) && s[size] >= utf8.RuneSelf && size < norm.MaxSegmentSize {
		next := norm.NFKC.PropertiesString(s[size:])
		if next.BoundaryBefore() || next.Size() == 0 || unicode.IsSpace(first) {
			break
		}
		size += next.Size()
	}
	return size
}

func (t *Text) addCluster(cluster string) {
	first, size := utf8.DecodeRuneInString(cluster)
	switch {
	case classOf(first) == separator: // "™" must not become letters
		t.addRune(first)
	case size == len(cluster) && norm.NFKD.PropertiesString(cluster).Decomposition() == nil:
		t.addRune(first)
	default:
		bare := strings.Map(func(r rune) rune {
			if isAccent(r) {
				return -1
			}
			return r
		}, norm.NFKD.String(cluster))
		for _, r := range norm.NFC.String(bare) {
			t.addRune(r)
		}
	}
}

// isAccent leaves out the marks that make another letter, as in が or Indic vowels.
func isAccent(r rune) bool {
	return 0x300 <= r && r <= 0x36f || // Latin, Greek and Cyrillic
		0x5b0 <= r && r <= 0x5bd || 0x64b <= r && r <= 0x652 || // Hebrew and Arabic vowel points
		0xfe00 <= r && r <= 0xfe0f // variation selectors
}

// plainLetters are those that Unicode does not write as a letter and an accent.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ħ': "h", 'ı': "i", 'ς': "σ",
}

func (t *Text) addRune(r rune) {
	if isAccent(r) {
		return
	}
	lower, start := unicode.ToLower(r), len(t.Folded)
	if plain, ok := plainLetters[lower]; ok {
		t.Folded = append(t.Folded, plain...)
		if lower != r {
			plain = strings.ToUpper(plain)
		}
		t.cased = append(t.cased, plain...)
		return
	}
	t.Folded = utf8.AppendRune(t.Folded, lower)
	if utf8.RuneLen(r) != len(t.Folded)-start {
		r = lower // the two buffers must stay in step
	}
	t.cased = utf8.AppendRune(t.cased, r)
}
