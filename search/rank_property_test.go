package search

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/search/query"
	"turnlog/search/results"
)

// The ranking of docs/search.md, worked out slowly and with no index, over a
// vocabulary whose stems and synonyms are written down here.

var (
	stems = map[string]string{
		"retry": "retry", "retries": "retry", "retrying": "retry", "cache": "cache", "cached": "cache", "caching": "cache", "cachet": "cachet",
		"socket": "socket", "sockets": "socket", "hook": "hook", "hookup": "hookup", "delete": "delete", "deleted": "delete",
		"remove": "remove", "removing": "remove", "parser": "parser", "zebra": "zebra", "id": "id", "the": "the", "of": "of",
	}
	synonymOf  = map[string]string{"delete": "remove", "remove": "delete"}
	vocabulary = slices.Sorted(maps.Keys(stems))
	wordIn     = regexp.MustCompile(`[a-z]+`)
)

func isStop(word string) bool { return word == "the" || word == "of" }

// form is what a word of a text counts for a word of a query.
type form func(word string) float64

func anyForm(sought string) form {
	return func(word string) float64 {
		if word != sought && stems[word] == stems[sought] {
			return 0.5
		}
		return orLonger(sought)(word)
	}
}

func orLonger(sought string) form {
	return func(word string) float64 {
		if word != sought && len(sought) >= 3 && strings.HasPrefix(word, sought) {
			return 0.3
		}
		return same(sought)(word)
	}
}

func same(sought string) form {
	return func(word string) float64 { return map[bool]float64{true: 1}[word == sought] }
}

type slowTurn struct {
	name, session string
	items         []parse.Item // with the title
	lengths       [3]float64   // of prompts, replies and the rest
}

const inMessages, inDetails = 0, 1

var itemWeights = map[parse.Type]struct {
	part, length int
	weight       float64
}{
	query.Title: {inMessages, -1, 2}, parse.User: {inMessages, 0, 2}, parse.Assistant: {inMessages, 1, 1},
	parse.Thought: {inDetails, 2, 1}, parse.ToolOutput: {inDetails, 2, 0.8}, parse.ToolCall: {inDetails, 2, 0},
}

type slowIndex struct {
	turns []slowTurn
	means [3]float64
}

func newSlowIndex(t *testing.T, l *Library) (x slowIndex) {
	for _, s := range l.Snapshot().All() {
		for _, info := range s.Outline {
			turn, err := l.Turn(s, info.ID)
			must(t, err)
			slow := slowTurn{name: fmt.Sprintf("%s/%d", s.Key, info.ID), session: s.Key, items: turn.Items}
			for _, item := range turn.Items {
				slow.lengths[itemWeights[item.Type].length] += float64(len(item.Content))
			}
			if slow.lengths[2] = math.Sqrt(slow.lengths[2]); info.ID == 1 && !s.Untitled {
				slow.items = append(slow.items, parse.Item{Type: query.Title, Content: s.Title})
			}
			x.turns = append(x.turns, slow)
		}
	}
	for _, turn := range x.turns {
		for i, length := range turn.lengths {
			x.means[i] += length / float64(len(x.turns))
		}
	}
	return x
}

// each calls visit for the items of one part, with their words and where those start.
func (t slowTurn) each(part int, visit func(item parse.Item, words []string, at [][]int)) {
	for _, item := range t.items {
		if kind := itemWeights[item.Type]; kind.part == part && kind.weight > 0 {
			visit(item, wordIn.FindAllString(item.Content, -1), wordIn.FindAllStringIndex(item.Content, -1))
		}
	}
}

func (x slowIndex) tf(turn slowTurn, part int, f form) (tf float64) {
	turn.each(part, func(item parse.Item, words []string, _ [][]int) {
		kind, b := itemWeights[item.Type], [...]float64{0.75, 0.3}[part]
		weight := kind.weight
		if kind.length >= 0 {
			weight /= 1 - b + b*turn.lengths[kind.length]/x.means[kind.length]
		}
		for _, word := range words {
			if part == inMessages {
				tf += weight * f(word)
			} else {
				tf = max(tf, weight*f(word))
			}
		}
	})
	return tf
}

func (x slowIndex) idf(part int, forms ...form) (most float64) {
	for _, f := range forms {
		all, with := float64(len(x.turns)), 0.0
		for _, turn := range x.turns {
			if x.tf(turn, part, func(word string) float64 { return math.Floor(2 * f(word)) }) > 0 { // longer words do not count
				with++
			}
		}
		most = max(most, math.Log(1+(all-with+0.5)/(with+0.5)))
	}
	return most
}

// slowWord is a word of a query: one form, or several in a row for a compound.
type slowWord struct {
	text                  string
	forms                 []form
	role                  query.Role
	weight, detailsWeight float64
	synonym               form
	synonymWeight         float64
}

func (x slowIndex) words(typed []string) (words []slowWord) {
	add := func(text string, role query.Role, forms ...form) {
		if !slices.ContainsFunc(words, func(w slowWord) bool { return w.text == text }) {
			words = append(words, slowWord{text: text, role: role, forms: forms})
		}
	}
	for _, text := range typed {
		if first, second, isCompound := strings.Cut(text, "-"); isCompound {
			add(text, query.Optional, orLonger(first), orLonger(second))
		} else if !isStop(text) {
			add(text, query.Optional, anyForm(text))
		}
	}
	for _, text := range typed {
		if first, second, isCompound := strings.Cut(text, "-"); isCompound {
			add(first, query.Part, anyForm(first))
			add(second, query.Part, anyForm(second))
		} else if isStop(text) {
			add(text, query.Filler, same(text))
		}
	}
	total := 0.0
	for i := range words {
		w := &words[i]
		rarity := math.Pow(x.idf(inMessages, w.forms...), 0.75)
		w.weight = rarity * map[query.Role]float64{query.Optional: 1, query.Part: 0.3, query.Filler: 0.5}[w.role]
		if w.role != query.Filler {
			w.detailsWeight = x.idf(inDetails, w.forms...) / math.Log(float64(2+2*len(x.turns)))
		}
		if w.role == query.Optional {
			total += w.weight
		}
		if other := synonymOf[stems[w.text]]; other != "" && w.role == query.Optional {
			w.synonym = anyForm(other)
			w.synonymWeight = 0.3 * min(1, math.Pow(x.idf(inMessages, w.synonym), 0.75)/rarity)
		}
	}
	for i := range words {
		words[i].weight /= total
	}
	return words
}

// starts lists where the forms stand in a row. Only the last may be a longer word.
func starts(forms []form, words []string, at [][]int) (found []int) {
	for i := 0; i+len(forms) <= len(words); i++ {
		holds := true
		for j, f := range forms {
			holds = holds && (f(words[i+j]) == 1 || j == len(forms)-1 && f(words[i+j]) > 0)
		}
		if holds {
			found, i = append(found, at[i][0]), i+len(forms)-1
		}
	}
	return found
}

func (t slowTurn) has(part int, forms []form) (found bool) {
	t.each(part, func(_ parse.Item, words []string, at [][]int) { found = found || len(starts(forms, words, at)) > 0 })
	return found
}

func (x slowIndex) wordTF(turn slowTurn, w slowWord) float64 {
	weights := [...]float64{inMessages: 1, inDetails: w.detailsWeight}
	if len(w.forms) == 1 {
		return x.tf(turn, inMessages, w.forms[0]) + weights[inDetails]*x.tf(turn, inDetails, w.forms[0])
	}
	for part, weight := range weights {
		if turn.has(part, w.forms) {
			return weight * min(x.tf(turn, part, w.forms[0]), x.tf(turn, part, w.forms[1]))
		}
	}
	return 0
}

func passageWeight(turn slowTurn, sought []slowWord) (best float64) {
	for part := range 2 {
		turn.each(part, func(_ parse.Item, words []string, at [][]int) {
			for _, from := range at {
				weight := 0.0
				for _, w := range sought {
					if slices.ContainsFunc(starts(w.forms, words, at), func(start int) bool { return from[0] <= start && start < from[0]+300 }) {
						weight += w.weight
						if len(w.forms) == 1 && len(starts([]form{orLonger(w.text)}, words, at)) == 0 {
							weight -= 0.1 * w.weight
						}
					}
				}
				best = max(best, weight)
			}
		})
	}
	return best
}

type slowHit struct {
	turn    slowTurn
	score   float64 // without the passage
	passage float64
	missing []string
}

func (x slowIndex) search(typed []string) (hits []slowHit, sought []slowWord) {
	words := x.words(typed)
	sought = slices.DeleteFunc(slices.Clone(words), func(w slowWord) bool { return w.role != query.Optional })
	var line []form
	for _, word := range wordIn.FindAllString(strings.Join(typed, " "), -1) {
		line = append(line, same(word))
	}
	line[len(line)-1] = orLonger(typed[len(typed)-1])
	for i, turn := range x.turns {
		hit := slowHit{turn: turn}
		for _, w := range words {
			tf := x.wordTF(turn, w)
			if tf == 0 && w.role == query.Optional {
				hit.missing = append(hit.missing, w.text)
			}
			if w.synonym != nil {
				tf += w.synonymWeight * x.tf(turn, inMessages, w.synonym)
			}
			for _, near := range []int{i - 1, i + 1} {
				if near >= 0 && near < len(x.turns) && x.turns[near].session == turn.session && len(w.forms) == 1 {
					tf += 0.15 * min(x.wordTF(x.turns[near], w), 1.2)
				}
			}
			hit.score += w.weight * tf / (tf + 1.2)
		}
		if len(hit.missing) == 0 {
			hit.score += 0.03
		}
		hit.passage = passageWeight(turn, sought)
		if len(typed) >= 4 && (turn.has(inMessages, line) || turn.has(inDetails, line)) {
			hit.score, hit.passage = hit.score+100, 1
		}
		if len(hit.missing) < len(sought) {
			hits = append(hits, hit)
		}
	}
	slices.SortFunc(hits, func(a, b slowHit) int { return cmp.Compare(b.score, a.score) })
	return hits, sought
}

// prose has long gaps, so that not all words are within one passage.
func (d dice) prose(most int) string {
	var text strings.Builder
	for range d.IntN(most + 1) {
		text.WriteString(vocabulary[min(d.IntN(len(vocabulary)), d.IntN(len(vocabulary)))] + pick(d, []string{" ", " ", " ", "-", strings.Repeat(" 0", 60) + " q "}))
	}
	return text.String()
}

func TestRankingAgreesWithASlowScorer(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(5, 6))}
	var scripts []script
	for n := range 20 {
		s := script{id: fmt.Sprint("s", n), project: "shop", title: strings.TrimSpace(d.prose(1))}
		for range 1 + d.IntN(6) {
			s.turns = append(s.turns, scriptTurn{day: 1 + d.IntN(9), prompt: "q " + d.prose(4), thought: d.prose(2), reply: d.prose(8), tool: "Read", output: d.prose(12)})
		}
		scripts = append(scripts, s)
	}
	l := libraryOf(t, append(scripts, says("all", strings.Join(vocabulary, " q ")))...)
	slow, lines := newSlowIndex(t, l), 0
	for range 120 {
		typed := []string{pick(d, []string{"cache", "hook", "delete", "removing", "retries", "zebra"})}
		for range d.IntN(5) {
			typed = append(typed, pick(d, vocabulary))
		}
		if words := wordIn.FindAllString(pick(d, pick(d, scripts).turns).output, 4); len(words) == 4 && !slices.Contains(words, "q") {
			typed = words
		} else if len(typed) < 3 && d.IntN(2) == 0 {
			typed = append(typed, pick(d, []string{"cache-cached", "cached-delete", "hook-cache"}))
		}
		r := requestAs(strings.Join(typed, " "), query.Options{})
		found := searchWith(t, l, r)
		want, sought := slow.search(typed)
		if len(found.Hits) != len(want) {
			t.Fatalf("%s: %d hits, want %d", typed, len(found.Hits), len(want))
		}
		const rounding = 1e-4
		for rank, w := range want {
			i := slices.IndexFunc(found.Hits, func(h results.Hit) bool { return names([]results.Hit{h}) == w.turn.name })
			if i < 0 {
				t.Fatalf("%s: %s is no hit", typed, w.turn.name)
			}
			hit, score, bonus := found.Hits[i], w.score, 0.3*w.passage*w.passage
			tiesAtTheCut := len(want) > 30 && math.Abs(w.score-want[29].score) < rounding && math.Abs(w.score-want[30].score) < rounding
			if len(sought) > 1 && (rank < 30 && !tiesAtTheCut || tiesAtTheCut && hit.Score > score+rounding) {
				score += bonus
			}
			if math.Abs(hit.Score-score) > rounding || !slices.Equal(hit.Missing, w.missing) || hit.Weak != (score < want[0].score*map[bool]float64{true: 0.7, false: 0.4}[len(sought) > 1]) {
				t.Fatalf("%s: %s has %.4f without %q, weak %v; want %.4f without %q", typed, w.turn.name, hit.Score, hit.Missing, hit.Weak, score, w.missing)
			}
			lines += int(score / 100)
		}
		checkOrder(t, found.Hits)
		checkPages(t, l, r, found)
	}
	if lines < 10 {
		t.Errorf("only %d hits were pasted lines", lines)
	}
}

// checkOrder expects good hits before weak ones, and within each a session's first three before the others.
func checkOrder(t *testing.T, hits []results.Hit) {
	t.Helper()
	sorted := slices.SortedStableFunc(slices.Values(hits), func(a, b results.Hit) int { return cmp.Compare(b.Score, a.Score) })
	var bands [4][]results.Hit
	counts := map[string]int{}
	for _, hit := range sorted {
		band, key := map[bool]int{true: 2}[hit.Weak], fmt.Sprint(hit.Session.Key, hit.Weak)
		if counts[key]++; counts[key] > 3 {
			band++
		}
		bands[band] = append(bands[band], hit)
	}
	if want := slices.Concat(bands[:]...); names(hits) != names(want) {
		t.Fatalf("got %s\nwant %s", names(hits), names(want))
	}
}
