package roots

import (
	"turnlog/search/userfile"
)

const settingsVersion = 1

// Settings is the content of settings.json.
type Settings struct {
	Version      int      `json:"version"`
	SessionsRoot string   `json:"sessionsRoot,omitempty"`
	Roots        []string `json:"roots,omitempty"`
}

func readSettings(path string) (Settings, error) {
	var settings Settings
	err := userfile.Read(path, settingsVersion, &settings)
	return settings, err
}

func writeSettings(path string, settings Settings) error {
	settings.Version = settingsVersion
	return userfile.Write(path, settings)
}
