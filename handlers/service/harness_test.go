//go:build unix

package service

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// awkward has whatever a unit, a plist or a shell would read as syntax.
const awkward = `my "tools" 100%h $HOME & <it's> \n`

// standIn logs its name and arguments. It prints the file says-ACTION, and fails if there is a file fails-ACTION.
const standIn = `#!/bin/sh
(IFS='|'; printf '%s\n' "${0##*/}|$*") >> "$STAND_INS/calls"
[ "$1" = --user ] && shift
[ -e "$STAND_INS/says-$1" ] && /bin/cat "$STAND_INS/says-$1"
[ ! -e "$STAND_INS/fails-$1" ]
`

// machine is a scratch home, with stand-ins as the only programs on the PATH.
type machine struct {
	*Service
	t    *testing.T
	bin  string
	spec Spec
}

func newMachine(t *testing.T, system, homeName string) *machine {
	home := filepath.Join(t.TempDir(), homeName)
	m := &machine{t: t, bin: t.TempDir(), Service: On(System{OS: system, Home: home, Config: filepath.Join(home, "config"), UID: 501})}
	m.spec = Spec{
		Binary: filepath.Join(home, "turnlog"), Flags: Flags{DataDir: "/" + awkward, Listen: "127.0.0.1:8080"},
		Variables: map[string]string{"CODEX_HOME": "/" + awkward + "\n", "COPILOT_HOME": ""},
	}
	must(t, os.MkdirAll(home, 0o700))
	for _, program := range []string{m.spec.Binary, m.bin + "/systemctl", m.bin + "/launchctl", m.bin + "/reg.exe"} {
		must(t, os.WriteFile(program, []byte(standIn), 0o700))
	}
	t.Setenv("PATH", m.bin)
	t.Setenv("STAND_INS", m.bin)
	return m
}

func (m *machine) says(action, text string) {
	must(m.t, os.WriteFile(filepath.Join(m.bin, "says-"+action), []byte(text), 0o600))
}

func (m *machine) fails(action, text string) {
	m.says(action, text)
	must(m.t, os.WriteFile(filepath.Join(m.bin, "fails-"+action), nil, 0o600))
}

// calls returns the commands since it was last asked.
func (m *machine) calls() []string {
	text, _ := os.ReadFile(filepath.Join(m.bin, "calls"))
	os.Remove(filepath.Join(m.bin, "calls"))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func (m *machine) wantCalls(want ...string) {
	m.t.Helper()
	if got := m.calls(); !slices.Equal(got, want) {
		m.t.Errorf("ran:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (m *machine) install() Previous {
	m.t.Helper()
	previous, err := m.Install(m.t.Context(), m.spec)
	must(m.t, err)
	return previous
}

func (m *machine) remove() Previous {
	m.t.Helper()
	previous, err := m.Remove(m.t.Context())
	must(m.t, err)
	return previous
}

func (m *machine) status() Status {
	m.t.Helper()
	status, err := m.Status(m.t.Context())
	must(m.t, err)
	return status
}

func (m *machine) command() []string {
	return []string{m.spec.Binary, "service", "run", string(m.folder)}
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if err == nil || !strings.Contains(err.Error(), piece) {
			t.Errorf("want an error with %q, got %v", piece, err)
		}
	}
}
