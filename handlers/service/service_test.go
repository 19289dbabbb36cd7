//go:build unix

package service

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var systems = []string{"linux", "darwin", "windows"}

func TestInstallingAndRemovingTwice(t *testing.T) {
	for _, system := range systems {
		m := newMachine(t, system, "home")
		if m.status().Spec != nil || m.install() != (Previous{}) {
			t.Errorf("%s: found a service in an empty home", system)
		}
		m.spec.Listen = "127.0.0.1:9090"
		if previous := m.install(); previous.Spec.Listen != "127.0.0.1:8080" || previous.Backup != "" {
			t.Errorf("%s: replaced %+v", system, previous)
		}
		status := m.status()
		if status.Spec.Flags != m.spec.Flags || !maps.Equal(status.Spec.Variables, m.spec.Variables) || status.BinaryGone || status.Disabled || status.Handwritten {
			t.Errorf("%s: %+v with %+v", system, status, status.Spec)
		}
		must(t, os.Remove(m.spec.Binary))
		if !m.status().BinaryGone {
			t.Errorf("%s: the binary is not missed", system)
		}
		m.remove()
		m.fails("query", "ERROR: The system was unable to find the specified registry key or value.")
		if _, err := m.Remove(t.Context()); !errors.Is(err, ErrNotInstalled) || exists(string(m.folder)) || exists(m.entryFile()) {
			t.Errorf("%s: removing again gave %v", system, err)
		}
	}
}

func TestWithoutAManager(t *testing.T) {
	for system, advice := range map[string]string{"linux": "@reboot", "darwin": "Log in", "windows": "System32"} {
		m := newMachine(t, system, "home")
		m.install()
		t.Setenv("PATH", t.TempDir())
		m.remove()
		_, err := m.Install(t.Context(), m.spec)
		wantError(t, err, "not found", advice)
		if exists(string(m.folder)) || exists(m.entryFile()) {
			t.Errorf("%s: files are left", system)
		}
	}
	m := newMachine(t, "linux", "home")
	m.fails("show", "Failed to connect to bus: No medium found\n")
	_, err := m.Install(t.Context(), m.spec)
	wantError(t, err, "No medium found", "without sudo")
}

func TestARefusalChangesNothing(t *testing.T) {
	for _, system := range systems {
		for _, installed := range []bool{false, true} {
			m := newMachine(t, system, "home")
			if installed {
				m.install()
			}
			files := func() string {
				spec, _ := os.ReadFile(m.specFile())
				entry, _ := os.ReadFile(m.entryFile())
				return string(spec) + string(entry)
			}
			before := files()
			m.calls()
			m.fails("enable", "Access is denied.")
			m.fails("add", "Access is denied.")
			m.spec.Binary += "2"
			_, err := m.Install(t.Context(), m.spec)
			wantError(t, err, "not installed", "Access is denied")
			if ran := strings.Join(m.calls(), " "); files() != before || strings.Contains(ran, "|stop|") || strings.Contains(ran, "|bootout|") {
				t.Errorf("%s: ran %s, and left %s", system, ran, files())
			}
		}
	}
}

func TestTextThatCannotBeWrittenIsRefused(t *testing.T) {
	m := newMachine(t, "linux", "two\nlines")
	_, err := m.Install(t.Context(), m.spec)
	wantError(t, err, "control character")
	m.spec.Variables["CODEX_HOME"] = "/caf\xe9"
	_, err = m.Install(t.Context(), m.spec)
	wantError(t, err, "not UTF-8")
	m.wantCalls()
}

func TestAHandwrittenServiceIsKept(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		m := newMachine(t, system, "home")
		must(t, writeText(m.Place(), "my first"))
		if !m.status().Handwritten {
			t.Errorf("%s: not recognised", system)
		}
		first := m.install().Backup
		must(t, writeText(m.Place(), "my second"))
		if second := m.remove().Backup; read(t, first) != "my first" || read(t, second) != "my second" || exists(m.Place()) {
			t.Errorf("%s: kept as %s and %s", system, first, second)
		}
	}
}

// start runs the service's process in this one, and returns once it serves.
func (m *machine) start() (stopped chan error) {
	stopped = make(chan error, 1)
	go func() {
		stopped <- Run(m.t.Context(), string(m.folder), func(ctx context.Context, flags Flags, report func(State)) error {
			report(State{URL: "http://" + flags.Listen})
			<-ctx.Done()
			return nil
		})
	}()
	_, err := m.AwaitStart(m.t.Context())
	must(m.t, err)
	return stopped
}

func TestTheProcessFollowsItsSpec(t *testing.T) {
	m := newMachine(t, "windows", "home") // which has no manager to stop it
	t.Setenv("CODEX_HOME", "")
	t.Setenv("COPILOT_HOME", "/the manager's")
	t.Chdir(".")
	m.spec.Dir = m.bin
	m.install()
	first := m.start()
	if _, set := os.LookupEnv("COPILOT_HOME"); set || os.Getenv("CODEX_HOME") != m.spec.Variables["CODEX_HOME"] || !exists("reg.exe") {
		t.Error("the variables or the working folder were not applied")
	}
	if status := m.status(); !status.Running || status.State.URL != "http://127.0.0.1:8080" || !m.IsProcess(os.Getpid()) {
		t.Errorf("while it runs: %+v", status)
	}
	mustNotServe := func(context.Context, Flags, func(State)) error { return errors.New("it served") }
	must(t, Run(t.Context(), string(m.folder), mustNotServe))

	m.install()
	if must(t, <-first); m.status().Running || m.status().State != (State{}) {
		t.Errorf("after installing again: %+v", m.status())
	}
	second := m.start()
	m.remove()
	must(t, <-second)
	must(t, Run(t.Context(), string(m.folder), mustNotServe))
	if exists(string(m.folder)) {
		t.Error("the folder is left")
	}
}

func TestAFailureIsReported(t *testing.T) {
	m := newMachine(t, "linux", "home")
	m.spec.Variables = nil
	m.install()
	wantError(t, Run(t.Context(), string(m.folder), func(context.Context, Flags, func(State)) error { return errors.New("no port") }), "no port")
	if status := m.status(); status.Running || status.State.Problem != "no port" {
		t.Errorf("%+v", status)
	}
}

func TestABinaryMustLast(t *testing.T) {
	temp, home := t.TempDir(), t.TempDir()
	for binary, want := range map[string]string{
		home + "/go/bin/turnlog":                               "",
		home + "/go-builds/turnlog":                            "",
		temp + "/unpacked/turnlog":                             "temporary folder",
		home + "/go-build123456/b001/exe/turnlog":              "go install",
		home + "/c/" + strings.Repeat("0a", 32) + "-d/turnlog": "go install",
	} {
		must(t, writeText(binary, ""))
		if err := checkLasting(binary, home, []string{temp}); want == "" {
			must(t, err)
		} else {
			wantError(t, err, want)
		}
	}
	must(t, checkLasting(temp+"/unpacked/turnlog", temp+"/unpacked", []string{temp}))
}

func TestALinkOnThePathOutlastsItsTarget(t *testing.T) {
	m := newMachine(t, "linux", "home")
	link := filepath.Join(m.bin, "turnlog")
	must(t, os.Symlink(m.spec.Binary, link))
	for typed, want := range map[string]string{"turnlog": link, link: link, "systemctl": m.spec.Binary, "missing": m.spec.Binary} {
		if got := asTyped(m.spec.Binary, typed); got != want {
			t.Errorf("called as %s: %s", typed, got)
		}
	}
}
