package claude

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// responses puts the lines of a transcript together into model responses, so that
// each is counted once. Every line repeats its response's id and usage.
type responses struct {
	latest *parse.Table[*response] // by speaker and id
	// inputs counts the prompts and results that each speaker has been given.
	inputs map[speaker]int
	lastOf map[speaker]*response
}

// model returns that of a speaker's latest response.
func (all *responses) model(who speaker) string {
	if resp := all.lastOf[who]; resp != nil {
		return resp.model
	}
	return ""
}

// speaker is the session's own agent, an inline sub-agent's thread, or a
// sub-agent whose messages are repeated in progress records.
type speaker struct{ thread, child string }

// responseLine is what one line says of the response that it is part of.
type responseLine struct {
	speaker
	id, requestID string
	time          time.Time
	counts        counts
	stop          string // the stop_reason as JSON: empty, null or a string
	aborted       bool
	prompt        parse.Ref // that of the turn
	inputs        int       // the speaker's, so far
}

func (l *responseLine) finished() bool { return strings.HasPrefix(l.stop, `"`) }

type response struct {
	last    responseLine
	model   string
	started time.Time
	items   []parse.Ref // its token counts: the model's own, then any others
	counts  counts      // of the line that the items are from
	// sharesID says that a gateway gave its id to other responses too.
	sharesID bool

	// A later line may repeat these, or go on with them.
	replies, thoughts proseBlocks

	bytes      int  // of what the model wrote
	finalCount bool // some line was written after the stream's last event
	advised    bool // it called the advisor
}

// continues reports whether a line belongs to the last response with its id.
// Some gateways give every response the same id, and no request id.
func (resp *response) continues(line *responseLine) bool {
	last := &resp.last
	prompted := line.prompt != last.prompt
	answered := prompted || line.inputs != last.inputs
	switch {
	case line.requestID != "" && last.requestID != "" && line.requestID != last.requestID:
		return false
	case line.counts.input != last.counts.input && line.counts.known:
		// The input can change while a response streams: a server's tool adds to
		// it, and some gateways give zeros until the end.
		if answered {
			return !prompted && !last.finished() && last.counts.input == [3]int64{}
		}
		return !last.finished() || line.requestID != "" || last.counts.input == [3]int64{}
	case !answered || line.requestID != "" || line.time.Before(last.time):
		return true
	case prompted:
		return false
	}
	// The results of parallel calls come between the lines of one response.
	return !last.finished() || line.stop == last.stop && line.counts.output == last.counts.output
}

// response counts the tokens of a line of the given speaker, and returns its response and
// whether the line starts that. envelope holds the message: it is the record, or the copy
// of one in a progress record.
func (r *reader) response(rec *record, who speaker, envelope, message lazyjson.Object) (resp *response, starts bool) {
	all, usage := &r.responses, message.Object("usage")
	line := responseLine{
		speaker: who, id: cmp.Or(message.Clone("id"), envelope.Clone("requestId"), envelope.Clone("uuid")),
		requestID: envelope.Clone("requestId"), time: cmp.Or(envelope.Get("timestamp").Time(), rec.Time),
		counts: readCounts(usage), stop: strings.Clone(string(message.Get("stop_reason"))), aborted: envelope.IsTrue("isAbortedMidStream"),
		prompt: r.prompt, inputs: all.inputs[who],
	}
	if who != (speaker{}) {
		line.prompt = parse.Ref{} // a sub-agent works on through the person's next prompt
	}
	key := who.thread + "/" + who.child + "/" + line.id
	resp = all.latest.Get(key)
	if starts = resp == nil || line.id == "" || !resp.continues(&line); starts {
		earlier := resp
		resp = &response{model: message.Clone("model"), started: line.time}
		if earlier != nil && line.id != "" {
			earlier.sharesID, resp.sharesID = true, true
			earlier.markCounts()
		}
		all.lastOf[who] = resp
	}

	grew := resp.counts.known && line.counts.output > resp.counts.output
	resp.finalCount = resp.finalCount || grew || line.finished() || usage.Has("server_tool_use")
	if line.counts.known && (!resp.counts.known || grew || line.counts.output == resp.counts.output && line.finished() && !resp.last.finished()) {
		resp.counts = line.counts
		r.setCounts(resp, rec, &line, usage, message.Text("model"))
	}
	resp.last = line
	resp.measure(message.Get("content"))
	resp.markCounts()
	all.latest.Put(key, resp)
	return resp, starts
}

// setCounts gives a response the usage of one of its lines. Its first item goes ahead of
// the response, where later lines do not move it and it parts no call from its output.
func (r *reader) setCounts(resp *response, rec *record, line *responseLine, usage lazyjson.Object, model string) {
	parts := splitUsage(usage, model)
	for i, part := range parts {
		item := rec.Item(parse.TokenCount, "")
		item.Timestamp, item.Child = line.time, line.child
		item.Usage, item.Model, item.Tier = part.usage, part.model, part.tier
		switch {
		case i < len(resp.items):
			it := resp.items[i].Item()
			it.Usage, it.Record, it.Model, it.Tier = item.Usage, item.Record, strings.Clone(item.Model), strings.Clone(item.Tier)
		case i == 0 && line.child == "":
			resp.items = append(resp.items, r.b.Add(item))
		default:
			resp.items = append(resp.items, r.b.AddTrailingCount(item))
		}
	}
	for _, stale := range resp.items[len(parts):] {
		stale.Drop()
	}
	resp.items = resp.items[:len(parts)]
}

// measure notes what the model wrote on one line.
func (resp *response) measure(content lazyjson.Value) {
	for element := range content.Elements() {
		for key, value := range element.Members() {
			switch key {
			case "text", "thinking", "input":
				resp.bytes += len(value)
			case "type":
				resp.advised = resp.advised || value == `"advisor_tool_result"`
			}
		}
	}
}

const (
	// mostAtStart is above any output count that the first event of a stream gives.
	mostAtStart = 32
	// Text and code take up to about 4.5 bytes of JSON for a token. A count is
	// doubted above the first of these, and a final one above the second.
	bytesPerToken, mostBytesPerToken = 5, 12
)

// outputIsLow reports whether the client saved the output count from the start
// of the stream, and never the final one.
func (resp *response) outputIsLow() bool {
	output, bytes := resp.counts.output, int64(resp.bytes)
	if resp.last.stop == "null" && !resp.finalCount && !resp.last.aborted {
		return output <= mostAtStart || bytes/bytesPerToken > output
	}
	return resp.last.aborted || bytes/mostBytesPerToken > output
}

// markCounts names each token count of the response, and marks it if it is too low so far.
func (resp *response) markCounts() {
	id := resp.last.id
	if resp.sharesID { // a fork's copy keeps the times
		id += "@" + resp.started.Format(time.RFC3339Nano)
	}
	for i, ref := range resp.items {
		switch item := ref.Item(); {
		case i > 0 && id != "":
			item.ResponseID = fmt.Sprint(id, "/", i)
		case i > 0:
		case resp.advised && len(resp.items) == 1: // the advisor's count is missing
			item.ResponseID, item.Usage.LowerBound = id, parse.AllLow
		case resp.outputIsLow():
			item.ResponseID, item.Usage.LowerBound = id, parse.OutputLow
		default:
			item.ResponseID, item.Usage.LowerBound = id, parse.Exact
		}
	}
}
