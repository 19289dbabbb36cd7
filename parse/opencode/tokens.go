package opencode

import (
	"cmp"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// countTokens adds the usage of one request, or marks that it is missing although
// the model answered. The session's own totals are not used: they include a fork's
// copies, titles and undone turns.
func (r *reader) countTokens(m *message, answered bool) {
	item := m.at(cmp.Or(m.finished(), m.Time)).Item(parse.TokenCount, "")
	// The id survives an upgrade, which copies the message to other tables.
	item.Model, item.ResponseID = m.model(), m.id
	tokens := m.Object("tokens")
	if !hasCounts(tokens) {
		if answered {
			r.b.AddUncounted(item, "this response")
		}
		return
	}
	cache := tokens.Object("cache")
	usage := &parse.Usage{
		Input:      tokens.Get("input").Count(),
		Cached:     cache.Get("read").Count(),
		CacheWrite: cache.Get("write").Count(),
		Output:     tokens.Get("output").Count(),
	}
	if usage.Output != nil {
		*usage.Output += r.uncountedReasoning(m, tokens)
	}
	item.Usage = usage
	r.b.Add(item)
}

// hasCounts is false for the zeros that a message starts with, and keeps if the
// request fails or its tools never finish.
func hasCounts(tokens lazyjson.Object) bool {
	return sum(tokens, "input", "output", "reasoning")+sum(tokens.Object("cache"), "read", "write") > 0
}

// uncountedReasoning is what "output" lacks. It included reasoning up to 1.1.
func (r *reader) uncountedReasoning(m *message, tokens lazyjson.Object) int64 {
	if total := sum(tokens, "total"); total > 0 {
		return max(0, total-sum(tokens, "input", "output")-sum(tokens.Object("cache"), "read", "write"))
	}
	// Upgrades copy old counts as they are. Only 2.x notes when a stream ended.
	begunEarly := r.generation == tree || parse.HasAnyPrefix(r.version, "0.", "1.0.", "1.1.")
	reasoning := sum(tokens, "reasoning")
	if begunEarly && m.Get("time").Get("streamed") == "" && reasoning <= sum(tokens, "output") {
		return 0
	}
	return reasoning
}

func sum(counts lazyjson.Object, keys ...string) (total int64) {
	for _, key := range keys {
		if count := counts.Get(key).Count(); count != nil {
			total += *count
		}
	}
	return total
}
