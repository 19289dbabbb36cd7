package service

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Binary returns a path of this program that will still be there at the next login.
func Binary() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	temporary := []string{os.TempDir()}
	if runtime.GOOS != "windows" {
		temporary = append(temporary, "/tmp")
	}
	binary = asTyped(binary, os.Args[0])
	return binary, checkLasting(binary, home, temporary)
}

// asTyped prefers the path by which the program was called, if that is a link to it. Package
// managers keep the link and delete its target at each upgrade.
func asTyped(binary, typed string) string {
	found, lookErr := exec.LookPath(typed)
	found, absErr := filepath.Abs(found)
	foundInfo, foundErr := os.Stat(found)
	info, err := os.Stat(binary)
	if lookErr == nil && absErr == nil && foundErr == nil && err == nil && os.SameFile(foundInfo, info) {
		return found
	}
	return binary
}

// builtByGoRun matches the folders of `go run`: one for the run, or one in the build cache.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/|/[0-9a-f]{64}-d/`)

// checkLasting refuses a binary that will be deleted. A temporary folder that holds the home
// folder does not count, since the service's own files then last no longer.
func checkLasting(binary, home string, temporary []string) error {
	if builtByGoRun.MatchString(filepath.ToSlash(binary)) {
		return fmt.Errorf("%s was built by `go run`, and will be deleted. Run `go install .`, then install the service with that turnlog", binary)
	}
	for _, dir := range temporary {
		if isBelow(binary, dir) && !isBelow(home, dir) {
			return fmt.Errorf("%s is in a temporary folder, and may be gone at the next login. Move it to a folder on your PATH, then install the service from there", binary)
		}
	}
	return nil
}

// isBelow reports whether a path leads into a folder, or is that folder.
func isBelow(path, dir string) bool {
	path, pathErr := filepath.EvalSymlinks(path)
	dir, dirErr := filepath.EvalSymlinks(dir)
	const separator = string(filepath.Separator)
	return pathErr == nil && dirErr == nil && strings.HasPrefix(path+separator, dir+separator)
}
