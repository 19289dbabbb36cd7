package copilot

import (
	"cmp"
	"path/filepath"
	"regexp"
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

func (r *reader) readWorkspace() (w workspace, err error) {
	if !hasOwnFolder(r.src) {
		return w, nil
	}
	text, err := r.src.Sidecar(filepath.Join(filepath.Dir(r.src.Path), workspaceName)).Start(maxWorkspaceBytes)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &w)
	}
	return w, err
}

// directory returns where the agent is now. The workspace is asked only if no
// event says, since its file changes all the time and each change would cost a whole reading.
func (r *reader) directory() string {
	if r.cwd == "" && !r.askedWorkspace {
		w, _ := r.readWorkspace() // describeSession reports a failure
		r.cwd, r.askedWorkspace = w.Cwd, true
	}
	return r.cwd
}

// startRun reads the event with which a client opens the session.
func (r *reader) startRun(e *event) {
	r.interrupt()
	r.usage.startRun()
	r.moveTo(e.Object("context"))
	r.models[""] = cmp.Or(e.Clone("selectedModel"), r.models[""])
	if e.kind == "session.resume" {
		r.b.AddMeta(e, "resumed", "")
		return
	}
	r.b.ID, r.b.StartedAt = cmp.Or(r.b.ID, e.Clone("sessionId")), cmp.Or(r.b.StartedAt, e.Get("startTime").Time())
	r.b.AddMeta(e, "started", e.Text("copilotVersion"))
}

func (r *reader) moveTo(context lazyjson.Object) {
	r.cwd = cmp.Or(context.Clone("cwd"), r.cwd)
	r.b.Cwd = cmp.Or(r.b.Cwd, r.directory())
	r.b.MoveTo(r.cwd)
	r.b.SetBranch(context.Text("branch"))
	r.b.Branch = cmp.Or(context.Clone("branch"), r.b.Branch) // the latest
	// The session's repository is that of its first folder, and a later folder may be in another.
	if name, host := context.Text("repository"), context.Text("repositoryHost"); name != "" && len(r.b.Folders) == 0 && (host != "" || context.Text("hostType") != "ado") {
		r.b.Repository = cmp.Or(r.b.Repository, "https://"+cmp.Or(host, "github.com")+"/"+name)
	}
}

// A fork names its origin only in a sentence, between two titles that may hold anything.
var (
	originBetweenTitles = regexp.MustCompile(`" \(([^\s()]+)\) as "`)
	anyUUID             = regexp.MustCompile(`([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})`)
)

// fork takes back everything so far, which is a copy of another session. The
// counts so far stay known, since the fork's running totals include the copy's.
func (r *reader) fork(message string) {
	r.b.DropSince(r.inherited)
	r.inherited, r.firstPrompt, r.b.Unknown, r.b.Cwd = r.b.Len(), "", nil, r.directory()
	r.b.Folders, r.b.MovedTo = nil, ""
	clear(r.commands)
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

func (r *reader) describeSession() {
	b, src, rank := r.b, r.src, int64(rankLoneFile)
	w, err := r.readWorkspace()
	b.SidecarFailed(workspaceName, err)
	switch {
	case r.legacy:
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
	b.AddResume("copilot --resume=%s", b.ID)
	b.Cwd, b.Branch = cmp.Or(b.Cwd, w.Cwd), cmp.Or(b.Branch, w.Branch)
	// The client's default is the first prompt, which is no title.
	if title := cmp.Or(w.Name, w.Summary); w.UserNamed || parse.Subject(title) != r.firstPrompt && !envelopeOpening.MatchString(title) {
		b.Title = title
	}
	b.Unlisted = b.OnlyMetadata() && b.ForkedFrom == ""
}

var lockName = regexp.MustCompile(`^inuse\.(\d+)\.lock$`)

// lockHolder returns the pid of the client that has the session open, or had
// when it was killed. It is 0 without a lock, which not every client takes, and
// with several, of which any may be the live one.
func lockHolder(src *parse.Source) int {
	names, _ := src.SidecarNames(filepath.Dir(src.Path)) // unlisted, the holder is unknown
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
