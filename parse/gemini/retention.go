package gemini

import (
	"path/filepath"
	"strconv"
	"time"

	"turnlog/parse"
)

const defaultMaxAge = 30 * parse.Day

var periodUnits = map[string]time.Duration{"h": time.Hour, "d": parse.Day, "w": 7 * parse.Day, "m": 30 * parse.Day}

// retention goes by the client's order of settings: the system's defaults, the
// user's, the project's, and the system's. The client sweeps only the project that it is started in.
func retention(env parse.Env, root parse.Root) parse.Retention {
	system := env.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
	if dir := env.SystemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "ProgramData", "gemini-cli"); system == "" && dir != "" {
		system = filepath.Join(dir, "settings.json")
	}
	defaults := env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
	if defaults == "" && system != "" {
		defaults = filepath.Join(filepath.Dir(system), "system-defaults.json")
	}
	user := filepath.Join(filepath.Dir(root.Dir), "settings.json")
	rule := mergeSettings(defaults, user, "", system)
	rule.InProject = func(dir string) (parse.Retention, bool) {
		return mergeSettings(defaults, user, filepath.Join(dir, ".gemini", "settings.json"), system), true
	}
	return rule
}

// mergeSettings takes each key from the last file that has it.
func mergeSettings(defaults, user, project, system string) parse.Retention {
	enabled, maxAge, setIn := true, defaultMaxAge, user
	for _, file := range []string{defaults, user, project, system} {
		rule := ReadSettings(file).Get("general", "sessionRetention").Object()
		if rule.Has("enabled") {
			enabled = !rule.Get("enabled").IsFalse()
		}
		if age := rule.Text("maxAge"); age != "" {
			maxAge = period(age)
		}
		if file != defaults && (rule.Has("enabled") || rule.Has("maxAge")) {
			setIn = file
		}
	}
	if !enabled {
		maxAge = 0
	}
	return parse.Retention{MaxAge: maxAge, Setting: "general.sessionRetention in " + setIn}
}

// period reads a length of time such as "12h" or "6w". It is 0 for any other
// text, by which the client cannot delete either, and for one of centuries.
func period(text string) time.Duration {
	const longest = 100 * 365 * parse.Day
	unit := periodUnits[text[len(text)-1:]]
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 32)
	if err != nil || unit == 0 || time.Duration(count) > longest/unit {
		return 0
	}
	return time.Duration(count) * unit
}
