package claude

import (
	"math"
	"path/filepath"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	cleanupSetting     = "cleanupPeriodDays"
	defaultCleanupDays = 30
)

// retention reads the settings in the config folder that holds a root.
func retention(_ parse.Env, root parse.Root) parse.Retention {
	if filepath.Base(root.Dir) == desktopFolder {
		return parse.Retention{}
	}
	settings := parse.Source{Path: filepath.Join(filepath.Dir(root.Dir), "settings.json")}
	rule := parse.Retention{MaxAge: defaultCleanupDays * parse.Day, Setting: cleanupSetting + " in " + settings.Path}
	text, _ := settings.Text() // without usable settings, the default is the safer guess
	switch days := lazyjson.Embedded(text).Get(cleanupSetting); {
	case !days.IsNumber() || days.Float() < 1:
	case days.Float() > float64(math.MaxInt64/parse.Day): // people write 999999 for "never"
		rule.MaxAge = 0
	default:
		rule.MaxAge = time.Duration(days.Int()) * parse.Day
	}
	return rule
}
