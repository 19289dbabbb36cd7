package claude

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	cleanupSetting        = "cleanupPeriodDays"
	desktopCleanupSetting = "desktopSessionCleanupPeriodDays"
	defaultCleanupDays    = 30
)

// retention goes by the client's order of settings: managed, then the project's, then the user's.
func retention(env parse.Env, root parse.Root) parse.Retention {
	config := filepath.Dir(root.Dir)
	inApp := filepath.Base(root.Dir) == desktopFolder
	if inApp {
		config = configFolder(env).Dir
	}
	user, managed := filepath.Join(config, "settings.json"), managedSettings(env, config)
	if rule, found := firstPeriod(cleanupSetting, managed...); found {
		return rule
	}
	desktop, _ := firstPeriod(desktopCleanupSetting, append(managed, user)...)
	if inApp {
		return desktop
	}
	rule, found := firstPeriod(cleanupSetting, user)
	if !found { // without usable settings, the default is the safer guess
		rule = parse.Retention{MaxAge: defaultCleanupDays * parse.Day, Setting: cleanupSetting + " in " + user}
	}
	if desktop.MaxAge > 0 && (rule.MaxAge == 0 || rule.MaxAge > desktop.MaxAge) {
		desktop = rule // a session must be past both periods
	}
	rule.InDesktopApp, rule.SweepsAll = &desktop, true
	rule.InProject = func(dir string) (parse.Retention, bool) {
		return firstPeriod(cleanupSetting, filepath.Join(dir, ".claude", "settings.local.json"), filepath.Join(dir, ".claude", "settings.json"))
	}
	return rule
}

// managedSettings lists the files through which an organisation sets policy, strongest first.
func managedSettings(env parse.Env, config string) []string {
	dir := env.SystemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", "ProgramFiles", "ClaudeCode")
	files := []string{filepath.Join(config, "remote-settings.json")}
	if dir == "" {
		return files
	}
	parts := filepath.Join(dir, "managed-settings.d")
	names, _ := parse.Disk{}.Names(parts) // most machines have no such folder
	for _, name := range slices.Backward(names) {
		if strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(parts, name))
		}
	}
	return append(files, filepath.Join(dir, "managed-settings.json"))
}

// firstPeriod returns the rule of the first file that gives a setting a valid number of days.
func firstPeriod(setting string, files ...string) (rule parse.Retention, found bool) {
	for _, file := range files {
		text, _ := (&parse.Source{Path: file}).Text() // an unreadable file sets nothing
		days := lazyjson.Embedded(text).Get(setting)
		if !days.IsNumber() || days.Float() < 1 {
			continue
		}
		if days.Float() <= float64(math.MaxInt64/parse.Day) { // people write 999999 for "never"
			rule.MaxAge = time.Duration(days.Int()) * parse.Day
		}
		rule.Setting = setting + " in " + file
		return rule, true
	}
	return rule, false
}
