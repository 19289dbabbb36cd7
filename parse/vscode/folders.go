package vscode

import (
	"path/filepath"
	"strings"

	"turnlog/parse"
)

// The folders below User that lead to chats.
const (
	chatsDir        = "chatSessions"            // in each workspace's folder
	emptyWindowsDir = "emptyWindowChatSessions" // in globalStorage
)

func roots(env parse.Env) (found []parse.Root) {
	for _, editor := range parse.Editors {
		if !editor.Fork {
			found = append(found, editor.UserFolders(env)...)
		}
	}
	return found
}

func owns(path string) bool { return holdsChats(parse.Ancestor(path, 1)) }

func holdsChats(name string) bool { return name == chatsDir || name == emptyWindowsDir }

func claims(path string) bool {
	ext := filepath.Ext(path)
	return ext == ".jsonl" || ext == ".json" && owns(path)
}

// skips is asked about other agents' folders too, and "User" may well be a
// person's home, so no single name decides.
func skips(dir string) bool {
	name, parent, grandparent := parse.Ancestor(dir, 0), parse.Ancestor(dir, 1), parse.Ancestor(dir, 2)
	switch {
	case holdsChats(name) || name == parse.WorkspaceStorage || name == parse.GlobalStorage:
		return false
	case grandparent == parse.WorkspaceStorage:
		return parse.Ancestor(dir, 3) == "User" || isHex(parent, 32)
	case parent == parse.GlobalStorage:
		isExtension := strings.Index(name, ".") > 0 // publisher.name
		return grandparent == "User" || isExtension || name == "transferredChatSessions"
	case parent == "User":
		_, _, isEditor := parse.EditorOf(filepath.Dir(dir))
		return name == "History" || grandparent == "user-data" || isEditor
	}
	return parent == chatsDir && parse.Ancestor(dir, 3) == parse.WorkspaceStorage || parent == emptyWindowsDir
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}
