// Package parse holds the transcript model that every agent's format is read
// into, and the tools that the readers in its sub-packages share.
package parse

import (
	"hash/crc32"
	"time"

	"turnlog/parse/testrun"
)

// Session is one transcript. Its JSON form is what `export --format json` prints.
type Session struct {
	ID         string    `json:"id"`
	Agent      string    `json:"agent"`
	Title      string    `json:"title,omitempty"`
	Cwd        string    `json:"cwd,omitempty"`
	Branch     string    `json:"branch,omitempty"`
	Parent     string    `json:"parent,omitempty"`     // the session that started this sub-agent
	ForkedFrom string    `json:"forkedFrom,omitempty"` // the session whose history this one starts from
	Continues  string    `json:"continues,omitempty"`  // the session whose approved plan this one carries out
	StartedAt  time.Time `json:"startedAt,omitzero"`
	UpdatedAt  time.Time `json:"updatedAt,omitzero"` // the last activity that the transcript records
	Usage      *Usage    `json:"usage,omitempty"`
	Turns      []Turn    `json:"turns"`
	Pending    []Pending `json:"pending,omitempty"`
	Errors     []Error   `json:"errors,omitempty"`

	// Branches are all those that the session worked on, in order of first use. The Builder sets them.
	Branches []string `json:"branches,omitempty"`
	// Folders are working folders besides Cwd: those moved to, in order, or a multi-root workspace's.
	Folders []string `json:"folders,omitempty"`
	// MovedTo is the folder that the session moved to last, if it did. It is one of Folders, or Cwd again.
	MovedTo string `json:"movedTo,omitempty"`
	// ProjectKey is equal for the sessions of one repository. No reader sets it, since it depends on the other sessions.
	ProjectKey string `json:"project,omitempty"`
	// Repository is the URL of the remote, or the path of the main checkout, where the transcript records one.
	// The Builder takes any credentials out of it.
	Repository string `json:"repository,omitempty"`

	// Outcomes are set by the Builder.
	Outcomes

	// Process is the id of the client that has the session open, where the
	// agent records one: 0 if it does not, and ProcessGone if none has.
	Process int `json:"-"`
	// Alias is a second address of the form "a/b", by the agent's own names.
	Alias  string `json:"alias,omitempty"`
	Resume Resume `json:"resume,omitzero"`
	// Unknown counts the records that the reader has no rule for, by type.
	Unknown map[string]int `json:"unknownRecords,omitempty"`

	// Preview is a longer start of the prompt that an Untitled session is named after, and
	// TypedPrompts counts those that a person typed. The Builder sets all three.
	Preview      string `json:"-"`
	TypedPrompts int    `json:"typedPrompts,omitempty"`

	Copy      Copy       `json:"-"`
	Relations []Relation `json:"-"`
	// TurnOrdinals has the agent's own number for the record that starts each turn, from turn 1. See SeeksReverts.
	TurnOrdinals []int       `json:"-"`
	Renumbering  Renumbering `json:"-"`

	// Scripted marks a run that no person attended, such as `claude -p`.
	Scripted bool `json:"scripted,omitempty"`
	// AutoApproves says that the session's latest mode never asks for permission.
	AutoApproves bool `json:"autoApproves,omitempty"`
	// Working says that the transcript stops in the middle of a turn. Only its
	// age tells whether the agent is still at it.
	Working bool `json:"working,omitempty"`
	// Unlisted marks a session that the client started for itself, such as a
	// warm-up. It stays reachable by its link, and is searched only if asked for by id.
	Unlisted bool `json:"unlisted,omitempty"`
	// EarlierVersion says that these are turns which only a kept copy still has.
	EarlierVersion bool `json:"earlierVersion,omitempty"`
	// Untitled says that Title was made from a prompt.
	Untitled bool `json:"untitled,omitempty"`
	// InDesktopApp says that the session falls under Retention.InDesktopApp.
	InDesktopApp bool `json:"-"`
}

// ProcessGone is the Process of a session that its client is known to have left.
const ProcessGone = -1

// Copy ranks the files in which an agent holds one and the same session. Of
// those with the same non-empty Of, only the highest Rank is shown.
type Copy struct {
	Of   string
	Rank int64
}

// CopyIn ranks a session that is stored in its project's folder, and so in each copy of that
// folder. The one that has come furthest is shown, and then the one with the shortest path.
func CopyIn(dir, id string, progress int64) Copy {
	const most = 1<<12 - 1
	return Copy{Of: id, Rank: progress<<28 | int64(most-min(len(dir), most))<<16 | int64(uint16(crc32.ChecksumIEEE([]byte(dir))))}
}

// Resume says how to continue a session in its own client.
type Resume struct {
	// Commands are argument lists to run in order, in the session's Cwd.
	// Whoever prints them must quote them.
	Commands [][]string `json:"commands,omitempty"`
	// URL opens the session's workspace in an editor.
	URL string `json:"url,omitempty"`
}

// Turn is a prompt and all that follows it. Turn 0 holds what came before the
// first prompt, and exists only if something did.
type Turn struct {
	ID        int       `json:"id"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	Withdrawn bool      `json:"withdrawn,omitempty"` // rewound or rolled back
	Items     []Item    `json:"items"`
}

// ClosingReply returns the agent's last reply in the turn, or nil. Final says that no call follows it.
func (t *Turn) ClosingReply() (reply *Item, final bool) {
	final = true
	for i := len(t.Items) - 1; i >= 0; i-- {
		switch item := &t.Items[i]; {
		case item.ParentCallID != "":
		case item.Type == Assistant:
			return item, final
		case item.Type == ToolCall && len(item.Plan) == 0: // ticking off a plan is no further work
			final = false
		}
	}
	return nil, false
}

// Type is the kind of an item.
type Type string

const (
	User       Type = "user"
	Assistant  Type = "assistant"
	Thought    Type = "thought"
	ToolCall   Type = "tool_call"
	ToolOutput Type = "tool_output"
	TokenCount Type = "token_count"
	Meta       Type = "meta"
)

// Origin marks a prompt or call that was not an ordinary one.
type Origin string

const (
	FromCommand Origin = "command" // a slash or ! command; on a meta item, what a ! command printed
	FromAgent   Origin = "agent"   // another agent: the task given to a sub-agent, a teammate's message
	FromClient  Origin = "client"  // a button, a hook, a scheduler, or the program itself
)

// Item is one thing that was said or done.
type Item struct {
	Type      Type      `json:"type"`
	Seq       int       `json:"seq"`            // counts from 1 within the turn
	Line      int       `json:"line,omitempty"` // in the source, where there is one
	Timestamp time.Time `json:"timestamp,omitzero"`
	// Content is Markdown in a reply or thought; the arguments of a
	// call, as JSON where the tool takes JSON; and plain text otherwise.
	Content string `json:"content"`
	// Name is the tool of a call or output, or a short label for a meta item or for
	// the sender of a prompt that has an Origin.
	Name         string  `json:"name,omitempty"`
	CallID       string  `json:"callId,omitempty"`
	ParentCallID string  `json:"parentCallId,omitempty"` // the call inside which this happened
	Origin       Origin  `json:"origin,omitempty"`
	Model        string  `json:"model,omitempty"` // of a reply or token count
	Images       []Image `json:"images,omitempty"`
	// Branch is the git branch from this item to the end of its turn, or to the next
	// item that has one. A reader calls Builder.SetBranch and leaves this alone.
	Branch string `json:"branch,omitempty"`

	// Command is the shell command of a call. On a prompt it marks a ! command,
	// whose Content is then plain text and may include the output.
	Command string `json:"command,omitempty"`
	// Subject is what a call is about, in a few words: a query, a URL, a task.
	// A call needs none if its Command, Edits or Paths say it.
	Subject string   `json:"subject,omitempty"`
	Paths   []string `json:"paths,omitempty"` // files that a call read, or a prompt attached
	Edits   []Edit   `json:"edits,omitempty"`
	Plan    []Step   `json:"plan,omitempty"`
	// Proposal and Questions are what a call or notice puts to the person, with their answer. A
	// prompt has a Proposal if it hands a plan to a fresh context, and a reply if it is a plan.
	Proposal  *Proposal  `json:"proposal,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// Failed is an error, a refusal or a non-zero exit. A call and its outputs
	// share it, and a notice of a failed request has it too.
	Failed   bool `json:"failed,omitempty"`
	ExitCode *int `json:"exitCode,omitempty"`
	// Child is the id of the sub-agent session that a call started. On a token
	// count, it says that the tokens are that session's, and repeated here.
	Child string `json:"child,omitempty"`

	// Polls is the command, started by an earlier call, of which this call fetches more output.
	Polls string `json:"polls,omitempty"`
	// The Builder derives these from a command and its output, unless the reader has set them.
	Tests        *testrun.Result `json:"tests,omitempty"`
	Commits      []Commit        `json:"commits,omitempty"`
	PullRequests []PullRequest   `json:"pullRequests,omitempty"`
	// Copied marks an item that a fork took from its origin, and that is not the fork's own work.
	Copied bool `json:"copied,omitempty"`

	// Notice marks a meta item that a reader needs in order to follow the
	// conversation: an interruption, an error, a compaction, a question.
	// Notices are always shown and can be searched; other meta items are neither.
	Notice bool `json:"notice,omitempty"`

	Usage *Usage `json:"usage,omitempty"` // of a token count: one model response
	// ResponseID names that response, so that copies of it count once.
	ResponseID string `json:"responseId,omitempty"`
	// Summed says that Usage covers several responses, and so is no context's
	// length. It also covers the earlier turns that have no token count.
	Summed bool `json:"summed,omitempty"`
	// Tier names the service, if it is not the standard one and so has its own
	// price: "fast", "priority", "flex". Several are joined by "+".
	Tier string `json:"tier,omitempty"`

	// Record is where the item's raw JSON stands in the source. A format whose
	// items are not lines of a file sets Raw instead.
	Record Span   `json:"-"`
	Raw    string `json:"-"`
}

// StartsTurn reports whether a new turn begins with the item.
func (it *Item) StartsTurn() bool { return it.Type == User && it.ParentCallID == "" }

// Pending is a call or question that waits for the person.
type Pending struct {
	CallID  string `json:"callId,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Command string `json:"command,omitempty"`
	Cwd     string `json:"cwd,omitempty"`
	Reason  string `json:"reason,omitempty"` // or the text of the question
	// Certain says that the file records a wait. Otherwise it only shows a call
	// without a result, which may just as well be running.
	Certain  bool      `json:"certain"`
	Question bool      `json:"question,omitempty"` // an answer is wanted, not an approval
	Since    time.Time `json:"since,omitzero"`     // zero if the file does not say
	Turn     int       `json:"turn"`
	Seq      int       `json:"seq,omitempty"`

	// LikelyAfter is how long an uncertain call must go without a result before it is likelier to
	// wait than to run. It is 0 for one that never asks, or that is queued. The Builder sets it.
	LikelyAfter time.Duration `json:"-"`
}

// Error is a part of a transcript that could not be read.
type Error struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}
