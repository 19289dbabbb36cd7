package zed

import (
	"strconv"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// tokens are the counts with tokenKeys.
type tokens [4]int64

var tokenKeys = [...]string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"}

func tokensOf(counts lazyjson.Value) (t tokens) {
	for i, key := range tokenKeys {
		t[i] = max(0, counts.Get(key).Int())
	}
	return t
}

// subtract goes down to zero, and reports whether each count was large enough.
func (t *tokens) subtract(part tokens) (enough bool) {
	enough = true
	for i := range t {
		enough, t[i] = enough && part[i] <= t[i], max(0, t[i]-part[i])
	}
	return enough
}

// usage adds a thread's token counts. Zed saves a total, though not in every release,
// and the counts of each turn's last request, which are lower bounds for the turn.
type usage struct {
	b           *parse.Builder
	model, tier string

	total    tokens            // less what has been added
	requests map[string]tokens // by the id of a prompt, or in a legacy thread by the index of a reply; nil if the total covers them
	last     string            // the current turn's key in requests
}

func newUsage(t *thread) usage {
	u := usage{b: t.b, model: t.model, total: tokensOf(t.document.Get("cumulative_token_usage")), requests: map[string]tokens{}}
	if t.document.Text("speed") == "fast" {
		u.tier = "fast"
	}
	saved := t.document.Get("request_token_usage")
	for i, counts := range saved.Array() {
		u.requests[strconv.Itoa(i)] = tokensOf(counts)
	}
	// A thread that was begun in a release which kept no total has one that is too low.
	covers, rest := u.total != tokens{}, u.total
	for id, counts := range saved.Members() {
		u.requests[id] = tokensOf(counts)
		covers = rest.subtract(u.requests[id]) && covers
	}
	if covers {
		u.requests = nil
	}
	return u
}

// noteRequest names the turn's latest request.
func (u *usage) noteRequest(key string) {
	if u.requests[key] != (tokens{}) {
		u.last = key
	}
}

func (u *usage) endTurn() {
	if request := u.requests[u.last]; request != (tokens{}) {
		u.b.AddTrailingCount(u.item(request, u.last))
		u.total.subtract(request)
		delete(u.requests, u.last)
	}
}

func (u *usage) finish() {
	if u.endTurn(); u.total != (tokens{}) {
		u.b.AddTrailingCount(u.item(u.total, "total")).Item().Summed = true
	}
}

func (u *usage) item(t tokens, key string) parse.Item {
	var raw lazyjson.Object
	for i, name := range tokenKeys {
		raw = append(raw, lazyjson.Member{Key: name, Value: lazyjson.Value(strconv.FormatInt(t[i], 10))})
	}
	counts := &parse.Usage{Input: new(t[0]), Output: new(t[3])}
	if t[1]+t[2] > 0 {
		counts.Cached, counts.CacheWrite = new(t[1]), new(t[2])
	}
	if u.requests != nil {
		counts.LowerBound = parse.AllLow
	}
	return parse.Item{Usage: counts, Raw: string(raw.JSON()), Model: u.model, Tier: u.tier, ResponseID: u.b.ID + ":" + key}
}
