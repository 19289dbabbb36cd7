package claude

import (
	"path/filepath"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// emptyMachine has no settings yet. Its system folders are below its home.
func emptyMachine(t *testing.T) parse.Env {
	home := t.TempDir()
	return parse.Env{OS: "linux", Home: home, SystemRoot: home, Getenv: func(string) string { return "" }}
}

func TestRetention(t *testing.T) {
	env := emptyMachine(t)
	setting := "cleanupPeriodDays in " + filepath.Join(env.Home, ".claude", "settings.json")
	for settings, days := range map[string]time.Duration{
		``:                             30,
		`{"model":"opus"}`:             30,
		` {"cleanupPeriodDays": 7}`:    7,
		`{"cleanupPeriodDays":99999}`:  99999,
		`{"cleanupPeriodDays":999999}`: 0,
		`{"cleanupPeriodDays":0}`:      30,
		`{"cleanupPeriodDays":"90"}`:   30,
		`{"cleanupPeriodDays":90,`:     30,
	} {
		parsetest.Write(t, env.Home, ".claude/settings.json", settings)
		rule := Format.Retention(env, Format.Roots(env)[0])
		parsetest.Equal(t, settings, []any{rule.MaxAge, rule.Setting}, []any{days * parse.Day, setting})
	}
}

func TestRetentionFollowsTheOrderOfSettings(t *testing.T) {
	env := emptyMachine(t)
	shop := filepath.Join(env.Home, "shop")
	// Each file overrules those before it.
	for _, step := range []struct {
		file, days string
		want       time.Duration
	}{
		{".claude/settings.json", "90", 90},
		{"shop/.claude/settings.json", "60", 60},
		{"shop/.claude/settings.local.json", "365", 365},
		{"etc/claude-code/managed-settings.json", "14", 14},
		{"etc/claude-code/managed-settings.d/10-a.json", "10", 10},
		{"etc/claude-code/managed-settings.d/20-b.json", "20", 20},
		{".claude/remote-settings.json", "7", 7},
	} {
		path := parsetest.Write(t, env.Home, step.file, `{"cleanupPeriodDays":`+step.days+`}`)
		rule := Format.Retention(env, Format.Roots(env)[0]).ForSessions([]string{shop})(shop, false)
		parsetest.Equal(t, step.file, []any{rule.MaxAge, rule.Setting}, []any{step.want * parse.Day, "cleanupPeriodDays in " + path})
	}
}

func TestOneProjectsShortPeriodAppliesToAll(t *testing.T) {
	env := emptyMachine(t)
	shop, blog := filepath.Join(env.Home, "shop"), filepath.Join(env.Home, "blog")
	parsetest.Write(t, shop, ".claude/settings.json", `{"cleanupPeriodDays":5}`)
	rule := Format.Retention(env, Format.Roots(env)[0]).ForSessions([]string{blog, shop})(blog, false)
	parsetest.Equal(t, "period", rule.MaxAge, 5*parse.Day)
}

func TestRetentionInTheDesktopApp(t *testing.T) {
	env := emptyMachine(t)
	periods := func() []time.Duration {
		all := Format.Roots(env)
		amongOthers := Format.Retention(env, all[0]).ForSessions(nil)("", true)
		return []time.Duration{amongOthers.MaxAge, Format.Retention(env, all[len(all)-1]).MaxAge}
	}
	parsetest.Equal(t, "by default", periods(), []time.Duration{0, 0})
	parsetest.Write(t, env.Home, ".claude/settings.json", `{"desktopSessionCleanupPeriodDays":45}`)
	parsetest.Equal(t, "with a period of their own", periods(), []time.Duration{45 * parse.Day, 45 * parse.Day})
}
