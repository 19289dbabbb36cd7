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

// forms is a word that also matches the others with its stem.
type forms struct {
	*phrase
	terms  words.Terms
	shared int // bytes at the start of all of them
}

// withForms stems only what is written like an English word: not a name such as
// getUsers, nor a word with an accent or a digit.
func withForms(text string) Term {
	word := newWord(text, false)
	if rest := text[1:]; rest == strings.ToLower(rest) || text == strings.ToUpper(text) {
		if terms := words.Forms(strings.ToLower(text)); terms.Stem != "" {
			return forms{word, terms, terms.SharedBytes()}
		}
	}
	return word
}

func (f forms) Find(_ context.Context, p *Passage, limit int) (found [][2]int) {
	text, word := p.Words(), f.parts[0].text
	for at := 0; len(found) < limit; at++ {
		next := bytes.Index(text.Folded[at:], word[:f.shared])
		if next < 0 {
			break
		}
		if at += next; !text.PartEdge(at) {
			continue
		}
		end := text.WordEnd(at)
		if whole := text.Folded[at:end]; !bytes.Equal(whole, word) && !f.terms.HasStem(string(whole)) {
			if end = at + len(word); !bytes.HasPrefix(whole, word) {
				continue
			}
		}
		found, at = append(found, p.source(at, end)), end-1
	}
	return found
}

func (f forms) Lookups() ([]words.Lookup, bool) {
	lookups, exact := f.phrase.Lookups()
	lookups[0].Terms = f.terms
	return lookups, exact
}

func (f forms) Implies(other Term) bool {
	same, ok := other.(forms)
	return ok && bytes.Equal(f.parts[0].text, same.parts[0].text)
}

// AsTyped returns a term without its other forms, and whether it had any.
func AsTyped(term Term) (typed Term, hadForms bool) {
	if stemmed, ok := term.(forms); ok {
		return stemmed.phrase, true
	}
	return term, false
}

// Synonyms returns the terms of the words that people say in place of this one.
func (w Word) Synonyms() []words.Terms {
	if stemmed, ok := w.Term.(forms); ok && w.Role == Optional {
		return words.Synonyms(stemmed.terms.Stem)
	}
	return nil
}

// minCorrected is how many letters a word needs for one wrong letter to leave it recognisable.
const minCorrected = 4

// Correctable returns the word folded, if it could be a misspelling, and otherwise "".
func (w Word) Correctable() string {
	typed, _ := AsTyped(w.Term)
	term, _ := typed.(*phrase)
	if w.Role != Optional || w.Correction != "" || len(term.parts) > 1 || term.parts[0].unspaced ||
		utf8.RuneCount(term.parts[0].text) < minCorrected || bytes.ContainsFunc(term.parts[0].text, unicode.IsDigit) {
		return ""
	}
	return string(term.parts[0].text)
}

// Corrected returns the query with another word in place of Words[i].
func (q *Query) Corrected(i int, correction string) *Query {
	corrected := *q
	corrected.Words = slices.Clone(q.Words)
	w := &corrected.Words[i]
	w.Correction, w.Term = correction, withForms(correction)
	return &corrected
}
