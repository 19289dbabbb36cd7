package copilot

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// ledger sees to it that each request counts once. A run of the client, from a
// start or resume to the next, is counted by its usage records if it has any,
// and otherwise by its shutdown.
type ledger struct {
	itemised bool // this run has usage records
	totalled bool // this run has had a shutdown
	// counted is what a running total already covers, by model: the previous
	// shutdown, and the records since then of a run that was killed or forked.
	counted map[string]*parse.Usage
	// provisional are the counts of this run's replies, which stay if it is killed.
	provisional []*parse.Item
	requests    map[string]request // the current one of each thread
}

// request is a request to the model. Its usage record may come before or after its reply.
type request struct {
	recorded    bool
	provisional []*parse.Item
}

func (l *ledger) startRun() {
	l.itemised, l.totalled, l.provisional = false, false, nil
	clear(l.requests)
}

func (l *ledger) startRequest(thread string) { delete(l.requests, thread) }

// countReply adds what a reply says of its own tokens, which is at most its output.
// A usage record or the run's shutdown replaces that.
func (r *reader) countReply(e *event) {
	current := r.usage.requests[e.thread]
	if current.recorded {
		return
	}
	item := e.item(parse.TokenCount, "")
	item.Model, item.ResponseID = r.models[e.thread], e.id
	count := r.b.AddUncounted(item, "this reply")
	if count.Usage.Output = e.Get("outputTokens").Count(); count.Usage.Output != nil {
		count.Content = ""
	}
	r.usage.provisional = append(r.usage.provisional, count)
	r.usage.requests[e.thread] = request{provisional: append(current.provisional, count)}
}

func (r *reader) drop(items []*parse.Item) {
	for _, item := range items {
		r.b.Drop(item)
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
	usage := e.Object.Object("usage")
	model, counts := cmp.Or(usage.Kept("model"), r.models[e.thread]), readCounts(usage)
	if r.usage.counted == nil {
		r.usage.counted = map[string]*parse.Usage{}
	}
	r.usage.itemised, r.usage.counted[model] = true, r.usage.counted[model].Plus(counts)
	r.drop(r.usage.requests[e.thread].provisional)
	r.usage.requests[e.thread] = request{recorded: true}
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
		r.drop(r.usage.provisional)
		r.usage.provisional = nil
	}
}

// count adds a token count. The event's id names it, since copies keep that,
// while a custom provider may give many responses one id of its own.
func (r *reader) count(e *event, model string, counts *parse.Usage) {
	if *counts == (parse.Usage{}) {
		return
	}
	usage := *counts
	usage.Input = less(less(usage.Input, usage.Cached), usage.CacheWrite)
	item := e.item(parse.TokenCount, "")
	item.Usage, item.Model, item.Summed = &usage, model, e.kind == "session.shutdown"
	if e.id != "" {
		item.ResponseID = e.id + "/" + model
	}
	r.b.Add(item)
}

// less subtracts, down to zero. An unknown count stays unknown.
func less(count, part *int64) *int64 {
	if count == nil || part == nil {
		return count
	}
	return new(max(0, *count-*part))
}

func isPositive(count *int64) bool { return count != nil && *count > 0 }
