// Package qwen reads the sessions of Qwen Code.
package qwen

import (
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/gemini"
	"turnlog/parse/lazyjson"
)

// Format describes Qwen Code to the rest of turnlog.
var Format = &parse.Format{
	Name:       "qwen",
	Label:      "Qwen Code",
	Version:    1,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Excludes:   excludes,
	Skips:      skips,
	Recognises: recognises,
	Read:       read,
	OwnFiles:   []string{".qwen/plans", ".qwen/projects", ".qwen/tmp"},
}

const (
	homeDir      = ".qwen"
	projectsDir  = "projects" // has <project>/<chatsDir>/<id>.jsonl and <project>/<subagentsDir>/<id>/agent-*.jsonl
	tempDir      = "tmp"      // has long outputs, and the chats of the first releases
	chatsDir     = "chats"
	archiveDir   = "archive" // in chatsDir
	subagentsDir = "subagents"
)

// roots keeps the home among them when sessions have been moved out of it, since the earlier ones stay there.
func roots(env parse.Env) []parse.Root {
	home, moved := env.Variable("QWEN_HOME", homeDir), parse.Folder{}
	home.Dir = env.ExpandHome(home.Dir)
	if env.Getenv("QWEN_RUNTIME_DIR") != "" {
		moved = env.Variable("QWEN_RUNTIME_DIR")
	} else if home.Dir != "" {
		moved.Dir = gemini.ReadSettings(home.Join("settings.json").Dir).Get("advanced", "runtimeOutputDir").Text()
		moved.Why = "set by advanced.runtimeOutputDir"
	}
	if moved.Dir = env.ExpandHome(moved.Dir); filepath.IsAbs(moved.Dir) && filepath.Clean(moved.Dir) != filepath.Clean(home.Dir) {
		home = home.Optional()
	} else {
		moved.Dir = "" // a relative path is inside each project
	}
	early := env.InHome(homeDir).Because("used by the first releases").Root("qwen-early", tempDir)
	early.Needs = early.Dir
	return parse.Roots(home.Root("qwen", projectsDir), moved.Root("qwen-runtime", projectsDir), early)
}

// projectFolder returns the folder of a log's project, or "" for a file that was taken out of it.
func projectFolder(path string) string {
	switch dir := filepath.Dir(path); {
	case filepath.Base(dir) == chatsDir:
		return filepath.Dir(dir)
	case parse.Ancestor(dir, 1) == subagentsDir, parse.Ancestor(dir, 1) == chatsDir && filepath.Base(dir) == archiveDir:
		return parse.AncestorPath(dir, 2)
	}
	return ""
}

func claims(path string) bool {
	return projectFolder(path) != "" && (filepath.Ext(path) == ".jsonl" || gemini.Format.Claims(path))
}

func owns(path string) bool { return claims(path) && parse.Ancestor(projectFolder(path), 2) == homeDir }

func excludes(path string) bool {
	if stem, isLedger := strings.CutSuffix(filepath.Base(path), ".ledger.jsonl"); isLedger {
		return parse.IsUUID(stem)
	}
	return filepath.Base(path) == "usage_record.jsonl" && parse.Ancestor(path, 1) == homeDir
}

// skips leaves out the rest of the home and of a project's folder. A repository's own
// folder of the same name has worktrees, which are no place for transcripts either.
func skips(dir string) bool {
	switch name := filepath.Base(dir); {
	case parse.Ancestor(dir, 1) == homeDir:
		return slices.Contains([]string{"debug", "extensions", "file-history", "skills", "todos", "worktrees"}, name)
	case parse.Ancestor(dir, 3) == homeDir && (parse.Ancestor(dir, 2) == projectsDir || parse.Ancestor(dir, 2) == tempDir):
		return name != chatsDir && name != subagentsDir
	}
	return false
}

func recognises(head string) parse.Match {
	if top := lazyjson.Parse(head).Object(); top.Has("projectHash") {
		match := parse.NoMatch
		for message := range top.Get("messages").Elements() {
			switch message.Get("type").Text() {
			case "qwen":
				return parse.Certain
			case "gemini":
				return parse.NoMatch
			}
			match = parse.Possible // before the first reply, it could be Gemini CLI's too
		}
		return match
	}
	return parse.MatchLines(head, func(line lazyjson.Object) parse.Match {
		return parse.CertainIf(line.Has("parentUuid") && (line.Object("message").Has("parts") || line.Has("systemPayload")))
	})
}

func read(src *parse.Source, b *parse.Builder) error {
	head, err := src.Start(1 << 10)
	if err != nil {
		return err
	}
	if lazyjson.Parse(head).Object().Has("projectHash") {
		return gemini.Format.Read(src, b)
	}
	return b.ReadLog(&reader{src: src, b: b})
}
