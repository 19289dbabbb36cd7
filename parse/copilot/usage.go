package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// runUsage makes each request count once. A run of the client, from a
// start or resume to the next, is counted by its usage records if it has any,
// and otherwise by its shutdown.
type runUsage struct {
	itemised bool // this run has usage records
	totalled bool // this run has had a shutdown
	// counted is what a running total already covers, by model: the previous
	// shutdown, and the records since then of a run that was killed or forked.
	counted map[string]*parse.Usage
	// provisional are the counts of this run's replies, which stay if it is killed.
	provisional []parse.Ref
	requests    map[string]request // the current one of each thread
}

// request is a request to the model. Its usage record may come before or after its reply.
type request struct {
	recorded    bool
	provisional []parse.Ref
}

func (l *runUsage) startRun() {
	l.itemised, l.totalled, l.provisional = false, false, nil
	clear(l.requests)
}

func (l *runUsage) startRequest(thread string) { delete(l.requests, thread) }

// countReply adds what a reply says of its own tokens, which is at most its output.
// A usage record or the run's shutdown replaces that.
func (r *reader) countReply(e *event) {
	current := r.usage.requests[e.ParentCallID]
	if current.recorded {
		return
	}
	item := e.Item(parse.TokenCount, "")
	item.Model, item.ResponseID = r.models[e.ParentCallID], e.id
	count := r.b.AddUncounted(item, "this reply")
	if output := e.Get("outputTokens").Count(); output != nil {
		count.Item().Usage.Output, count.Item().Content = output, ""
	}
	r.usage.provisional = append(r.usage.provisional, count)
	r.usage.requests[e.ParentCallID] = request{provisional: append(current.provisional, count)}
}

func drop(items []parse.Ref) {
	for _, item := range items {
		item.Drop()
	}
}

// readCounts returns the client's own figures, whose input includes the cache.
// Early compactions name them more briefly.
func readCounts(usage lazyjson.Object) *parse.Usage {
	count := func(key, brief string) *int64 { return cmp.Or(usage.Get(key), usage.Get(brief)).Count() }
	return &parse.Usage{
		Input:      count("inputTokens", "input"),
		Cached:     count("cacheReadTokens", "cachedInput"),
		CacheWrite: usage.Get("cacheWriteTokens").Count(),
		Output:     count("outputTokens", "output"),
	}
}

func (r *reader) countRequest(e *event) {
	usage := e.Object("usage")
	model, counts := cmp.Or(usage.Clone("model"), r.models[e.ParentCallID]), readCounts(usage)
	if r.usage.counted == nil {
		r.usage.counted = map[string]*parse.Usage{}
	}
	r.usage.itemised, r.usage.counted[model] = true, r.usage.counted[model].Plus(counts)
	drop(r.usage.requests[e.ParentCallID].provisional)
	r.usage.requests[e.ParentCallID] = request{recorded: true}
	r.count(e, model, counts)
}

func (r *reader) countShutdown(e *event) {
	// The clients whose totals run on across resumes are those that write this key.
	cumulative := e.Has("eventsFileSizeBytes") || r.usage.totalled
	totals := map[string]*parse.Usage{}
	for model, metrics := range e.Get("modelMetrics").Members() {
		counts := readCounts(metrics.Get("usage").Object())
		totals[strings.Clone(model)] = counts
		if before := r.usage.counted[model]; cumulative && before != nil {
			less := parse.SubtractCount
			counts = &parse.Usage{
				Input: less(counts.Input, before.Input), Cached: less(counts.Cached, before.Cached),
				CacheWrite: less(counts.CacheWrite, before.CacheWrite), Output: less(counts.Output, before.Output),
			}
		}
		if !r.usage.itemised && (isPositive(counts.Input) || isPositive(counts.Output)) {
			r.count(e, model, counts)
		}
	}
	if len(totals) > 0 {
		r.usage.counted, r.usage.totalled = totals, true
	}
	if len(totals) > 0 && !r.usage.itemised {
		drop(r.usage.provisional)
		r.usage.provisional = nil
	}
}

// count adds a token count. The event's id names it, since copies keep that,
// while a custom provider may give many responses one id of its own.
func (r *reader) count(e *event, model string, counts *parse.Usage) {
	if *counts == (parse.Usage{}) {
		return
	}
	item := e.Item(parse.TokenCount, "")
	item.Usage, item.Model, item.Summed = counts.WithoutCache(), model, e.kind == "session.shutdown"
	if e.id != "" {
		item.ResponseID = e.id + "/" + model
	}
	r.b.Add(item)
}

func isPositive(count *int64) bool { return count != nil && *count > 0 }
