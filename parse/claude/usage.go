package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func readUsage(usage lazyjson.Object) *parse.Usage {
	count := func(key string) *int64 { return usage.Get(key).Count() }
	return &parse.Usage{
		Input:      count("input_tokens"),
		Cached:     count("cache_read_input_tokens"),
		CacheWrite: count("cache_creation_input_tokens"),
		Output:     count("output_tokens"),

		CacheWriteHour: usage.Get("cache_creation").Get("ephemeral_1h_input_tokens").Count(),
		WebSearches:    max(0, usage.Get("server_tool_use").Get("web_search_requests").Int()),
	}
}

// counts are the figures of a usage object, in a form that can be compared.
type counts struct {
	known  bool
	input  [3]int64 // uncached, read from the cache, and written to it
	output int64
}

func readCounts(usage lazyjson.Object) (c counts) {
	count := func(key string) int64 {
		value := usage.Get(key)
		c.known = c.known || value.IsCount()
		return value.Int()
	}
	c.input = [...]int64{count("input_tokens"), count("cache_read_input_tokens"), count("cache_creation_input_tokens")}
	c.output = count("output_tokens")
	return c
}

// tierOf names whatever made a request cost other than the standard price.
func tierOf(usage lazyjson.Object) string {
	var tiers []string
	for _, key := range [...]string{"speed", "service_tier"} {
		if tier := usage.Text(key); tier != "" && tier != "standard" && tier != "default" && tier != "auto" {
			tiers = append(tiers, parse.Excerpt(tier, 20))
		}
	}
	if usage.Text("inference_geo") == "us" {
		tiers = append(tiers, "regional")
	}
	return strings.Join(tiers, "+")
}

// usagePart is one request within a response.
type usagePart struct {
	usage       *parse.Usage
	model, tier string
}

// splitUsage lists the requests behind a response, its model's own first. The top
// of a usage object sums only those. What the advisor, a compaction on the server
// or a model that declined has spent is only in "iterations".
func splitUsage(usage lazyjson.Object, model string) []usagePart {
	whole := usagePart{readUsage(usage), model, tierOf(usage)}
	var own, others []usagePart
	var sum counts
	for _, iteration := range usage.Get("iterations").Objects() {
		part, c := usagePart{readUsage(iteration), cmp.Or(iteration.Text("model"), model), whole.tier}, readCounts(iteration)
		switch kind := iteration.Text("type"); {
		case !c.known:
		case kind == "advisor_message":
			part.model, part.tier = iteration.Text("model"), tierOf(iteration)
			others = append(others, part)
		case kind == "compaction":
			others = append(others, part)
		default:
			own = append(own, part)
			sum = counts{true, [...]int64{sum.input[0] + c.input[0], sum.input[1] + c.input[1], sum.input[2] + c.input[2]}, sum.output + c.output}
		}
	}
	// Each request is priced by the length of its own input, so a sum is taken apart where it can be.
	if len(own) > 1 && sum == readCounts(usage) {
		own[0].usage.WebSearches = whole.usage.WebSearches
		return append(own, others...)
	}
	for _, part := range own {
		// A model that declines before it writes anything is not charged for.
		if part.model != model && part.usage.Output != nil && *part.usage.Output > 0 && sum != readCounts(usage) {
			others = append(others, part)
		}
	}
	return append([]usagePart{whole}, others...)
}

// countProgress counts a sub-agent's response from its copy in a progress record,
// which is all that is left of it if the sub-agent's own file is missing.
func (r *reader) countProgress(rec *record, data lazyjson.Object) {
	id, envelope := data.Text("agentId"), data.Object("message")
	who := speaker{child: agentPrefix + cmp.Or(id, rec.Text("parentToolUseID"))}
	switch envelope.Text("type") {
	case "user":
		r.responses.inputs[who]++
	case "assistant":
		if message := envelope.Object("message"); message.Text("model") != syntheticModel {
			r.response(rec, who, envelope, message)
		}
	}
}

// countTool adds the requests that a tool made by itself, as far as its result tells.
func (r *reader) countTool(output *parse.Item, details lazyjson.Object) {
	at := parse.Item{Line: output.Line, Timestamp: output.Timestamp, Record: output.Record, ParentCallID: output.ParentCallID}
	switch c, agent := r.calls.byID.Get(output.CallID), details.Text("agentId"); {
	case agent != "":
		at.Child, at.ResponseID = agentPrefix+agent, output.CallID+"/"+agent
		r.countLastResponse(at, details)
	case c == nil || output.Failed:
	case c.tool == "WebSearch" || c.tool == "WebFetch":
		at.Model, at.ResponseID = r.responses.model(speaker{thread: c.thread}), c.id+"/"+c.tool
		usage := r.b.AddUncounted(at, "the request that "+c.tool+" made").Item().Usage
		for result := range details.Get("results").Elements() {
			if result.IsObject() { // the others are the model's comments
				usage.WebSearches++
			}
		}
	}
}

// countLastResponse counts a sub-agent's closing response. Progress records lack
// it, and the result of the call has its usage. That is a lower bound of all
// that the sub-agent spent, since nothing says that the records are complete.
func (r *reader) countLastResponse(at parse.Item, details lazyjson.Object) {
	usage, who := details.Object("usage"), speaker{child: at.Child}
	last := readCounts(usage)
	if resp := r.responses.lastOf[who]; !last.known || resp != nil && resp.counts.input == last.input {
		return
	}
	at.Usage, at.Tier = readUsage(usage), tierOf(usage)
	at.Model, at.Usage.LowerBound = cmp.Or(r.responses.model(who), details.Text("resolvedModel")), parse.AllLow
	r.b.AddTrailingCount(at)
}
