package roots

import (
	"slices"

	"turnlog/search/userfile"
)

const settingsVersion = 1

// Settings is the content of settings.json.
type Settings struct {
	Version      int      `json:"version"`
	SessionsRoot string   `json:"sessionsRoot,omitempty"`
	Roots        []string `json:"roots,omitempty"`
	// Names has the name of each of the Roots, by path.
	Names map[string]string `json:"names,omitempty"`
}

func readSettings(path string) (Settings, error) {
	var settings Settings
	err := userfile.Read(path, settingsVersion, &settings)
	// Whoever edits the file may spell a path differently in its two places.
	names := map[string]string{}
	for dir, name := range settings.Names {
		names[cleanPath(dir)] = name
	}
	for i, dir := range settings.Roots {
		settings.Roots[i] = cleanPath(dir)
	}
	settings.Roots, settings.Names = slices.DeleteFunc(settings.Roots, func(dir string) bool { return dir == "" }), names
	return settings, err
}

func writeSettings(path string, settings Settings) error {
	settings.Version = settingsVersion
	return userfile.Write(path, settings)
}
