package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/index"
	"turnlog/search/query"
	"turnlog/search/results"
)

// snippetTime is granted for showing the hits of a search whose time has run out.
const snippetTime = time.Second

func (x *executor) hits(matches []candidate) []results.Hit {
	if deadline, _ := x.ctx.Deadline(); time.Until(deadline) < snippetTime && !errors.Is(x.ctx.Err(), context.Canceled) {
		defer func(searching context.Context) { x.ctx = searching }(x.ctx)
		var cancel context.CancelFunc
		x.ctx, cancel = context.WithTimeout(x.closing, snippetTime)
		defer cancel()
	}
	slots, hits := make([]uint, len(matches)), make([]results.Hit, len(matches))
	for i, m := range matches {
		slots[i] = uint(m.slot)
	}
	for i, found := range x.locateAll(slots) {
		s, turn := x.slots.Turn(slots[i])
		hits[i] = results.Hit{
			Session: s, Turn: s.Outline[turn].ID, Seq: found.seq, Role: found.role, Time: found.time, Snippet: found.snippet,
			Score: float64(matches[i].score), Weak: x.isWeak(matches[i]), Missing: x.missing(slots[i]),
		}
		if found.time.IsZero() {
			hits[i].Time = time.Unix(s.Outline[turn].Unix, 0).UTC()
		}
	}
	return hits
}

// location is where in a turn a hit is.
type location struct {
	seq     int
	role    parse.Type
	time    time.Time
	snippet results.Snippet
	weight  float32 // of the words in the turn's best passage
}

// locateAll reads each turn only once in a search.
func (x *executor) locateAll(slots []uint) []location {
	found := make([]location, len(slots))
	x.inParallel(len(slots), func(v *verifier, i int) {
		var known bool
		if found[i], known = x.located[slots[i]]; !known {
			found[i] = v.locate(slots[i])
		}
	})
	for i := 0; i < len(slots) && !x.stopped(); i++ {
		x.located[slots[i]] = found[i]
	}
	return found
}

// detailsHandicap is how much better a passage of the details must be to be shown, since messages are easier to read.
const detailsHandicap = 1.4

// locate finds the turn's best item: that with the pasted line or with the best
// passage, or else one that a filter asks for, or else its first.
func (v *verifier) locate(slot uint) (found location) {
	terms, pasted := v.marked, v.pastedIn(slot)
	if pasted != nil {
		terms = []weighted{{pasted, 1}}
	}
	shown := v.bestPassage(slot, index.Messages, terms, 0)
	inDetails := v.bestPassage(slot, index.Details, terms, shown.weight)
	if found.weight = max(shown.weight, inDetails.weight); inDetails.weight > detailsHandicap*shown.weight {
		shown = inDetails
	}
	if item := v.maker(slot); item != nil {
		shown = passage{item: item}
	} else if shown.item == nil {
		shown.item = v.selected(slot)
	}
	if item := shown.item; item != nil {
		found.seq, found.role, found.time = item.Seq, parse.Type([]byte(item.Type)), item.Timestamp // out of the buffer
		v.passage.Set(item)
		found.snippet = snippetOf(v.passage.Text, shown.matches, pasted != nil, query.ScopeOf(item)&(query.InAssistant|query.InThought) != 0)
	}
	return found
}

type weighted struct {
	*evidence
	weight float32
}

type passage struct {
	item    *parse.Item
	matches [][][2]int // in the whole item, by term
	weight  float32
}

// bestPassage returns the first item whose terms within passageBytes weigh the most,
// if that is more than toBeat. The terms come heaviest first, so that most items
// are given up after a term or two.
func (v *verifier) bestPassage(slot uint, part index.Part, terms []weighted, toBeat float32) (best passage) {
	const rounding = 1e-5
	terms = slices.DeleteFunc(slices.Clone(terms), func(t weighted) bool { return !t.parts[part].may.Test(slot) })
	weights, most := make([]float32, len(terms)), float32(0)
	for _, t := range terms {
		most += t.weight
	}
	if toBeat += rounding; most <= toBeat {
		return best
	}
	items := v.items(slot, part)
	for i := 0; i < len(items) && most > toBeat; i++ {
		if !terms[0].scopes.Has(&items[i]) { // they all have the same
			continue
		}
		v.passage.Set(&items[i])
		matches, possible := make([][][2]int, len(terms)), most
		for j := 0; j < len(terms) && possible > toBeat; j++ {
			matches[j], weights[j] = v.passage.Find(v.ctx, terms[j].term, query.MaxMarks), terms[j].weight
			if len(matches[j]) == 0 {
				weights[j] = 0
			} else if typed, hasForms := query.AsTyped(terms[j].term); hasForms && len(v.passage.Find(v.ctx, typed, 1)) == 0 {
				weights[j] *= passageFormWeight
			}
			possible -= terms[j].weight - weights[j]
		}
		if possible <= toBeat {
			continue
		}
		if _, weight := query.BestWindow(matches, weights, passageBytes); weight > toBeat {
			best, toBeat = passage{&items[i], matches, weight}, weight+rounding
		}
	}
	return best
}

func (v *verifier) selected(slot uint) (first *parse.Item) {
	filtered := v.query.SelectsItems()
	for _, part := range index.Parts {
		items := v.items(slot, part)
		for i := range items {
			if filtered && v.query.Selects(&items[i]) {
				return &items[i]
			}
			if first == nil && items[i].Type != query.Title {
				first = &items[i]
			}
		}
		if first != nil && !filtered {
			break
		}
	}
	return first
}
