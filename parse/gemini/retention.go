package gemini

import (
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/jsonc"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const defaultMaxAge = 30 * parse.Day

var periodUnits = map[string]time.Duration{"h": time.Hour, "d": parse.Day, "w": 7 * parse.Day, "m": 30 * parse.Day}

// retention reads the user's settings, which may hold comments.
func retention(_ parse.Env, root parse.Root) parse.Retention {
	settings := parse.Source{Path: filepath.Join(filepath.Dir(root.Dir), "settings.json")}
	text, _ := settings.Text() // without a file, the client goes by its defaults too
	rule := lazyjson.Parse(string(jsonc.ToJSON([]byte(text)))).Get("general", "sessionRetention").Object()

	found := parse.Retention{MaxAge: defaultMaxAge, Setting: "general.sessionRetention in " + settings.Path}
	if rule.Get("enabled").IsFalse() {
		found.MaxAge = 0
	} else if maxAge := rule.Text("maxAge"); maxAge != "" {
		found.MaxAge = period(maxAge)
	}
	return found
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
