package instance

import (
	"path/filepath"

	"turnlog/parse/agents"
	"turnlog/search/roots"
)

// folderVariables are those by which FindFolders and os.UserHomeDir go.
func folderVariables(system string) []string {
	switch system {
	case "windows":
		return []string{"USERPROFILE", "APPDATA", "LOCALAPPDATA"}
	case "darwin":
		return []string{"HOME"}
	}
	return []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"}
}

// Environment returns the variables that another process needs to find this instance. One that
// must not be set is empty. They are learnt by recording what each format asks for, so a new
// format needs no line here. relative says that a root also depends on the working folder.
func (in *Instance) Environment() (variables map[string]string, relative bool) {
	variables = map[string]string{}
	recording := in.env
	recording.Getenv = func(name string) string {
		variables[name] = in.env.Getenv(name)
		return variables[name]
	}
	for _, name := range folderVariables(in.env.OS) {
		recording.Getenv(name)
	}
	if dir := recording.Getenv(roots.MainVariable); dir != "" {
		relative = !filepath.IsAbs(dir)
	}
	for _, format := range agents.All {
		for _, root := range format.Roots(recording) {
			relative = relative || root.Dir != "" && !filepath.IsAbs(root.Dir)
		}
	}
	return variables, relative
}
