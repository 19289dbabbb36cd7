package projects

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

// Checkout is what the disk says of a folder.
type Checkout struct {
	// Top is the top folder of the working tree that holds it, with links resolved.
	// It is empty if there is none, and so are the next three.
	Top       string   `json:"top,omitempty"`
	Main      string   `json:"main,omitempty"`      // the main checkout, if Top is a worktree
	Remote    string   `json:"remote,omitempty"`    // as remoteKey gives it
	Worktrees []string `json:"worktrees,omitempty"` // those that Git lists, if Top is the main checkout

	// Real is the folder with links resolved, if that differs and there is no Top.
	Real string `json:"real,omitempty"`
	// Gone says that the folder does not exist. Top is then that of the nearest one above it that does.
	Gone bool `json:"gone,omitempty"`
	// InWideRepository says that only a repository such as a home folder's holds it,
	// so the branch and remote in its transcripts are not its own.
	InWideRepository bool `json:"inWideRepository,omitempty"`
}

// Limits on what is read of a repository.
const (
	maxWorktrees    = 1000
	maxGitFileBytes = 256 << 10
)

// otherSystems are the folders that mark the top of a working tree without Git.
var otherSystems = []string{".hg", ".jj", ".sl", ".svn"}

// ReadCheckout looks for the repository of a folder on this machine. It reads the
// files in .git, so Git need not be installed and none of its hooks or settings can run.
func ReadCheckout(dir, home string) (c Checkout) {
	real, err := filepath.EvalSymlinks(dir)
	for up := dir; err != nil; real, err = filepath.EvalSymlinks(up) {
		if c.Gone = true; up == filepath.Dir(up) {
			return c
		}
		up = filepath.Dir(up)
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil && home != "" {
		home = resolved
	}
	for up := real; ; up = filepath.Dir(up) {
		has := func(name string) bool {
			_, err := os.Lstat(filepath.Join(up, name))
			return err == nil
		}
		if isTooWide(Clean(up), Clean(home)) || up == filepath.Dir(up) {
			if c.InWideRepository = !c.Gone && has(".git"); !c.Gone && real != dir {
				c.Real = real
			}
			return c
		}
		if has(".git") || slices.ContainsFunc(otherSystems, has) {
			c.Top = up
			c.readGit()
			return c
		}
	}
}

func (c *Checkout) readGit() {
	common := filepath.Join(c.Top, ".git")
	// In a worktree or submodule, .git is a file. Only a worktree shares another's folder.
	if own := readGitPath(common); own != "" {
		if common = readGitPath(filepath.Join(own, "commondir")); common == "" {
			common = own
		} else if c.Main = strings.TrimSuffix(common, ".git"); strings.HasPrefix(filepath.Base(common), ".") {
			c.Main = filepath.Dir(common) // .git, or .bare beside its worktrees
		}
	}
	c.Remote = remoteIn(readGitFile(filepath.Join(common, "config")))
	if c.Main == "" {
		c.Worktrees = readWorktrees(common)
	} else if resolved, err := filepath.EvalSymlinks(c.Main); err == nil {
		c.Main = resolved
	}
}

func readWorktrees(common string) (tops []string) {
	list := filepath.Join(common, "worktrees")
	if info, err := os.Stat(list); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := parse.ReadDir(list)
	for _, entry := range entries[:min(len(entries), maxWorktrees)] {
		if marker := readGitPath(filepath.Join(list, entry.Name(), "gitdir")); marker != "" {
			tops = append(tops, filepath.Dir(marker))
		}
	}
	return tops
}

var remoteSection = regexp.MustCompile(`(?m)^\s*\[remote "([^"]*)"\][^\[]*?^\s*url\s*=\s*"?([^"\s]+)`)

// remoteIn returns the key of the remote called origin, or else of the only one.
func remoteIn(config string) string {
	remotes := remoteSection.FindAllStringSubmatch(config, -1)
	for _, remote := range remotes {
		if remote[1] == "origin" || len(remotes) == 1 {
			return remoteKey(remote[2])
		}
	}
	return ""
}

// readGitPath returns the path that one of Git's small files holds, or "".
func readGitPath(file string) string {
	name := strings.TrimSpace(strings.TrimPrefix(readGitFile(file), "gitdir:"))
	switch {
	case name == "" || isOnNetwork(filepath.ToSlash(name)):
		return ""
	case isAbsolute(name):
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(file), name)
}

// readGitFile returns "" for anything but a regular file, since opening a pipe would block.
func readGitFile(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := parse.OpenShared(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxGitFileBytes))
	return strings.TrimPrefix(string(text), "\uFEFF")
}
