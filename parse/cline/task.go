package cline

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// task is the state of reading a task's folder.
type task struct {
	b   *parse.Builder
	dir string

	open            *request          // whose calls and tokens are still to be added
	models          []lazyjson.Object // Cline's later changes of model, oldest first
	model, provider string
	children        []string // Roo Code's subtasks that no call has been found to start yet

	lastReply, lastProgress string
}

func readTask(src *parse.Source, b *parse.Builder, document *parse.Record) {
	t := &task{b: b, dir: filepath.Dir(src.Path)}
	rows, requests := groupRows(elements(document.Raw))
	records := elements(t.sidecar("api_conversation_history.json"))
	messages := readMessages(records, len(records))
	assignReplies(requests, messages)
	for i, r := range requests {
		var next *request
		if i+1 < len(requests) {
			next = requests[i+1]
		}
		r.joinCalls(next)
	}
	t.describe(src, rows, requests, messages)

	for i, r := range rows {
		t.addRow(r, i == 0)
	}
	if t.closeRequest(); len(rows) > 0 {
		t.addWait(rows[len(rows)-1])
	}
	b.Unlisted = b.OnlyMetadata()
}

func (t *task) sidecar(name string) lazyjson.Value {
	return t.b.SidecarJSON(filepath.Join(t.dir, name))
}

// describe sets the session's own fields.
func (t *task) describe(src *parse.Source, rows []*row, requests []*request, messages []*message) {
	b, path := t.b, parse.Absolute(src.Path)
	entry, metadata := t.sidecar("history_item.json").Object(), t.sidecar("task_metadata.json").Object()
	inRooCLI := parse.Ancestor(path, 4) == rooCLIDir

	// Only the path tells Roo Code from Kilo Code. Elsewhere, a task shows by its first row whether it is Cline's.
	if b.Agent = extensionAgent(parse.Ancestor(path, 3)); b.Agent == "" {
		b.Agent = cline
		if inRooCLI || entry != nil || len(requests) > 0 && requests[0].info.Has("apiProtocol") && rows[0].kind != "task" {
			b.Agent = roo
		}
	}
	b.ID, b.Parent, t.children = parse.Ancestor(path, 1), entry.Clone("parentTaskId"), entry.Get("childIds").Texts()
	if b.Copy = (parse.Copy{Of: b.Agent + ":" + b.ID, Rank: rankTask}); filepath.Base(path) == earlyRowsName {
		b.Copy.Rank = rankEarlyTask
	}

	b.Cwd, t.models = entry.Clone("workspace"), metadata.Get("model_usage").Objects()
	if len(messages) > 0 {
		describeWorkspace(b, environment(messages[0]))
	}
	b.Cwd = cmp.Or(b.Cwd, listedFolder(path))

	editor, onServer, inEditor := parse.EditorOf(parse.AncestorPath(path, 5))
	switch {
	case inRooCLI:
		b.AddResume("roo --session-id %s", b.ID)
	case strings.HasPrefix(firstElement(metadata.Get("environment_history")).Get("host_name").Text(), "Cline CLI"):
		b.AddResume("cline -T %s", b.ID)
	case inEditor && !onServer && b.Cwd != "":
		b.Resume.URL = (&url.URL{Scheme: editor.Scheme, Host: "file", Path: "/" + strings.TrimPrefix(strings.ReplaceAll(b.Cwd, `\`, "/"), "/")}).String()
	}
}

// environment returns the description of the workspace that the client appends to each message.
func environment(m *message) string {
	for _, text := range m.body.Texts {
		if strings.HasPrefix(text, "<environment_details>") {
			return text
		}
	}
	return ""
}

var workingFolder = regexp.MustCompile(`\n# Current Work(?:ing|space) Directory \((.*)\) Files`)

// describeWorkspace reads the folders that the first message names. With several, Cline calls the main one by its name alone.
func describeWorkspace(b *parse.Builder, environment string) {
	var main string
	if match := workingFolder.FindStringSubmatch(environment); match != nil {
		main = match[1]
	}
	name, byName := strings.CutPrefix(main, "Primary: ")
	if !byName {
		b.Cwd = cmp.Or(b.Cwd, strings.Clone(main))
	}
	_, configuration, _ := strings.Cut(environment, "\n# Workspace Configuration\n")
	workspaces := lazyjson.Parse(configuration).Get("workspaces").Object()
	for _, workspace := range workspaces {
		if len(workspaces) == 1 || workspace.Get("hint").Text() == name {
			b.Cwd = cmp.Or(b.Cwd, strings.Clone(workspace.Key))
			_, remote, _ := strings.Cut(firstElement(workspace.Get("associatedRemoteUrls")).Text(), ": ") // "origin: URL"
			b.Repository = strings.Clone(remote)
		}
	}
	for _, workspace := range workspaces {
		if len(workspaces) > 1 {
			b.AddFolder(workspace.Key)
		}
	}
}

// taskLists has the folder of each task in Cline's list of them.
var taskLists = parse.SharedFile[map[string]string]{Read: func(src *parse.Source) (map[string]string, error) {
	text, err := src.Text()
	folders := map[string]string{}
	for _, entry := range lazyjson.Parse(text).Objects() {
		folders[entry.Clone("id")] = entry.Clone("cwdOnTaskInitialization")
	}
	return folders, err
}}

// listedFolder returns a task's folder from that list, for a task that has lost its messages.
func listedFolder(path string) string {
	if parse.Ancestor(path, 2) != tasksDir {
		return ""
	}
	folders, _ := taskLists.Get(filepath.Join(path, "..", "..", "..", "state", "taskHistory.json"))
	return folders[parse.Ancestor(path, 1)]
}

// followModel notes which model is at work. Cline's rows name it since late 2025, and before
// that its metadata did. The forks name it in what they send.
func (t *task) followModel(r *row) {
	for len(t.models) > 0 && (t.model == "" || !t.models[0].Get("ts").Time().After(r.Time)) {
		t.model, t.provider, t.models = t.models[0].Text("model_id"), t.models[0].Text("model_provider_id"), t.models[1:]
	}
	if info := r.Object("modelInfo"); info != nil {
		t.model, t.provider = info.Text("modelId"), info.Text("providerId")
	}
	t.model = cmp.Or(r.request.model, t.model)
}
