package copilot

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// workspace is the workspace.yaml beside a session's events.
type workspace struct {
	Name, Summary string // the title, in recent and in old clients
	UserNamed     bool   `yaml:"user_named"`
	Cwd, Branch   string
}

// maxWorkspaceBytes allows for a title that is a whole pasted prompt.
const maxWorkspaceBytes = 256 << 10

func hasOwnFolder(src *parse.Source) bool { return filepath.Base(src.Path) == eventsName }

func readWorkspace(src *parse.Source, b *parse.Builder) workspace {
	var w workspace
	if !hasOwnFolder(src) {
		return w
	}
	text, err := src.Side(filepath.Join(filepath.Dir(src.Path), "workspace.yaml")).Start(maxWorkspaceBytes)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &w)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.Broken(0, "workspace.yaml cannot be read: "+parse.Excerpt(err.Error(), 300))
	}
	return w
}

// startRun reads the event with which a client opens the session.
func (r *reader) startRun(e *event) {
	r.interrupt()
	r.usage.startRun()
	r.moveTo(e.Object.Object("context"))
	r.models[""] = cmp.Or(e.Kept("selectedModel"), r.models[""])
	if e.kind == "session.resume" {
		r.meta(e, "resumed", "")
		return
	}
	r.b.ID, r.b.StartedAt = cmp.Or(r.b.ID, e.Kept("sessionId")), cmp.Or(r.b.StartedAt, e.Get("startTime").Time())
	r.meta(e, "started", e.Text("copilotVersion"))
}

func (r *reader) moveTo(context lazyjson.Object) {
	r.cwd = cmp.Or(context.Kept("cwd"), r.cwd)
	r.b.Cwd = cmp.Or(r.b.Cwd, r.cwd)
	r.b.Branch = cmp.Or(context.Kept("branch"), r.b.Branch)
}

// A fork names its origin only in a sentence, between two titles that may hold anything.
var (
	originBetweenTitles = regexp.MustCompile(`" \(([^\s()]+)\) as "`)
	anyUUID             = regexp.MustCompile(`([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})`)
)

// fork takes back everything so far, which is a copy of another session. The
// ledger stays, since the fork's running totals include the copy's.
func (r *reader) fork(message string) {
	items := r.b.Items()
	for _, item := range items[r.inherited:] {
		r.b.Drop(item)
	}
	r.inherited, r.b.Unknown, r.b.Cwd = len(items), nil, r.cwd
	r.calls, r.commands = map[string]*call{}, map[string]*parse.Item{}
	r.interrupt()
	for _, pattern := range []*regexp.Regexp{originBetweenTitles, anyUUID} {
		if match := pattern.FindStringSubmatch(message); match != nil {
			r.b.ForkedFrom = match[1]
			return
		}
	}
}

// The ranks of one session's files. Resuming converts it, and may leave the old file.
const (
	rankLegacy = iota + 1
	rankLoneFile
	rankFolder
)

// isResumable keeps an id from passing for an option, or for more than one word.
var isResumable = regexp.MustCompile(`^\w[\w.-]*$`).MatchString

func (r *reader) finishSession(src *parse.Source, w workspace, legacy bool) {
	b, rank := r.b, int64(rankLoneFile)
	switch {
	case legacy:
		rank = rankLegacy
	case hasOwnFolder(src):
		rank = rankFolder
		b.ID = cmp.Or(b.ID, parse.Ancestor(parse.Absolute(src.Path), 1))
		b.Process = lockHolder(src)
	}
	if r.closed {
		b.Process = parse.ProcessGone
	}
	if b.ID != "" {
		b.Copy = parse.Copy{Of: "copilot:" + b.ID, Rank: rank}
	}
	if isResumable(b.ID) {
		b.Resume.Commands = [][]string{{"copilot", "--resume=" + b.ID}}
	}
	b.Cwd, b.Branch = cmp.Or(b.Cwd, w.Cwd), cmp.Or(b.Branch, w.Branch)

	items := b.Items()[r.inherited:]
	b.Title = cmp.Or(w.Name, w.Summary)
	first := slices.IndexFunc(items, func(it *parse.Item) bool { return it.StartsTurn() && it.Origin == "" })
	if first >= 0 && !w.UserNamed && parse.Excerpt(b.Title, maxSubjectRunes) == parse.Excerpt(items[first].Content, maxSubjectRunes) {
		b.Title = "" // the client's default, which is no title
	}
	b.Unlisted = len(b.Errors) == 0 && len(b.Unknown) == 0 && b.ForkedFrom == "" &&
		!slices.ContainsFunc(items, func(it *parse.Item) bool { return it.Type != parse.Meta })
}

var lockName = regexp.MustCompile(`^inuse\.(\d+)\.lock$`)

// lockHolder returns the pid of the client that has the session open, or had
// when it was killed. It is 0 without a lock, which not every client takes, and
// with several, of which any may be the live one.
func lockHolder(src *parse.Source) int {
	names, _ := src.SideNames(filepath.Dir(src.Path)) // unlisted, the holder is unknown
	var pids []int
	for _, name := range names {
		if match := lockName.FindStringSubmatch(name); match != nil {
			if pid, err := strconv.Atoi(match[1]); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	if len(pids) != 1 {
		return 0
	}
	return pids[0]
}
