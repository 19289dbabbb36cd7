package vscode

import (
	"cmp"
	"fmt"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// addTokens counts all of a request's rounds. Without modelTotals that is only
// their output, since promptTokens is the input of the last round alone.
func (r *request) addTokens() {
	item := parse.Item{
		Type:       parse.TokenCount,
		Timestamp:  cmp.Or(r.endedAt(), r.value.get("timestamp").time()),
		Model:      r.model,
		ResponseID: firstOf(r.value.get("responseId"), r.value.get("requestId")).str(),
	}
	if r.addModelTotals(item) {
		return
	}
	count := r.value.get("completionTokens")
	if metadata := r.result.get("metadata"); !count.exists() && len(metadata.get("toolCallRounds").expand()) == 1 {
		// These cover the last round, which here is the only one.
		count = firstOf(metadata.get("outputTokens"), r.result.get("usage", "completionTokens"))
	}
	output := count.lazy().Count()
	if output == nil {
		if len(r.parts) > 0 {
			item.Line, item.Raw = r.value.line(), "{}"
			r.b.AddUncounted(item, "this request")
		}
		return
	}
	item.Content, item.Usage = fmt.Sprintf("%d output tokens", *output), &parse.Usage{Output: output}
	item.Line, item.Raw = count.line(), "{"+lazyjson.Quote(count.key)+":"+count.raw+"}"
	r.b.Add(item)
}

// addModelTotals adds a count like item for each model that the request used,
// sub-agents and compactions included. It reports whether there was any.
func (r *request) addModelTotals(item parse.Item) (found bool) {
	id := item.ResponseID
	for total := range r.value.get("modelTotals").items() {
		count := func(key string) *int64 { return total.get(key).lazy().Count() }
		usage := &parse.Usage{Input: count("inputTokens"), Cached: count("cachedTokens"), Output: count("outputTokens")}
		if !usage.HasCounts() {
			continue
		}
		// Copilot's input includes the cache. One that is smaller than the cache is another provider's, and does not.
		if total.get("inputTokens").lazy().Int() >= total.get("cachedTokens").lazy().Int() {
			usage = usage.WithoutCache()
		}
		item.Usage, item.Summed, item.Model = usage, true, cmp.Or(total.get("model").str(), r.model)
		item.Line, item.Raw = total.line(), total.json()
		if id != "" {
			item.ResponseID = id + "/" + item.Model
		}
		r.b.Add(item)
		found = true
	}
	return found
}
