package vscode

import (
	"path/filepath"
	"slices"
	"strings"

	"turnlog/parse"
)

// The folders below User that lead to chats.
const (
	workspacesDir   = "workspaceStorage"
	chatsDir        = "chatSessions" // in each workspace's folder
	globalDir       = "globalStorage"
	emptyWindowsDir = "emptyWindowChatSessions" // in globalDir
)

// product is one build of the editor.
type product struct {
	root    string // the name of its parse.Root
	folder  string // in the system's folder for settings
	server  string // in the home folder of a remote machine
	flatpak string
	scheme  string // of its links
}

var products = []product{
	{"vscode", "Code", ".vscode-server", "com.visualstudio.code", "vscode"},
	{"vscode-insiders", "Code - Insiders", ".vscode-server-insiders", "", "vscode-insiders"},
	{"vscodium", "VSCodium", ".vscodium-server", "com.vscodium.codium", "vscodium"},
	{"vscode-oss", "Code - OSS", "", "", "code-oss"},
}

func roots(env parse.Env) (found []parse.Root) {
	for _, p := range products {
		found = append(found, env.Settings().Join(p.folder).Root(p.root, "User"))
		if p.server != "" {
			found = append(found, env.InHome(p.server, "data").Root(p.root+"-server", "User"))
		}
		if p.flatpak != "" && env.OS == "linux" {
			found = append(found, env.InHome(".var", "app", p.flatpak, "config", p.folder).Root(p.root+"-flatpak", "User"))
		}
	}
	if portable := env.Variable("VSCODE_PORTABLE"); portable.Asked {
		found = append(found, portable.Root("vscode-portable", "user-data/User"))
	}
	return parse.Roots(found...)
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
	case holdsChats(name) || name == workspacesDir || name == globalDir:
		return false
	case grandparent == workspacesDir:
		return parse.Ancestor(dir, 3) == "User" || isHex(parent, 32)
	case parent == globalDir:
		isExtension := strings.Index(name, ".") > 0 // publisher.name
		return grandparent == "User" || isExtension || name == "transferredChatSessions"
	case parent == "User":
		return name == "History" || grandparent == "user-data" || slices.ContainsFunc(products, func(p product) bool {
			return grandparent == p.folder || grandparent == "data" && parse.Ancestor(dir, 3) == p.server
		})
	}
	return parent == chatsDir && parse.Ancestor(dir, 3) == workspacesDir || parent == emptyWindowsDir
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}
