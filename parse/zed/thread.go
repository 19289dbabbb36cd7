package zed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// thread reads one thread from its rows.
type thread struct {
	b        *parse.Builder
	document lazyjson.Object
	model    string // the latest, which is the only one that is saved
	usage    usage

	calls map[string]parse.Ref // of the last reply, by the model's own ids
}

func read(src *parse.Source, b *parse.Builder) error {
	rows, err := store.Rows(src, b)
	if err != nil {
		return err
	}
	own := &sqlitefile.Row{}
	if i := slices.IndexFunc(rows, func(row sqlitefile.Row) bool { return row.Table == threadTable.Name }); i >= 0 {
		own = &rows[i]
	}
	t := &thread{b: b, document: own.Object("data")}
	t.model = t.document.Get("model").Get("model").Text()
	t.describe(own)
	t.locate(own)
	t.usage = newUsage(t)

	for i, row := range slices.DeleteFunc(slices.Clone(rows), func(row sqlitefile.Row) bool { return row.Table == threadTable.Name }) {
		switch message := row.Record(row.Get("data")); {
		case row.Table != messageRow:
			b.AddUnknown(row.Record(row.JSON()), row.Table, "")
		case message.Has("role"):
			t.addLegacyMessage(message, i)
		default:
			t.addMessage(message)
		}
	}
	t.usage.finish()

	b.ID = cmp.Or(b.ID, parse.Stem(src.Path))
	b.Copy, b.Unlisted = parse.Copy{Of: "zed:" + b.ID, Rank: b.UpdatedAt.UnixMilli()}, b.OnlyMetadata()
	return nil
}

// placeholderTitles are what a thread is called until a model has named it.
var placeholderTitles = []string{"New Thread", "New Agent Thread"}

// describe fills in the session's own fields.
func (t *thread) describe(own *sqlitefile.Row) {
	b, updated := t.b, own.Get("updated_at").Time()
	if b.ID = own.Clone("id"); !slices.Contains(placeholderTitles, own.Text("summary")) {
		b.Title = own.Clone("summary")
	}
	b.Parent = strings.Clone(cmp.Or(own.Text("parent_id"), t.document.Get("subagent_context").Get("parent_thread_id").Text()))
	// Not every release saves each of these times, so the earliest counts.
	b.StartedAt = updated
	for _, value := range []lazyjson.Value{own.Get("created_at"), t.document.Get("initial_project_snapshot").Get("timestamp")} {
		if at := value.Time(); !at.IsZero() && (b.StartedAt.IsZero() || at.Before(b.StartedAt)) {
			b.StartedAt = at
		}
	}
	b.ActiveAt(updated)
	if damage := own.Text("damage"); damage != "" {
		b.Broken(own.Line, "the thread is damaged, so messages may be missing: "+damage)
	}
}

// locate finds the project's folders, and the branch and remote of the first.
func (t *thread) locate(own *sqlitefile.Row) {
	b, worktrees := t.b, t.document.Get("initial_project_snapshot").Get("worktree_snapshots").Objects()
	folders := strings.Split(own.Text("folder_paths"), "\n")
	if first := slices.Index(strings.Split(own.Text("folder_paths_order"), ","), "0"); first >= 0 && first < len(folders) {
		b.Cwd = strings.Clone(folders[first])
	}
	for _, worktree := range worktrees {
		folders = append(folders, worktree.Text("worktree_path"))
	}
	for _, folder := range folders {
		b.Cwd = cmp.Or(b.Cwd, strings.Clone(folder))
		b.AddFolder(folder)
	}

	var git lazyjson.Object
	if i := slices.IndexFunc(worktrees, func(w lazyjson.Object) bool { return w.Text("worktree_path") == b.Cwd }); i >= 0 {
		git = worktrees[i].Object("git_state")
	}
	b.Repository = git.Clone("remote_url")
	b.SetBranch(cmp.Or(own.Text("worktree_branch"), git.Text("current_branch")))
	if strings.HasPrefix(b.Cwd, "/") {
		b.Resume.URL = (&url.URL{Scheme: "zed", Host: "file", Path: b.Cwd}).String()
	}
}

// resolve returns the file that a tool's path names. Such a path starts with the name of one of the project's folders.
func (t *thread) resolve(path string) string {
	if path == "" {
		return ""
	}
	name, rest := path, "."
	if i := strings.IndexAny(path, `/\`); i >= 0 {
		name, rest = path[:i], cmp.Or(path[i+1:], ".")
	}
	for _, folder := range slices.Concat([]string{t.b.Cwd}, t.b.Folders) {
		if name != "" && name == parse.BaseName(folder) {
			return parse.ResolvePath(folder, rest)
		}
	}
	return parse.ResolvePath(t.b.Cwd, path)
}
