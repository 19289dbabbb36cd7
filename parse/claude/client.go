package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
)

// noteDirectory follows /cd, and not the shell, whose directory the records have too.
func (r *reader) noteDirectory(dir string) {
	if dir == "" || dir == r.origins.cwd {
		return
	}
	r.origins.cwd = strings.Clone(dir)
	if r.b.Cwd = cmp.Or(r.b.Cwd, r.origins.cwd); r.origins.moving {
		r.b.MoveTo(dir)
	}
	r.origins.moving = false
}

// noteClient reads how the session is being run. One that a person has taken part in is not scripted.
func (r *reader) noteClient(rec *record) {
	if rec.kind != "user" || rec.IsTrue("isSidechain") {
		return
	}
	r.noteMode(rec.Text("permissionMode"))
	if entrypoint := rec.Text("entrypoint"); entrypoint != "" {
		unattended := entrypoint == "sdk-cli" || entrypoint == "claude-code-github-action"
		r.b.Scripted = unattended && (r.b.Scripted || !r.prompt.Exists())
		r.b.InDesktopApp = (strings.HasPrefix(entrypoint, "claude-desktop") || entrypoint == "local-agent") && sparesDesktopSessions(rec.Text("version"))
	}
}

// sparesDesktopSessions reports whether a client is 2.1.248 or later. Older ones delete the desktop app's sessions like any others.
func sparesDesktopSessions(version string) bool {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &parts[0], &parts[1], &parts[2]) // an unknown version counts as old
	return slices.Compare(parts, []int{2, 1, 248}) >= 0
}

func (r *reader) noteMode(mode string) {
	if mode != "" {
		r.b.AutoApproves = mode == "bypassPermissions" || mode == "dontAsk"
	}
}

// noteState takes what a bookkeeping record says about the session.
func (r *reader) noteState(rec *record) {
	switch rec.kind {
	case "permission-mode":
		r.noteMode(rec.Text("permissionMode"))
	case "relocated":
		r.b.MoveTo(rec.Text("relocatedCwd"))
	case "worktree-state":
		worktree := rec.Object("worktreeSession")
		setLatest(&r.b.Repository, worktree.Text("originalCwd"))
		r.b.AddFolder(worktree.Text("worktreePath"))
	case "continued-in":
		r.b.AddRelation(parse.Relation{Key: rec.Text("continuedInSessionId")})
	}
}
