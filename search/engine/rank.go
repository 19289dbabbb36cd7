package engine

// This file has all of ranking. docs/search.md says how it was measured.
//
// A turn's score is BM25F over the query's words:
//
//	Σ weight × tf / (tf + saturation)
//
// A word's weight grows with its rarity, and the weights of the words that were
// asked for add up to 1. Its tf adds up its forms and the places where they occur.
// Having every word, having them close together and having a pasted line add to that.

import (
	"cmp"
	"math"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/index"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/words"
)

// What one occurrence adds to a tf, by its form and by where it is.
var (
	formWeights  = [...]float32{words.Same: 1, words.SameStem: 0.5, words.Longer: 0.3}
	scopeWeights = [...]float32{
		query.InTitle: 2, query.InNote: 3, query.InUser: 2, query.InAssistant: 1,
		query.InThought: 1, query.InTool: 0.8, query.InNotice: 0.8, // before detailsWeight
	}
)

// roleWeights scale the weight of a word.
var roleWeights = [...]float32{query.Required: 1, query.Optional: 1, query.Piece: 1, query.Part: 0.3, query.Filler: 0.5}

const (
	saturation = 1.2 // BM25's k1
	// BM25's b: how much a long text is discounted.
	messagesDiscount, detailsDiscount = 0.75, 0.3
	// rarityPower is below 1 because a half-remembered word is often rare only by being the wrong one.
	rarityPower = 0.75

	synonymWeight   = 0.3  // of a synonym's tf
	neighbourWeight = 0.15 // of the tf in the turn before and the turn after

	everyWordBonus = 0.03
	lineBonus      = 100 // more than all else together
	makerBonus     = 200 // for the turn that made a pasted commit or pull request, which others may quote
	// The best turns are read, and get passageBonus times the square of the weight
	// of the most words that lie within passageBytes.
	passageTurns, passageBytes, passageBonus = 30, 300, 0.3
	passageFormWeight                        = 0.9 // of a word that an item has only in another form

	// A hit is weak if it scores less than this share of what the best one does without its passage.
	// With one word, a lower score says only that it is said less often.
	weakShare, weakShareOfOneWord = 0.7, 0.4
	// hitsPerSession is how many hits a session gets before the others have theirs.
	hitsPerSession = 3
)

// scopesOf says where a word counts. Long output has every stop word by chance.
func scopesOf(w query.Word, q *query.Query) query.Scope {
	if w.Role == query.Filler {
		return q.Scopes & query.Messages
	}
	return q.Scopes
}

// discounts are what one occurrence counts for in each of a turn's texts, by their lengths.
type discounts struct{ prompt, reply, details float32 }

func discountsOf(turns []index.TurnRef, searched *bitset.BitSet) []discounts {
	// The root of the details' size stands for their number of distinct words.
	lengthsOf := func(t *index.TurnRef) [3]float64 {
		return [...]float64{float64(t.PromptBytes), float64(t.ReplyBytes), math.Sqrt(float64(t.DetailBytes))}
	}
	var sums [3]float64
	for slot := range searched.EachSet() {
		for text, length := range lengthsOf(&turns[slot]) {
			sums[text] += length
		}
	}
	all, count := make([]discounts, len(turns)), float64(max(1, searched.Count()))
	for slot := range turns {
		lengths := lengthsOf(&turns[slot])
		of := func(text int, b float64) float32 {
			return float32(1 / (1 - b + b*lengths[text]/max(1, sums[text]/count)))
		}
		all[slot] = discounts{of(0, messagesDiscount), of(1, messagesDiscount), of(2, detailsDiscount)}
	}
	return all
}

// addPosting adds to a word's tf in one part of a turn. In the details only its best
// occurrence counts, since output repeats words for no reason.
func addPosting(tf float32, p postings.Posting, scope query.Scope, turn *discounts) float32 {
	weight := formWeights[p.Form] * scopeWeights[scope]
	switch scope {
	case query.InTitle, query.InNote:
		return tf + weight*float32(p.Count)
	case query.InUser:
		return tf + weight*float32(p.Count)*turn.prompt
	case query.InAssistant:
		return tf + weight*float32(p.Count)*turn.reply
	}
	if own := weight * turn.details; own > tf {
		return own
	}
	return tf
}

// idf is BM25's, from the searched turns that hold a word or its stem. A phrase is as rare as its rarest word.
func (p *plan) idf(lookups ...*termTurns) float64 {
	all := p.pool.Count()
	with := all
	for _, lookup := range lookups {
		with = min(with, lookup.withWord.IntersectionCardinality(p.pool))
	}
	return math.Log(1 + (float64(all-with)+0.5)/(float64(with)+0.5))
}

func (p *plan) rarity(lookups ...*termTurns) float32 {
	return float32(math.Pow(p.idf(lookups...), rarityPower))
}

// detailsWeight is near 1 for a word that few turns have in their details, and near 0 for one that all do.
func (p *plan) detailsWeight(w word) float32 {
	if len(w.lookups[index.Details]) == 0 {
		return 0.3
	}
	return float32(p.idf(w.lookups[index.Details]...) / math.Log(2+2*float64(p.pool.Count())))
}

// rankedWord is a word with what it adds to a score.
type rankedWord struct {
	word
	weight      float32
	partWeights [2]float32
	certain     frequencies // its tf where the index alone is sure of it
	similar     frequencies // what its synonyms add
}

func (p *plan) rankWords() []rankedWord {
	ranked, total := make([]rankedWord, len(p.words)), float32(0)
	for i, w := range p.words {
		r, rarity := &ranked[i], p.rarity(w.lookups[index.Messages]...)
		*r = rankedWord{word: w, weight: roleWeights[w.Role] * rarity, partWeights: [...]float32{index.Messages: 1, index.Details: p.detailsWeight(w)}}
		r.certain = newFrequencies(w.parts[index.Messages].sure.Union(w.parts[index.Details].sure), func(slot uint) (tf float32) {
			for _, part := range index.Parts {
				if w.parts[part].sure.Test(slot) {
					tf += r.frequency(slot, part)
				}
			}
			return tf
		})
		r.similar = p.synonymFrequencies(w, rarity)
		// A word that no turn has would only shrink the others, and the passage bonus with them.
		if isAbsent := len(w.lookups[index.Messages]) == 1 && !w.inDoubt() && r.certain.turns.None(); w.IsMarked() && !isAbsent {
			total += r.weight
		}
	}
	for i := range ranked {
		ranked[i].weight /= cmp.Or(total, 1)
	}
	return ranked
}

// synonymFrequencies counts a synonym for less if it is commoner than the word.
func (p *plan) synonymFrequencies(w word, rarity float32) frequencies {
	turns, weights := p.none(), make([]float32, len(w.synonyms))
	for i, synonym := range w.synonyms {
		turns.InPlaceUnion(synonym.turns)
		weights[i] = synonymWeight * min(1, p.rarity(synonym)/rarity)
	}
	return newFrequencies(turns, func(slot uint) (tf float32) {
		for i, synonym := range w.synonyms {
			tf += weights[i] * synonym.at(slot)
		}
		return tf
	})
}

// frequency is the tf in one part of a turn. That of a phrase is its scarcest word's,
// and that of an expression is 1.
func (w *rankedWord) frequency(slot uint, part index.Part) float32 {
	tf := float32(1)
	for i, lookup := range w.lookups[part] {
		if own := lookup.at(slot); i == 0 || own < tf {
			tf = own
		}
	}
	return w.partWeights[part] * tf
}

// tf counts a word that only reading can find in just one part, since the details
// are not read once the messages have it.
func (w *rankedWord) tf(slot uint) float32 {
	tf := w.certain.at(slot)
	for part := index.Messages; w.inDoubt() && part <= index.Details; part++ {
		if w.parts[part].may.Test(slot) {
			if tf = max(tf, w.frequency(slot, part)); w.parts[part].sure.Test(slot) {
				break
			}
		}
	}
	return tf
}

// score takes whatever may be in a turn to be there, so reading it can only lower the score.
func (x *executor) score(slot uint) (score float32) {
	turns := x.slots.Turns
	hasBefore := slot > 0 && turns[slot-1].Session == turns[slot].Session
	hasAfter := int(slot)+1 < len(turns) && turns[slot+1].Session == turns[slot].Session
	for i := range x.ranked {
		w := &x.ranked[i]
		tf := w.tf(slot) + w.similar.at(slot)
		if hasBefore {
			tf += neighbourWeight * min(w.certain.at(slot-1), saturation)
		}
		if hasAfter {
			tf += neighbourWeight * min(w.certain.at(slot+1), saturation)
		}
		score += w.weight * tf / (tf + saturation)
	}
	if len(x.ranked) > 0 && x.complete.may.Test(slot) {
		score += everyWordBonus
	}
	if x.pastedIn(slot) != nil {
		score += lineBonus
	}
	if x.makers.Test(slot) {
		score += makerBonus
	}
	return score
}

// rankPassages adds the passage bonus to the scores of the best turns, and decides which hits are weak.
func (x *executor) rankPassages() {
	count, share := passageTurns, float32(weakShare)
	if len(x.marked) < 2 {
		count, share = 1, weakShareOfOneWord // one word has nothing to be close to
	}
	for c := range x.bestFirst(x.pool.Clone(), nil) {
		if x.leading = append(x.leading, uint(c.slot)); len(x.leading) == 1 {
			x.weakBelow = share * c.score
		}
		if len(x.leading) == count {
			break
		}
	}
	if count > 1 {
		for i, found := range x.locateAll(x.leading) {
			x.scores[x.leading[i]] += passageBonus * found.weight * found.weight
		}
	}
}
