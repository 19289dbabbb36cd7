package droid

import (
	"path/filepath"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// settings returns the file beside a session that has its mode and its only token counts.
func (r *reader) settings(id string) lazyjson.Object {
	return r.b.SidecarJSON(filepath.Join(filepath.Dir(r.src.Path), id+".settings.json")).Object()
}

// addTotal adds one count for the whole session, at its latest message.
func (r *reader) addTotal(settings lazyjson.Object) {
	total, inherited := settings.Object("tokenUsage"), lazyjson.Object(nil)
	if r.continuesTotal {
		if parse.IsUUID(r.b.ForkedFrom) {
			inherited = r.settings(r.b.ForkedFrom).Object("tokenUsage")
		}
		if inherited == nil {
			return
		}
	}
	var usage parse.Usage
	spent := false
	for key, count := range map[string]**int64{
		"inputTokens": &usage.Input, "cacheReadTokens": &usage.Cached, "cacheCreationTokens": &usage.CacheWrite, "outputTokens": &usage.Output,
	} {
		own := total.Get(key).Int() - inherited.Get(key).Int()
		if own < 0 { // the origin was continued, so what it had then is not known
			return
		}
		*count, spent = parse.SubtractCount(total.Get(key).Count(), inherited.Get(key).Count()), spent || own > 0
	}
	if !spent || r.latest.Line == 0 {
		return
	}
	count := r.latest
	count.Usage, count.Summed, count.ResponseID = &usage, true, r.b.ID+":total"
	// A total of several models has no one price.
	switch len(r.models) {
	case 0:
		count.Model = settings.Text("model")
	case 1:
		count.Model = r.models[0]
	}
	r.b.AddTrailingCount(count)
}
