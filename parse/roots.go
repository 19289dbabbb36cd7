package parse

import (
	"path/filepath"
)

// Root is a folder of transcripts.
type Root struct {
	Name string // short and URL-safe, unique among the format's roots: "codex-archived"
	Dir  string
	Why  string // "the default", or "set by CODEX_HOME"
	// Asked says that the person named this place, and should hear if it is missing.
	Asked bool
	// Shared lists the files outside Dir that Format.Fingerprint reads.
	Shared []string
	// Label names the agent whose folder this is, if that is one of Format.Others.
	Label string
	// Needs is a folder that must exist when turnlog starts, or the root is left out.
	// It spares the checks for, say, each extension of an editor that is not installed.
	Needs string
	// InProjects is for an agent that keeps a Database inside each project, and has that file's
	// paths there. Dir is then no folder to walk, but a file that Format.Projects reads or names.
	InProjects []string
}

// Project is a folder in which an agent has worked, and its Database for it. Either may be empty.
type Project struct{ Dir, File string }

// Env is the part of a machine's set-up that decides where agents keep files.
type Env struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
	// SystemRoot is put before the folders of the whole machine, such as /etc. Only tests set it.
	SystemRoot string
}

// Folder is a place from which roots are made. Its Dir is empty if the machine has no such place.
type Folder struct {
	Dir, Why string
	Asked    bool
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

// Join returns a folder below this one.
func (f Folder) Join(names ...string) Folder {
	if f.Dir != "" {
		f.Dir = filepath.Join(f.Dir, filepath.Join(names...))
	}
	return f
}

// Optional returns the same folder as one that may well be missing.
func (f Folder) Optional() Folder { return Folder{Dir: f.Dir, Why: f.Why} }

// Because returns the same folder with another reason for looking there.
func (f Folder) Because(why string) Folder { return Folder{Dir: f.Dir, Why: why} }

// Root returns the root at a path below the folder. Shared are files in the folder itself.
func (f Folder) Root(name, below string, shared ...string) Root {
	root := Root{Name: name, Dir: f.Join(below).Dir, Why: f.Why, Asked: f.Asked}
	for _, file := range shared {
		root.Shared = append(root.Shared, f.Join(file).Dir)
	}
	return root
}

// Roots leaves out those whose Folder the machine does not have.
func Roots(all ...Root) (found []Root) {
	for _, root := range all {
		if root.Dir != "" {
			found = append(found, root)
		}
	}
	return found
}
