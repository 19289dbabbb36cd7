package query

import (
	"context"
	"slices"
	"time"

	"turnlog/parse"
)

// MaxMarks bounds the matches of one term that are marked in one text.
const MaxMarks = 1000

// Marker finds what to mark in the texts of one item.
type Marker struct {
	Pasted bool // it marks a line
	terms  []Term
	// otherwise is marked in a text without any of those. Optional.
	otherwise Term
}

// Marker marks only the pasted line in an item that holds it, and otherwise the
// words. It marks nothing in an item that is not searched.
func (q *Query) Marker(ctx context.Context, item *parse.Item) (m Marker) {
	var p Passage
	for i, line := range q.Lines {
		if i == 0 {
			p.Set(item)
		}
		if line.Scopes.Has(item) && len(p.Find(ctx, line.Term, 1)) > 0 {
			if m.Pasted, m.terms = true, []Term{line.Term}; (Messages | InThought).Has(item) {
				m.otherwise = line.Term.(*phrase).withoutPunctuation() // Markdown's is not drawn
			}
			return m
		}
	}
	if q.Scopes.Has(item) {
		m.terms = q.Marked()
	}
	return m
}

// Marks are the matches in one text.
type Marks struct {
	Ranges [][2]int // of bytes, in order and apart
	// Best is the one of those from which a line or two show the most Terms.
	Best, Terms int
}

// Find returns the marks of a text.
func (m Marker) Find(text string) Marks {
	// Marks only adorn a page, so a slow expression must not hold it up.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	return m.FindIn(ctx, &Passage{Text: text})
}

// FindIn is Find for a passage.
func (m Marker) FindIn(ctx context.Context, p *Passage) Marks {
	var byTerm [][][2]int
	for _, term := range m.terms {
		byTerm = append(byTerm, p.Find(ctx, term, MaxMarks))
	}
	if m.otherwise != nil && len(byTerm[0]) == 0 {
		byTerm[0] = p.Find(ctx, m.otherwise, MaxMarks)
	}
	return MarksOf(byTerm)
}

// MarksOf merges the matches of each term.
func MarksOf(byTerm [][][2]int) Marks {
	const lineBytes = 140
	start, terms := BestWindow(byTerm, slices.Repeat([]float32{1}, len(byTerm)), lineBytes)
	ranges := mergeRanges(slices.Concat(byTerm...))
	return Marks{ranges, max(0, slices.IndexFunc(ranges, func(r [2]int) bool { return r[1] > start })), int(terms)}
}

// mergeRanges sorts ranges, joins those that overlap and drops empty ones.
func mergeRanges(ranges [][2]int) [][2]int {
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	merged := ranges[:0]
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], r[1])
		} else if r[0] < r[1] {
			merged = append(merged, r)
		}
	}
	return merged
}

// BestWindow returns where the first window of a text starts in which the terms weigh
// the most, given the matches of each. Each term counts once.
func BestWindow(byTerm [][][2]int, weights []float32, bytes int) (start int, most float32) {
	var matches [][2]int // start and term
	for term, ranges := range byTerm {
		for _, r := range ranges {
			matches = append(matches, [2]int{r[0], term})
		}
	}
	slices.SortFunc(matches, func(a, b [2]int) int { return a[0] - b[0] })
	inside, end := make([]int, len(byTerm)), 0
	for _, first := range matches {
		for ; end < len(matches) && matches[end][0] < first[0]+bytes; end++ {
			inside[matches[end][1]]++
		}
		var weight float32
		for term, count := range inside {
			weight += float32(min(count, 1)) * weights[term]
		}
		if inside[first[1]]--; weight > most {
			start, most = first[0], weight
		}
	}
	return start, most
}
