package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/search/words"
)

// Word is something that raises a turn's rank: a word, a phrase or an expression.
type Word struct {
	Text string // as typed
	Term Term
	Role Role
	// Correction is searched for in place of Text, which the index lacks.
	Correction string
}

// Role says what a Word does besides ranking.
type Role uint8

const (
	// Required words are in the Clauses too.
	Required Role = iota
	// A turn needs one Optional word or Piece, unless something is Required.
	// A hit says which Optional words it lacks.
	Optional
	// Piece is two characters of a long run in a script without spaces, which may be a whole sentence.
	Piece
	// Part is one part of a path, a name or another compound. It only ranks.
	Part
	// Filler is a stop word, or one that has only been begun. It only ranks.
	Filler
)

// IsMarked reports whether the word's matches are shown.
func (w Word) IsMarked() bool { return w.Role <= Piece }

// MaxWords is how many Words a query has at most.
const MaxWords = 48

// chooseWords fills in Words, and takes those that are optional out of the Clauses.
func (p *parser) chooseWords() {
	var plain []Condition
	var kept []Clause
	for _, clause := range p.Clauses {
		if c := clause[0]; len(clause) == 1 && c.plain && !c.Negated && !p.NeedsAll() {
			plain = append(plain, c)
			continue
		}
		kept = append(kept, clause)
		for _, c := range clause {
			if c.Term != nil && !c.Negated {
				p.addWord(c.text, c.Term, Required)
			}
		}
		// In a command that is only half remembered, an option is no exclusion either.
		if c := clause[0]; len(clause) == 1 && c.Negated && c.plain && len(plain) > 0 {
			kept[len(kept)-1] = append(clause, Condition{Term: newPhrase(plain[len(plain)-1].text+" -"+c.text, false)})
		}
	}
	p.Clauses = kept

	isFiller := func(c Condition) bool { return words.IsStopWord(words.Fold(trimPunctuation(c.text))) || p.isBegun(c) }
	onlyFillers := len(p.Words) == 0 && !slices.ContainsFunc(plain, func(c Condition) bool { return !isFiller(c) })
	var hints []Word
	for i, c := range plain {
		text := trimPunctuation(c.text)
		if isFiller(c) && (!onlyFillers || i > 0 && p.isBegun(c)) {
			hints = append(hints, Word{Text: text, Term: newWord(text, true), Role: Filler})
			continue
		}
		p.addWord(text, withForms(text), Optional)
		hints = append(hints, partsOf(text)...)
	}
	if len(p.Words) > MaxWords && len(plain) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Only the first %d words are searched for one by one.", MaxWords))
	}
	for _, hint := range hints {
		p.addWord(hint.Text, hint.Term, hint.Role)
	}
	p.Words = p.Words[:min(len(p.Words), MaxWords)]
}

func (p *parser) addWord(text string, term Term, role Role) {
	if len(p.Words) <= MaxWords && !slices.ContainsFunc(p.Words, func(w Word) bool { return strings.EqualFold(w.Text, text) }) {
		p.Words = append(p.Words, Word{Text: text, Term: term, Role: role})
	}
}

// isBegun reports whether a word is being typed, and is still too short to match as a start.
func (p *parser) isBegun(c Condition) bool {
	term := c.Term.(*phrase)
	return p.Typing && c.last && len(term.parts) == 1 && term.parts[0].short() && !term.parts[0].unspaced && term.after == ""
}

// trimPunctuation leaves a word of a sentence bare, but keeps c++ and c#.
func trimPunctuation(text string) string {
	isMark := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }
	text = strings.TrimRightFunc(strings.TrimLeftFunc(text, isMark), func(r rune) bool { return isMark(r) && r != '+' && r != '#' })
	for _, possessive := range []string{"'s", "’s"} {
		if owner, found := strings.CutSuffix(text, possessive); found && !words.IsStopWord(words.Fold(text)) {
			return owner
		}
	}
	return text
}

// partsOf splits a compound, so that one which is not quite remembered still counts.
func partsOf(text string) (parts []Word) {
	var t words.Text
	t.Set(text)
	for run := range t.Runs {
		if characters := []rune(string(t.Folded[run.Start:run.End])); run.Unspaced {
			for i := 0; len(characters) > 3 && i+2 <= len(characters); i++ {
				piece := string(characters[i : i+2])
				parts = append(parts, Word{Text: piece, Term: newWord(piece, false), Role: Piece})
			}
			continue
		}
		start := run.Start
		for end := start + 1; end <= run.End; end++ {
			if end < run.End && (!utf8.RuneStart(t.Folded[end]) || !t.PartEdge(end)) {
				continue
			}
			if part := string(t.Folded[start:end]); len(part) < len(t.Folded) && len(part) > 1 && !words.IsStopWord(part) {
				parts = append(parts, Word{Text: part, Term: withForms(part), Role: Part})
			}
			start = end
		}
	}
	return parts
}
