// Package clitest runs the real turnlog binary for tests, under a scratch home
// folder and on free loopback ports.
package clitest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"
)

var buildDir string

// Main is the TestMain of a package that runs the binary. It removes the binary afterwards.
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "turnlog-build-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

// Binary builds turnlog, once for all of a package's tests, and returns its
// path. It has the race detector if the tests do.
func Binary(t testing.TB) string {
	t.Helper()
	if buildDir == "" {
		t.Fatal("this package needs: func TestMain(m *testing.M) { clitest.Main(m) }")
	}
	binary, err := build()
	Must(t, err)
	return binary
}

// Racing reports whether the tests, and so the binary, have the race detector.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

var build = sync.OnceValues(func() (string, error) {
	if built := os.Getenv("TURNLOG_TEST_BINARY"); built != "" { // for where there is no go command, as under Wine
		return built, nil
	}
	binary := filepath.Join(buildDir, "turnlog")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := []string{"build", "-buildvcs=false", "-o", binary}
	if Racing() {
		args = append(args, "-race")
	}
	command := exec.Command("go", args...)
	command.Dir = moduleDir()
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	// go test caches a pass until something that the test itself looked at changes.
	return binary, filepath.WalkDir(moduleDir(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
})

var moduleDir = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
})

// Testdata returns the path of something in the repository's testdata folder.
func Testdata(name string) string { return filepath.Join(moduleDir(), "testdata", name) }

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patience only ends a test that hangs, so it is generous to a busy machine.
const patience = 3 * time.Minute

// Eventually waits until something holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
