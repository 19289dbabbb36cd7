package cline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// session is the state of reading a session's messages.
type session struct {
	b           *parse.Builder
	open        []*call // of the latest reply
	firstPrompt string
	// converted is how many of the messages were copied from a task, when that was resumed.
	converted int
}

func readSession(src *parse.Source, b *parse.Builder, document *parse.Record) {
	dir, origin := filepath.Dir(src.Path), document.Object("origin")
	stem := strings.TrimSuffix(filepath.Base(src.Path), sessionEnding)
	b.ID, b.Parent = cmp.Or(document.Clone("sessionId"), stem), origin.Clone("parentThreadId")
	b.Copy = parse.Copy{Of: cline + ":" + b.ID, Rank: rankSession}

	// A sub-agent lies in the folder of the session that started it, and has no manifest of its own.
	isMain := b.Parent == "" && document.Text("taskType") == ""
	if !isMain {
		stem = parse.Ancestor(parse.Absolute(src.Path), 1)
		b.Parent = cmp.Or(b.Parent, stem)
	}
	manifest := b.SidecarJSON(filepath.Join(dir, stem+".json")).Object()
	metadata := manifest.Object("metadata")
	b.Cwd, b.Repository = cmp.Or(manifest.Clone("cwd"), manifest.Clone("workspace_root")), strings.Clone(metadata.Get("git").Get("url").Text())
	b.SetBranch(metadata.Get("git").Get("branch").Text())

	records := elements(document.Get("messages"))
	s := &session{b: b, converted: countConverted(records)}
	messages := readMessages(records, s.converted)
	first, summary := 0, &parse.Record{}
	if isMain {
		first = s.skipCopies(manifest, messages)
		summary = compactionSummary(b.SidecarJSON(filepath.Join(dir, stem+".compaction.json")))
	}
	// The summary stands where it was made. One from before a fork belongs to the origin.
	summaryIsDue := !summary.Time.IsZero() && (first == 0 || summary.Time.After(b.StartedAt))
	for i := first; i <= len(messages); i++ {
		if summaryIsDue && (i == len(messages) || messages[i].Time.After(summary.Time)) {
			s.addCompaction(summary)
			summaryIsDue = false
		}
		if i < len(messages) {
			s.addMessage(messages[i], i < s.converted)
		}
	}
	if isMain {
		s.describeMain(manifest)
	}
	s.addWaits(manifest.Text("status"), isMain)
}

// skipCopies returns how many messages were copied from another session: by a fork, by
// the restoring of a checkpoint, or by an import from another agent.
func (s *session) skipCopies(manifest lazyjson.Object, messages []*message) int {
	metadata := manifest.Object("metadata")
	var since time.Time
	for _, origin := range []struct{ id, at lazyjson.Value }{
		{metadata.Get("importedFrom").Get("sourceSessionId"), metadata.Get("importedFrom").Get("importedAt")},
		{metadata.Get("fork").Get("forkedFromSessionId"), metadata.Get("fork").Get("forkedAt")},
		{metadata.Get("restoredFromSessionId"), manifest.Get("started_at")},
	} {
		// A copy takes over its origin's metadata, so the latest of these is its own.
		if id := origin.id.Text(); id != "" && id != s.b.ID && origin.at.Time().After(since) {
			s.b.ForkedFrom, since = strings.Clone(id), origin.at.Time()
		}
	}
	if s.b.StartedAt = since; since.IsZero() {
		return 0
	}
	if first := slices.IndexFunc(messages, func(m *message) bool { return !m.Time.Before(since) }); first >= 0 {
		return first
	}
	return len(messages)
}

// compactionSummary returns the message that stands for the earlier ones, from the file that holds the model's shortened context.
func compactionSummary(state lazyjson.Value) *parse.Record {
	for _, record := range elements(state.Get("messages")) {
		if metadata := record.Object("metadata"); metadata.Text("kind") == "compaction_summary" {
			record.Time = metadata.Get("generatedAt").Time()
			return record
		}
	}
	return &parse.Record{}
}

func (s *session) addCompaction(summary *parse.Record) {
	s.b.AddNotice(summary, "compaction", summary.Get("metadata").Get("summary").Text())
	s.b.AddUncounted(summary.Item(parse.TokenCount, ""), "the compaction")
}

func (s *session) describeMain(manifest lazyjson.Object) {
	b := s.b
	b.AddResume("cline --id %s", b.ID)
	b.Scripted, b.Unlisted = manifest.Get("interactive").IsFalse(), b.OnlyMetadata()
	if b.Process = int(manifest.Get("pid").Int()); manifest.Get("ended_at").IsString() {
		b.Process = parse.ProcessGone
	}
	title := manifest.Get("metadata").Get("title").Text()
	if !parse.TitleRepeatsPrompt(title, s.firstPrompt) {
		b.Title = strings.Clone(title)
	}
}

// addWaits marks the calls that have no result. The manifest says whether one waits for approval.
func (s *session) addWaits(status string, isMain bool) {
	if status != "" && status != "pending" && status != "running" {
		s.b.Working = false
		return
	}
	for _, c := range s.open {
		switch {
		case c.result != nil || c.isReply():
		case c.tool == askQuestion:
			c.added.Wait(parse.Pending{Question: true, Reason: c.added.Item().Questions[0].Text})
		default:
			c.added.Wait(parse.Pending{Certain: isMain && status == "pending"})
		}
	}
}
