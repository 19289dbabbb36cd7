package usage

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/roots"
)

// home is a scratch home folder with a real index of its transcripts.
type home struct {
	*Reporter
	lib *search.Library
	t   testing.TB
	dir string
}

func newHome(t testing.TB) *home {
	h := &home{t: t, dir: t.TempDir()}
	setup, err := roots.Load(parse.Env{OS: "linux", Home: h.dir, Getenv: func(string) string { return "" }}, h.path("settings.json"))
	must(t, err)
	lib, err := search.Open(search.Options{Dir: t.TempDir(), Roots: setup.Roots()})
	must(t, err)
	t.Cleanup(func() { lib.Close() })
	h.lib, h.Reporter = lib, NewReporter(lib, h.path("prices.json"))
	return h
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (h *home) path(name string) string { return filepath.Join(h.dir, filepath.FromSlash(name)) }

func (h *home) write(name string, lines ...string) {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func (h *home) refresh() {
	h.t.Helper()
	_, err := h.lib.Refresh(h.t.Context(), false)
	must(h.t, err)
}

// ask reads the transcripts, and reports on every day in UTC unless the query has a period.
func (h *home) ask(q Query) *Report {
	h.t.Helper()
	h.refresh()
	q.Period, q.Sessions = cmp.Or(q.Period, h.period("all", "", time.UTC)), cmp.Or(q.Sessions, 100)
	report, err := h.Report(h.t.Context(), q)
	must(h.t, err)
	return report
}

func (h *home) period(from, to string, zone *time.Location) Period {
	h.t.Helper()
	period, err := ReadPeriod(from, to, noon.In(zone))
	must(h.t, err)
	return period
}

func (h *home) session(key string) Session {
	h.t.Helper()
	h.refresh()
	s, err := h.Session(h.lib.Snapshot().Session(key))
	must(h.t, err)
	return s
}

// outputs writes each row as its name and output tokens: "a=5 b=?".
func outputs(rows []Row) string {
	var words []string
	for _, row := range rows {
		words = append(words, row.Name+"="+cmp.Or(ifKnown(row.Output.Known, fmt.Sprint(row.Output.Value)), "?"))
	}
	return strings.Join(words, " ")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// at is the time so many hours after noon.
func at(hours int) string { return noon.Add(time.Duration(hours) * time.Hour).Format(time.RFC3339) }

// claude writes a Claude Code session of the project "shop".
func (h *home) claude(name string, lines ...string) {
	h.write(".claude/projects/-shop/"+name+".jsonl", lines...)
}

func prompt(session, when string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":"/shop","timestamp":%q,"message":{"role":"user","content":"Go on"}}`, session, when)
}

// response is one line of a response, with the members of its usage object.
func response(session, when, id, model, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":%q,"timestamp":%q,"message":{"role":"assistant","id":%q,"model":%q,"content":[{"type":"text","text":"Done"}],"usage":{%s}}}`,
		session, when, id, model, usage)
}

func reply(session, when, id string, output int) string {
	return response(session, when, id, "claude-haiku-4-5", fmt.Sprintf(`"input_tokens":100,"output_tokens":%d`, output))
}

// codex writes a rollout. Each record is a type, a space and a payload.
func (h *home) codex(id, when string, records ...string) {
	var lines []string
	for _, record := range records {
		kind, payload, _ := strings.Cut(record, " ")
		lines = append(lines, fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":%s}`, when, kind, payload))
	}
	h.write(".codex/sessions/2026/03/10/rollout-2026-03-10T12-00-00-"+id+".jsonl", lines...)
}

// thread is a Codex id that was made so many hours after noon.
func thread(hours int) string {
	millis := fmt.Sprintf("%012x", noon.Add(time.Duration(hours)*time.Hour).UnixMilli())
	return millis[:8] + "-" + millis[8:] + "-7000-8000-000000000000"
}

func header(hours int, more string) string {
	return fmt.Sprintf(`session_meta {"id":%q,"timestamp":%q,"cwd":"/api"%s}`, thread(hours), at(hours), more)
}

const (
	asks = `event_msg {"type":"user_message","message":"Go on"}`
	uses = `turn_context {"model":"gpt-5"}`
)

func starts(turn string) string {
	return fmt.Sprintf(`event_msg {"type":"task_started","turn_id":%q}`, turn)
}

func codexUsage(output int) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":1}`, 10*output, 6*output, output)
}

func counts(last, total int) string {
	return fmt.Sprintf(`event_msg {"type":"token_count","info":{"last_token_usage":%s,"total_token_usage":%s}}`, codexUsage(last), codexUsage(total))
}

func usageRecord(turn, id string, output int) string {
	return fmt.Sprintf(`token_usage_record {"turn_id":%q,"response_id":%q,"usage":%s}`, turn, id, codexUsage(output))
}

// vscode writes a chat, of requests that each have the given members.
func (h *home) vscode(id string, hours int, requests ...string) {
	for i, members := range requests {
		requests[i] = fmt.Sprintf(`{"timestamp":%d,"modelId":"copilot/gpt-5","message":{"text":"Go on"},"response":[{"value":"Done"}],%s}`, noon.UnixMilli(), members)
	}
	h.write(".config/Code/User/globalStorage/emptyWindowChatSessions/"+id+".json", fmt.Sprintf(
		`{"version":3,"responderUsername":"GitHub Copilot","sessionId":%q,"creationDate":%d,"requests":[%s]}`,
		id, noon.Add(time.Duration(hours)*time.Hour).UnixMilli(), strings.Join(requests, ",")))
}
