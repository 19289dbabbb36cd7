package query

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/git"
)

// shortHash is the fewest digits by which a commit is asked for.
const shortHash = 7

// addOutcomeFacts gives the facts for commit:, pr: and a test run's part in is:error.
func addOutcomeFacts(item *parse.Item, add func(name, value string)) {
	if item.Tests.HasFailed() {
		add("is", "error")
	}
	if item.Copied {
		return
	}
	for _, commit := range item.Commits {
		add("commit", commit.Hash)
	}
	for _, pull := range item.PullRequests {
		if url, number := git.PullAddress(pull.URL); number > 0 {
			add("pr", strconv.Itoa(number))
			add("pr", url)
		}
	}
}

// readHash takes a hash also from the address of a commit's page.
func readHash(value string) (string, error) {
	if _, rest, found := strings.Cut(strings.Replace(value, "/commits/", "/commit/", 1), "/commit/"); found {
		value = rest[:strings.IndexAny(rest+"/", "/?#.")]
	}
	if !git.IsHash(value) {
		return "", errors.New("it takes at least seven digits of a hash")
	}
	return value, nil
}

// readPull takes a number, as GitHub or GitLab write it, or an address.
func readPull(value string) (string, error) {
	if url, number := git.PullAddress(value); number > 0 {
		return url, nil
	}
	number, err := strconv.ParseUint(strings.TrimLeft(value, "#!"), 10, 32)
	if err != nil {
		return "", errors.New("it takes the number or the address of a pull request")
	}
	return strconv.FormatUint(number, 10), nil
}

// FactRange returns bounds for the facts for which the filter can hold.
func (f *Filter) FactRange() (from, before string) {
	switch from = f.Name + ":"; f.Name {
	case "commit":
		from += f.value[:shortHash]
	case "pr":
		from += f.value
	}
	return from, from + "\xff"
}

// maxReferences bounds the look-ups for a long paste.
const maxReferences = 8

// findReferences sets References. A strict query has one only if that is all its text, since it needs every word.
func (p *parser) findReferences(tokens []token) {
	first, last := bodyOf(tokens)
	if p.NeedsAll() && last-first != 1 || !p.Scopes.Has(&parse.Item{Type: parse.ToolCall}) {
		return
	}
	for _, t := range tokens[first:last] {
		if t.key != "" || t.negated || t.quoted || len(p.References) == maxReferences {
			continue
		}
		word := strings.ToLower(strings.Trim(t.value, "`'()[]<>.,:;?"))
		if hash, err := readHash(word); err == nil {
			p.References = append(p.References, &Filter{Name: "commit", value: hash})
		} else if url, number := git.PullAddress(word); number > 0 {
			p.References = append(p.References, &Filter{Name: "pr", value: url})
		}
	}
}

// Made reports whether an item made one of the commits or pull requests among the References.
func (q *Query) Made(item *parse.Item) bool {
	return len(item.Commits)+len(item.PullRequests) > 0 &&
		slices.ContainsFunc(q.References, func(f *Filter) bool { return slices.ContainsFunc(FactsOf(item), f.HoldsForFact) })
}

// IsReference reports whether a word is one of the References, or a piece of one.
func (q *Query) IsReference(w Word) bool {
	text := strings.ToLower(w.Text)
	return slices.ContainsFunc(q.References, func(f *Filter) bool { return strings.Contains(text, f.value) || strings.Contains(f.value, text) })
}
