package codex

import (
	"cmp"
	"fmt"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// taskOf returns the task with this turn id, or nil.
func (r *reader) taskOf(id string) *task {
	if id != "" && id == r.task.id {
		return r.task
	}
	return r.tasks.Get(id)
}

// enterTask makes the task with this turn id the current one. Without an id it
// is always a new one.
func (r *reader) enterTask(id string) {
	r.tasks.Put(r.task.id, r.task) // its reports may still come
	if r.task = r.taskOf(id); r.task == nil {
		r.task = &task{id: strings.Clone(id)}
	}
}

func (r *reader) startTask(rec *record) {
	if r.eventless.active {
		r.showEventless()
	}
	r.eventless.promptEvent, r.eventless.replyEvent, r.eventless.thoughtEvent = false, false, false
	r.noteImportedTask(rec)
	r.markCutResponse() // the last task was killed, if it has not ended
	r.enterTask(rec.turnID)
	r.supersedeCalls()
	r.inTask, r.b.Working, r.tokens.awaitsCount = true, true, false
	r.b.AddMeta(rec, "Turn started", "")
}

func (r *reader) endTask() {
	r.showEventless()
	r.supersedeCalls()
	r.prompts.copies, r.prompts.uncopied = nil, parse.Ref{}
	r.inTask, r.b.Working, r.reviewing = false, false, false
}

// noteActivity records that the model said or did something.
func (r *reader) noteActivity(final bool) {
	r.compaction, r.tokens.awaitsCount, r.eventless.active = pairedNotice{}, true, true
	// Old clients do not mark where a task ends, but it ends with a reply.
	r.b.Working = r.inTask || !final
}

func (r *reader) completeTask(rec *record) {
	r.endTask()
	if failure := rec.body.Get("error"); !failure.IsNull() {
		r.addFailure(rec, cmp.Or(failure.Object().Text("message"), failure.Text()))
		return
	}
	r.b.AddMeta(rec, "Turn complete", "")
}

func (r *reader) abortTask(rec *record) {
	r.markCutResponse()
	r.endTask()
	text := "The turn was interrupted."
	if reason := rec.body.Text("reason"); reason != "" && reason != "interrupted" {
		text = "The turn was stopped: " + strings.ReplaceAll(reason, "_", " ") + "."
	}
	r.b.AddNotice(rec, "Interrupted", text)
}

// addFailure shows a failed request. Its message can be the server's JSON.
func (r *reader) addFailure(rec *record, message string) {
	answer := lazyjson.Embedded(message).Object()
	message = cmp.Or(answer.Object("error").Text("message"), answer.Text("message"), answer.Text("detail"), message, "The request failed.")
	r.b.Working = r.inTask
	// An error event is repeated by the end of its task.
	if last := r.b.Last(); !last.Exists() || !last.Item().Notice || last.Item().Content != message {
		r.b.AddError(rec, "Error", message)
	}
}

// rollBack withdraws the last prompts. Their tokens stay spent and their edits
// stay made, as Codex only forgets them.
func (r *reader) rollBack(rec *record) {
	r.endTask()
	count := max(0, rec.body.Get("num_turns").Int())
	live := r.prompts.live
	for left := count; left > 0 && len(live) > 0; live = live[:len(live)-1] {
		last := live[len(live)-1]
		last.SetWithdrawn(true)
		if last.Item().Command == "" { // a ! command is not a turn to Codex
			left--
		}
	}
	r.prompts.live = live
	text := fmt.Sprintf("The last %d turns were rolled back.", count)
	if count == 1 {
		text = "The last turn was rolled back."
	}
	r.b.AddNotice(rec, "Rolled back", text)
}
