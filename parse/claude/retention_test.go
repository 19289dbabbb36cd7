package claude

import (
	"path/filepath"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestRetention(t *testing.T) {
	env := parse.Env{OS: "darwin", Home: t.TempDir(), Getenv: func(string) string { return "" }}
	all := Format.Roots(env)
	usual, desktop := all[0], all[len(all)-1]
	setting := "cleanupPeriodDays in " + filepath.Join(env.Home, ".claude", "settings.json")
	parsetest.Equal(t, "no settings", Format.Retention(env, usual), parse.Retention{MaxAge: 30 * parse.Day, Setting: setting})
	for settings, days := range map[string]time.Duration{
		`{"model":"opus"}`:             30,
		` {"cleanupPeriodDays": 7}`:    7,
		`{"cleanupPeriodDays":99999}`:  99999,
		`{"cleanupPeriodDays":999999}`: 0,
		`{"cleanupPeriodDays":0}`:      30,
		`{"cleanupPeriodDays":"90"}`:   30,
		`{"cleanupPeriodDays":90,`:     30,
	} {
		parsetest.Write(t, env.Home, ".claude/settings.json", settings)
		parsetest.Equal(t, settings, Format.Retention(env, usual), parse.Retention{MaxAge: days * parse.Day, Setting: setting})
	}
	parsetest.Equal(t, "the desktop app", Format.Retention(env, desktop), parse.Retention{})
}
