package droid

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// reader holds what earlier lines of a session mean for later ones.
type reader struct {
	src *parse.Source
	b   *parse.Builder

	title       string
	firstPrompt string // the start of it
	lastCopied  string // the id of the last message that a fork has copied, until that is reached
	// continuesTotal says that the session was made by compacting another, whose token counts it takes over.
	continuesTotal bool
	records        int

	models []string    // all that have replied
	latest parse.Item  // where and when the latest message was
	open   []parse.Ref // the calls of the latest reply
	notice parse.Ref   // the client's latest words to the person, if nothing has followed
}

func read(src *parse.Source, b *parse.Builder) error { return b.ReadLog(&reader{src: src, b: b}) }

func (r *reader) Record(line *parse.Record) {
	line.Time = line.Get("timestamp").Time()
	switch kind := line.Text("type"); kind {
	case "session_start":
		r.header(line)
		return
	case "message":
		r.message(line)
	case "agent_turn_outcome":
		r.endTurn(line)
	case "compaction_state":
		r.continuesTotal = r.continuesTotal || r.records == 0 && r.b.ForkedFrom != "" && r.lastCopied == ""
		r.b.AddNotice(line, "compaction", strings.TrimSpace(summaryTags.Replace(line.Text("summaryText"))))
		for _, command := range line.Get("systemInfo").Get("gitInfo").Objects() {
			r.noteBranch(command.Text("cmd") + "\n" + command.Text("out"))
		}
	case "todo_state": // repeats a call
	default:
		r.b.AddUnknown(line, kind, "")
	}
	if r.records++; r.lastCopied != "" && line.Text("id") == r.lastCopied {
		r.dropCopies()
	}
}

var summaryTags = strings.NewReplacer("<summary>", "", "</summary>", "")

// header reads the first line. Its "parent" is the origin of a fork, a rewind or a compaction.
func (r *reader) header(line *parse.Record) {
	b := r.b
	b.ID, b.Cwd, b.Parent, b.ForkedFrom = line.Clone("id"), line.Clone("cwd"), line.Clone("callingSessionId"), line.Clone("parent")
	b.AddFolder(line.Text("lastCwd"))
	if r.lastCopied = line.Clone("forkedAtMessageId"); b.ForkedFrom == b.Parent {
		b.ForkedFrom = ""
	}
	for _, key := range []string{"title", "sessionTitle"} {
		if title := line.Clone(key); title != "" && title != "New Session" {
			r.title = title
		}
	}
}

// dropCopies takes back everything so far, which a fork has copied from its origin.
func (r *reader) dropCopies() {
	r.b.DropSince(0)
	r.lastCopied, r.models, r.latest, r.open, r.notice = "", nil, parse.Item{}, nil, parse.Ref{}
	r.b.Unknown, r.b.Working = nil, false
}

func (r *reader) endTurn(line *parse.Record) {
	switch reason := line.Text("reason"); {
	case slices.Contains([]string{"completed", "spec_handoff", "permission_rejected"}, reason):
	case reason == "cancelled" || reason == "process_exit":
		if !r.notice.Exists() {
			r.b.AddNotice(line, "interrupted", "")
		}
	case r.notice.Exists():
		notice := r.notice.Item()
		notice.Name, notice.Failed = parse.Label(reason), true
	default:
		r.b.AddError(line, parse.Label(reason), "")
	}
	r.open, r.notice, r.b.Working = nil, parse.Ref{}, false
}

// shownBranch matches the output of the commands by which the client tells the model of the repository.
var shownBranch = regexp.MustCompile(`git (?:status --short --branch\n## (?:No commits yet on )?|rev-parse --abbrev-ref HEAD\n)(\S+?)(?:\.\.\.|\n|$)`)

func (r *reader) noteBranch(context string) {
	if match := shownBranch.FindStringSubmatch(context); match != nil && match[1] != "HEAD" {
		r.b.SetBranch(match[1])
	}
}

func (r reader) Finish() {
	b, settings := r.b, r.settings(parse.Stem(r.src.Path))
	// A fork that has spent nothing, and lost no line, is still being copied.
	if r.lastCopied != "" && len(b.Errors) == 0 && settings.Get("tokenUsage").Get("outputTokens").Int() == 0 {
		r.dropCopies()
	}
	parse.WaitAtUnanswered(r.open, waitFor)
	if !parse.TitleRepeatsPrompt(r.title, r.firstPrompt) {
		b.Title = r.title
	}
	b.ID = cmp.Or(b.ID, parse.Stem(r.src.Path))
	b.AddResume("droid --resume %s", b.ID)
	b.Unlisted = b.OnlyMetadata()
	b.AutoApproves = settings.Text("autonomyLevel") == "high" || settings.Text("autonomyMode") == "auto-high"
	b.Scripted = b.Parent == "" && slices.ContainsFunc(settings.Get("tags").Objects(), func(tag lazyjson.Object) bool { return tag.Text("name") == "exec" })
	r.addTotal(settings)
}
