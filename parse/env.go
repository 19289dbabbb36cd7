package parse

import "path/filepath"

// Env is the part of a machine's set-up that decides where agents keep files.
type Env struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
	// SystemRoot is put before the folders of the whole machine, such as /etc. Only tests set it.
	SystemRoot string
}

// InHome returns a folder below the home folder.
func (e Env) InHome(names ...string) Folder {
	return Folder{Dir: e.Home, Why: "the default"}.Join(names...)
}

// Variable returns the folder that one of the agent's own variables names, or else one below the home folder.
func (e Env) Variable(name string, inHome ...string) Folder {
	if dir := e.Getenv(name); dir != "" {
		return Folder{Dir: dir, Why: "set by " + name, Asked: true}
	}
	return e.InHome(inHome...)
}

// ExpandHome replaces a leading ~ in a path, for an agent that does so in its settings.
func (e Env) ExpandHome(path string) string {
	if path == "~" || HasAnyPrefix(path, "~/", `~\`) {
		return e.InHome(path[1:]).Dir
	}
	return path
}

// SystemVariable is Variable for one such as XDG_DATA_HOME, which is set whether the agent is installed or not.
func (e Env) SystemVariable(name string, inHome ...string) Folder {
	return e.Variable(name, inHome...).Optional()
}

// Settings returns the folder in which desktop programs keep their settings on this system.
func (e Env) Settings() Folder {
	switch e.OS {
	case "darwin":
		return e.InHome("Library", "Application Support")
	case "windows":
		return e.SystemVariable("APPDATA", "AppData", "Roaming")
	}
	return e.SystemVariable("XDG_CONFIG_HOME", ".config")
}

// DataHome returns XDG's folder for data, which several agents use on every system.
func (e Env) DataHome() Folder { return e.SystemVariable("XDG_DATA_HOME", ".local", "share") }

// LocalAppData returns the folder in which programs on Windows keep the data that does not roam.
func (e Env) LocalAppData() Folder { return e.SystemVariable("LOCALAPPDATA", "AppData", "Local") }

// SystemFolder returns a folder of the whole machine: the first on Linux, the second on macOS,
// and on Windows one below the folder that a variable names. It is empty if that is not set.
func (e Env) SystemFolder(linux, macOS, windowsVariable, below string) string {
	switch e.OS {
	case "darwin":
		return filepath.Join(e.SystemRoot, macOS)
	case "windows":
		return Folder{Dir: e.Getenv(windowsVariable)}.Join(below).Dir
	}
	return filepath.Join(e.SystemRoot, linux)
}

// Xcode returns the folder in which Xcode keeps the homes of its coding agents. Only macOS has one.
func (e Env) Xcode() Folder {
	if e.OS != "darwin" {
		return Folder{}
	}
	return e.InHome("Library", "Developer", "Xcode", "CodingAssistant").Because("used by Xcode")
}
