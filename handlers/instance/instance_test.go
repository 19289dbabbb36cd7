package instance

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/roots"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine is a scratch home, with turnlog's folders in it.
type machine struct {
	t       *testing.T
	home    string
	folders Folders
}

func newMachine(t *testing.T) machine {
	folders, err := FindFolders(t.TempDir())
	must(t, err)
	return machine{t: t, home: t.TempDir(), folders: folders}
}

func (m machine) find(variables map[string]string, paths ...string) *Instance {
	m.t.Helper()
	in, err := find(m.folders, parse.Env{OS: "linux", Home: m.home, Getenv: func(name string) string { return variables[name] }}, paths)
	must(m.t, err)
	return in
}

func (m machine) withRoot(n int) *Instance {
	return m.find(map[string]string{roots.MainVariable: filepath.Join(m.home, fmt.Sprint(n))})
}

// lock takes the instance's lock, and leaves something in its index.
func lock(t *testing.T, in *Instance) *Lock {
	t.Helper()
	lock, err := in.TryLock()
	if lock == nil {
		t.Fatalf("no lock: %v", err)
	}
	must(t, os.MkdirAll(in.IndexDir(), 0o700))
	return lock
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestOtherRootsAreAnotherInstance(t *testing.T) {
	m := newMachine(t)
	otherHome, otherSettings, otherData := m, m, m
	otherHome.home, otherSettings.folders.Config, otherData.folders.Data = t.TempDir(), t.TempDir(), t.TempDir()
	seen := map[string]string{}
	for what, c := range map[string]struct {
		in   *Instance
		kind Kind
	}{
		"nothing":           {m.find(nil), Main},
		"another home":      {otherHome.find(nil), Main},
		"other settings":    {otherSettings.find(nil), Main},
		"other credentials": {otherData.find(nil), Main},
		"a desktop's":       {m.find(map[string]string{"XDG_CONFIG_HOME": t.TempDir()}), Main},
		"an agent's":        {m.find(map[string]string{"CLAUDE_CONFIG_DIR": t.TempDir()}), Variables},
		"our variable":      {m.withRoot(1), Variables},
		"another value":     {m.withRoot(2), Variables},
		"over the settings": {m.find(map[string]string{roots.MainVariable: filepath.Join(m.home, ".codex", "sessions")}), Variables},
		"a path":            {m.find(nil, m.home), Paths},
		"two paths":         {m.find(nil, m.home, otherHome.home), Paths},
	} {
		if c.in.Kind != c.kind || seen[c.in.Dir()] != "" {
			t.Errorf("%s: %s, which %q has too", what, c.in.Name, seen[c.in.Dir()])
		}
		seen[c.in.Dir()] = what
		if port := c.in.port(); c.kind == Main && port != 4777 || c.kind != Main && port < mainPort+sparePorts {
			t.Errorf("%s: port %d", what, port)
		}
	}
}

func TestTheSameRootsAreTheSameInstance(t *testing.T) {
	m := newMachine(t)
	usual := m.find(nil)
	setup, err := usual.Setup()
	must(t, err)
	must(t, setup.Apply(roots.Change{SessionsRoot: new(t.TempDir()), Roots: &[]string{t.TempDir()}}))
	t.Chdir(m.home)
	for what, pair := range map[string][2]*Instance{
		"changed settings":    {usual, m.find(nil)},
		"the default, spelt":  {usual, m.find(map[string]string{"CODEX_HOME": filepath.Join(m.home, ".codex")})},
		"a relative variable": {m.withRoot(1), m.find(map[string]string{roots.MainVariable: "./1/"})},
		"a relative path":     {m.find(nil, m.home), m.find(nil, ".")},
	} {
		if pair[0].Name != pair[1].Name {
			t.Errorf("%s: %s and %s", what, pair[0].Name, pair[1].Name)
		}
	}
}

func TestLockHasOneHolderEvenWhileItsFolderComesAndGoes(t *testing.T) {
	m := newMachine(t)
	in := m.find(nil, m.home)
	var holders atomic.Int32
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for held := 0; held < 100; time.Sleep(100 * time.Microsecond) {
				lock, err := in.TryLock()
				if err != nil {
					t.Error(err)
					return
				}
				if lock == nil {
					continue
				}
				held++
				if holders.Add(1) != 1 || os.Mkdir(in.IndexDir(), 0o700) != nil {
					t.Error("two holders, or one without an empty folder")
				}
				holders.Add(-1)
				lock.Release()
			}
		})
	}
	all.Wait()
	if exists(in.IndexDir()) {
		t.Error("the index of named paths outlived its run")
	}
}

func TestUnusedIndexesArePruned(t *testing.T) {
	m := newMachine(t)
	age := func(in *Instance, by time.Duration) {
		must(t, os.Chtimes(filepath.Join(in.Dir(), lockFile), time.Time{}, time.Now().Add(-by)))
	}
	usual, busy, killed := m.find(nil), m.withRoot(-1), m.find(nil, m.home)
	lock(t, usual).Release()
	age(usual, maxIdle/2)
	defer lock(t, busy).Release()
	age(busy, 2*maxIdle)
	const made = maxOtherIndexes + 3
	for n := range made {
		lock(t, m.withRoot(n)).Release()
		age(m.withRoot(n), time.Duration(made-n)*time.Hour)
	}
	must(t, lock(t, killed).file.Close())
	lock(t, usual).Release()

	for n := range made {
		if got, want := exists(m.withRoot(n).Dir()), n >= made-maxOtherIndexes; got != want {
			t.Errorf("index %d: kept = %v", n, got)
		}
	}
	if exists(killed.Dir()) || !exists(busy.IndexDir()) || !exists(usual.IndexDir()) {
		t.Errorf("kept: killed %v, busy %v, usual %v", exists(killed.Dir()), exists(busy.IndexDir()), exists(usual.IndexDir()))
	}
	age(m.withRoot(made-1), maxIdle+time.Hour)
	lock(t, usual).Release()
	if exists(m.withRoot(made - 1).Dir()) {
		t.Error("an idle index was kept")
	}
}

func TestTakingTheLockForgetsADeadServer(t *testing.T) {
	in := newMachine(t).find(nil)
	must(t, in.Announce(Server{Address: "127.0.0.1:1"}))
	if server, found := in.Announced(); !found || server.URL() != "http://127.0.0.1:1" {
		t.Errorf("announced: %v", server)
	}
	defer lock(t, in).Release()
	if server, found := in.Announced(); found {
		t.Errorf("still announced: %v", server)
	}
}

func TestABusyPortIsPassedOver(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	listener, err := listenFrom(busy.Addr().(*net.TCPAddr).Port)
	must(t, err)
	defer listener.Close()
	if address := listener.Addr().(*net.TCPAddr); address.String() == busy.Addr().String() || !address.IP.IsLoopback() {
		t.Errorf("listens on %v", address)
	}
}

func TestWithRemedy(t *testing.T) {
	diskFull := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		diskFull = 112 // ERROR_DISK_FULL
	}
	for cause, want := range map[error]string{diskFull: "disk is full", syscall.EROFS: "read-only", syscall.EACCES: "read-only"} {
		err := WithRemedy(&fs.PathError{Op: "mkdir", Path: "/data", Err: cause})
		if !errors.Is(err, cause) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--data-dir") {
			t.Errorf("%v: %v", cause, err)
		}
	}
}
