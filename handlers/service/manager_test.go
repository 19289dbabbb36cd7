//go:build unix

package service

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSystemdCommands(t *testing.T) {
	m := newMachine(t, "linux", awkward)
	m.install()
	if !strings.HasSuffix(m.Place(), "/config/systemd/user/turnlog.service") {
		t.Errorf("the unit is %s", m.Place())
	}
	m.wantCalls("systemctl|--user|show|--property=Version", "systemctl|--user|enable|--force|"+m.Place(),
		"systemctl|--user|stop|turnlog.service", "systemctl|--user|start|turnlog.service")
	m.remove()
	m.wantCalls("systemctl|--user|stop|turnlog.service", "systemctl|--user|disable|turnlog.service")
}

func TestAUnitKeepsPathsAsText(t *testing.T) {
	for binary, want := range map[string]string{
		"/my tools/100%h & é/turnlog": `"/my tools/100%%h & é/turnlog"`,
		`/it's "$HOME"\n/turnlog`:     `"/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "/it's \"$$HOME\"\\n/turnlog"`,
	} {
		want = "\nExecStart=" + want + ` "service" "run" "/$${A} %%u"` + "\n"
		if _, text := (systemd{}).entry([]string{binary, "service", "run", "/${A} %u"}); !strings.Contains(text, want) {
			t.Errorf("want %sin\n%s", want, text)
		}
	}
}

// systemd-analyze reads a unit without a manager, and checks that its program exists.
func TestSystemdAcceptsTheUnit(t *testing.T) {
	analyze, err := exec.LookPath("systemd-analyze")
	if err != nil {
		t.Skip(err)
	}
	for _, home := range []string{awkward, "my tools 100%h & é"} {
		m, scratch := newMachine(t, "linux", home), t.TempDir()
		m.install()
		unit := filepath.Join(scratch, unitName)
		must(t, os.WriteFile(unit, []byte(read(t, m.Place())), 0o644))
		verify := exec.Command(analyze, "--user", "verify", unit)
		verify.Env = []string{"HOME=" + scratch, "XDG_RUNTIME_DIR=" + scratch}
		if said, _ := verify.CombinedOutput(); strings.Contains(string(said), unitName) {
			t.Errorf("in %s: %s", home, said)
		}
	}
}

func TestLaunchdCommandsAndPlist(t *testing.T) {
	m := newMachine(t, "darwin", awkward)
	m.install()
	m.wantCalls("launchctl|print|gui/501", "launchctl|enable|gui/501/local.turnlog",
		"launchctl|bootout|gui/501/local.turnlog", "launchctl|bootstrap|gui/501|"+m.Place())
	var plist struct {
		Label     string   `xml:"dict>string"`
		Arguments []string `xml:"dict>array>string"`
	}
	must(t, xml.Unmarshal([]byte(read(t, m.Place())), &plist))
	if !strings.HasSuffix(m.Place(), "/Library/LaunchAgents/"+plist.Label+".plist") || !slices.Equal(plist.Arguments, m.command()) {
		t.Errorf("%s has %q", m.Place(), plist)
	}
	m.remove()
	m.wantCalls("launchctl|bootout|gui/501/local.turnlog")
}

func TestWindowsCommands(t *testing.T) {
	const (
		key      = `|HKCU\Software\Microsoft\Windows\CurrentVersion\Run|/v|turnlog`
		switches = `|HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run|/v|turnlog`
	)
	m := newMachine(t, "windows", "a %b% $c & d's")
	m.spec.Binary, m.folder = m.bin+"/my %b% & turnlog.exe", folder(m.bin+"/d's $c")
	must(t, os.WriteFile(m.spec.Binary, []byte(standIn), 0o700))
	m.install()
	m.wantCalls("reg.exe|add"+key+`|/t|REG_SZ|/d|"`+m.spec.Binary+`" service run "`+string(m.folder)+`" --detach|/f`,
		"reg.exe|delete"+switches+"|/f", "my %b% & turnlog.exe|service|run|"+string(m.folder)+"|--detach")
	m.remove()
	m.wantCalls("reg.exe|delete"+switches+"|/f", "reg.exe|query"+key, "reg.exe|delete"+key+"|/f")

	m.spec.Binary = "/" + strings.Repeat("x", 250)
	_, err := m.Install(t.Context(), m.spec)
	wantError(t, err, "at most 260", "shorter path")
	m.wantCalls()
}

func TestAServiceThatWasSwitchedOff(t *testing.T) {
	for _, c := range []struct{ system, action, on, off string }{
		{"linux", "is-enabled", "enabled\n", "disabled\n"},
		{"darwin", "print-disabled", "{\n\t\"local.turnlog\" => enabled\n\t\"other\" => disabled\n}", "{\n\t\"local.turnlog\" => disabled\n}"},
		{"windows", "query", "    turnlog    REG_BINARY    020000000000000000000000\r\n", "    turnlog    REG_BINARY    0300000012AB000000000000\r\n"},
	} {
		m := newMachine(t, c.system, "home")
		m.install()
		for _, answer := range []string{c.on, c.off} {
			if m.says(c.action, answer); m.status().Disabled != (answer == c.off) {
				t.Errorf("%s: %q was misread", c.system, answer)
			}
		}
	}
}
