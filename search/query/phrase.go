package query

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/search/words"
)

// phrase is one or more words that follow each other, with nothing but spaces
// and punctuation between them.
type phrase struct {
	parts []part
	after string // punctuation that must follow the last part
	// whole says that the parts are whole words, and not parts of a name.
	whole bool
	// prefix says that the last part may be the start of a longer one.
	prefix bool
}

type part struct {
	text     []byte // folded
	before   string // punctuation that must come before it
	unspaced bool
}

func (p part) short() bool { return utf8.RuneCount(p.text) < words.MinPrefix }

// flag reports whether the part is written as a command's option, like -race.
func (p part) flag() bool { return strings.HasSuffix(p.before, " -") && !p.unspaced }

// newWord reads unquoted text, such as retry or src/cart.js, whose punctuation
// does not matter. It returns nil if there is no word in it.
func newWord(text string, whole bool) *phrase {
	p := newPhrase(text, !whole)
	if p == nil {
		return nil
	}
	p.whole = whole
	return p.withoutPunctuation()
}

func (p phrase) withoutPunctuation() *phrase {
	p.parts = slices.Clone(p.parts)
	for i := range p.parts {
		p.parts[i].before = ""
	}
	// The exception: c++ and c# are not c.
	if p.after = p.after[:len(p.after)-len(strings.TrimLeft(p.after, "+#"))]; p.after != "" {
		p.prefix = false
	}
	return &p
}

// newPhrase reads quoted text. It returns nil if there is no word in it.
func newPhrase(text string, unfinished bool) *phrase {
	var t words.Text
	t.Set(strings.TrimSpace(text))
	p, end := &phrase{whole: true}, 0
	for run := range t.Runs {
		p.parts = append(p.parts, part{t.Folded[run.Start:run.End], punctuation(t.Folded[end:run.Start]), run.Unspaced})
		end = run.End
	}
	if len(p.parts) == 0 {
		return nil
	}
	p.after = punctuation(t.Folded[end:])
	last := p.parts[len(p.parts)-1]
	// Results should not vanish at src/c on the way to src/cart, but 1.2 is not 1.25.
	p.prefix = unfinished && !last.unspaced && (!last.short() || len(p.parts) > 1 && !unicode.IsDigit(rune(last.text[0])))
	return p
}

// punctuation returns what a gap in the query demands of the gap in a text.
// Spaces alone demand nothing, so that "exit code 2" finds `exit code: 2`.
func punctuation(gap []byte) string {
	if len(bytes.TrimSpace(gap)) == 0 {
		return ""
	}
	return string(slices.CompactFunc([]rune(strings.Map(plainGap, string(gap))), func(a, b rune) bool { return a == ' ' && b == ' ' }))
}

func plainGap(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '‘' || r == '’':
		return '\''
	case isQuote(r):
		return '"'
	}
	return r
}

// gapHas reports whether the wanted characters are in gap, in order.
func gapHas(gap []byte, wanted string) bool {
	for _, r := range wanted {
		at := bytes.IndexFunc(gap, func(other rune) bool { return plainGap(other) == r })
		if at < 0 {
			return false
		}
		_, size := utf8.DecodeRune(gap[at:])
		gap = gap[at+size:]
	}
	return true
}

func (p *phrase) Find(ctx context.Context, passage *Passage, limit int) [][2]int {
	text := passage.Words()
	var found [][2]int
	for from, tries := 0, 1; len(found) < limit; tries++ {
		start := bytes.Index(text.Folded[from:], p.parts[0].text)
		if start < 0 || tries%4096 == 0 && ctx.Err() != nil {
			break
		}
		start += from
		from = start + 1
		if end, ok := p.matchAt(text, start); ok {
			found = append(found, passage.source(start, end))
			from = end
		}
	}
	return found
}

func (p *phrase) matchAt(text *words.Text, start int) (end int, ok bool) {
	edge := text.PartEdge
	if p.whole {
		edge = text.WordEdge
	}
	if !edge(start) {
		return 0, false
	}
	if wanted := p.parts[0].before; wanted != "" && !gapHas(text.Folded[text.GapStart(start):start], wanted) {
		return 0, false
	}
	end = start + len(p.parts[0].text)
	for _, part := range p.parts[1:] {
		next := text.GapEnd(end)
		if !bytes.HasPrefix(text.Folded[next:], part.text) || !edge(end) || !gapHas(text.Folded[end:next], part.before) ||
			part.flag() && !text.Flag(next) {
			return 0, false
		}
		end = next + len(part.text)
	}
	if p.after != "" {
		return end, gapHas(text.Folded[end:text.GapEnd(end)], p.after)
	}
	return end, p.prefix || edge(end)
}

// source turns a range of the folded text into whole characters of p.Text.
func (p *Passage) source(start, end int) [2]int {
	start, end = p.words.Source(start), p.words.Source(end)
	for start > 0 && start < len(p.Text) && !utf8.RuneStart(p.Text[start]) {
		start--
	}
	for end < len(p.Text) && !utf8.RuneStart(p.Text[end]) {
		end++
	}
	return [2]int{start, end}
}

// maxLookups is enough to make the candidates for a long paste few.
const maxLookups = 12

func (p *phrase) Lookups() ([]words.Lookup, bool) {
	var lookups []words.Lookup
	for i, part := range p.parts {
		switch word := string(part.text); {
		case part.unspaced:
			lookups = append(lookups, words.Unspaced(word)...)
		case p.prefix && i == len(p.parts)-1 && part.short(): // too many words start so
		case p.prefix && i == len(p.parts)-1:
			lookups = append(lookups, words.Prefix(word))
		case part.flag() && i > 0:
			lookups = append(lookups, words.Flag(word))
		case p.whole:
			lookups = append(lookups, words.Whole(word))
		default:
			lookups = append(lookups, words.Part(word))
		}
	}
	exact := len(p.parts) == 1 && len(lookups) == 1 && lookups[0].Exact && p.parts[0].before == "" && p.after == "" && !(p.whole && p.prefix)
	// The longest words are the likeliest to be rare.
	slices.SortStableFunc(lookups, func(a, b words.Lookup) int { return len(b.Word) - len(a.Word) })
	return lookups[:min(len(lookups), maxLookups)], exact
}

// JoinsOf lists joins that every text which matches a term has.
func JoinsOf(term Term) (joins []words.Join) {
	p, ok := term.(*phrase)
	if !ok {
		return nil
	}
	// A short part may be only a piece of the text's word, of which a join takes in more.
	known := func(i int) bool {
		return !p.parts[i].unspaced && (len(p.parts[i].text) >= words.JoinBytes || p.whole && !(p.prefix && i == len(p.parts)-1))
	}
	for i := 1; i < len(p.parts); i++ {
		if known(i-1) && known(i) {
			joins = append(joins, words.JoinOf(p.parts[i-1].text, p.parts[i].text))
		}
	}
	return joins
}

// Implies holds for the phrases that one passes through in typing this one.
func (p *phrase) Implies(other Term) bool {
	o, ok := other.(*phrase)
	if !ok || o.whole != p.whole || o.after != "" || len(o.parts) > len(p.parts) {
		return false
	}
	for i, theirs := range o.parts {
		ours := p.parts[i]
		switch {
		case ours.before != theirs.before || !bytes.HasPrefix(ours.text, theirs.text):
			return false
		case i == len(o.parts)-1 && (o.prefix || theirs.unspaced):
		case len(ours.text) > len(theirs.text), i == len(p.parts)-1 && (p.prefix || p.after != ""):
			return false
		}
	}
	return true
}

// symbols is text with no word in it, such as => or an emoji.
type symbols string

func newSymbols(text string) Term { return symbols(words.Fold(text)) }

func (s symbols) Find(_ context.Context, passage *Passage, limit int) [][2]int {
	text := passage.Words().Folded
	var found [][2]int
	for from := 0; len(found) < limit && len(s) > 0; {
		start := bytes.Index(text[from:], []byte(s))
		if start < 0 {
			break
		}
		from += start + len(s)
		found = append(found, passage.source(from-len(s), from))
	}
	return found
}

func (s symbols) Implies(other Term) bool {
	shorter, ok := other.(symbols)
	return ok && strings.Contains(string(s), string(shorter))
}

func (symbols) Lookups() ([]words.Lookup, bool) { return nil, false }
