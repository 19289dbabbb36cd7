package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/vellum/levenshtein"

	"turnlog/search/index"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/words"
)

// correctSpelling replaces each word that no searched turn has in any form.
func (p *planner) correctSpelling() error {
	if p.view.Partial {
		return nil // the word may be in the details that are yet to be indexed
	}
	for i, w := range p.query.Words {
		word := w.Correctable()
		if word == "" {
			continue
		}
		e := &evidence{term: w.Term, scopes: p.query.Scopes}
		if err := cmp.Or(p.lookUp(e, index.Messages), p.lookUp(e, index.Details)); err != nil {
			return err
		}
		if e.parts[index.Messages].may.Any() || e.parts[index.Details].may.Any() {
			continue
		}
		correction, err := p.commonestNear(word)
		if err != nil {
			return err
		}
		if correction != "" {
			p.query = p.query.Corrected(i, correction)
		}
	}
	return nil
}

var oneEdit = sync.OnceValues(func() (*levenshtein.LevenshteinAutomatonBuilder, error) {
	return levenshtein.NewLevenshteinAutomatonBuilder(1, true)
})

// commonestNear returns the word of the messages that is one edit or swap away and is
// in the most turns, or "". It keeps the first letter, which people seldom get wrong.
func (p *planner) commonestNear(word string) (string, error) {
	builder, err := oneEdit()
	if err != nil {
		return "", err
	}
	near, err := builder.BuildDfa(word, 1)
	if err != nil {
		return "", err
	}
	_, size := utf8.DecodeRuneInString(word)
	current, counts := "", map[string]int{}
	scan := postings.Scan{From: word[:size], Before: word[:size] + "\xff", Counted: true, Only: near, Form: func(term string) words.Form {
		if current = term; strings.ContainsFunc(term, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }) {
			return words.Unrelated
		}
		return words.Same
	}}
	for scope := range (p.query.Scopes & query.Messages).Each {
		scan.Field = scope.String()
		err := p.terms[index.Messages].Scan(p.ctx, scan, func(slot uint, _ postings.Posting) {
			if p.pool.Test(slot) {
				counts[current]++
			}
		})
		if err != nil {
			return "", err
		}
	}
	best := ""
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		if counts[term] > counts[best] {
			best = term
		}
	}
	return best, nil
}
