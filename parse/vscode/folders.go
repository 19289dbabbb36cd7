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

const byDefault = "the default"

func roots(env parse.Env) []parse.Root {
	var found []parse.Root
	add := func(name, why string, dir ...string) {
		found = append(found, parse.Root{Name: name, Dir: filepath.Join(append(dir, "User")...), Why: why})
	}
	settings, why := settingsFolder(env)
	for _, p := range products {
		add(p.root, why, settings, p.folder)
		if p.server != "" {
			add(p.root+"-server", byDefault, env.Home, p.server, "data")
		}
		if p.flatpak != "" && env.OS == "linux" {
			add(p.root+"-flatpak", byDefault, env.Home, ".var", "app", p.flatpak, "config", p.folder)
		}
	}
	if portable := env.Getenv("VSCODE_PORTABLE"); portable != "" {
		add("vscode-portable", "set by VSCODE_PORTABLE", portable, "user-data")
		found[len(found)-1].Asked = true
	}
	return found
}

// settingsFolder returns where the system keeps the settings of all programs.
func settingsFolder(env parse.Env) (dir, why string) {
	variable, usual := "XDG_CONFIG_HOME", ".config"
	switch env.OS {
	case "darwin":
		return filepath.Join(env.Home, "Library", "Application Support"), byDefault
	case "windows":
		variable, usual = "APPDATA", filepath.Join("AppData", "Roaming")
	}
	if dir := env.Getenv(variable); dir != "" {
		return dir, "set by " + variable
	}
	return filepath.Join(env.Home, usual), byDefault
}

func holdsChats(name string) bool { return name == chatsDir || name == emptyWindowsDir }

func claims(path string) bool {
	ext := filepath.Ext(path)
	return ext == ".jsonl" || ext == ".json" && holdsChats(parse.Ancestor(path, 1))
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
