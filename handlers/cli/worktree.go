package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"turnlog/parse"
	"turnlog/search/changes"
	"turnlog/search/roots"
)

// readText reads a file of the working tree as UTF-8.
func readText(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s cannot be read (%s): name a file of your working tree", name, roots.Cause(err))
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file: name one file of your working tree", name)
	case info.Size() > changes.MaxTextBytes:
		return "", changes.ErrTooLong
	}
	file, err := parse.OpenShared(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if strings.Contains(string(text), "\x00") {
		return "", fmt.Errorf("%s is not text: name a file that has lines", name)
	}
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

// findTree finds a file's repository and its other worktrees. It reads the
// files in .git, so Git need not be installed.
func findTree(name string) changes.Tree {
	typed := parse.Absolute(name)
	tree := changes.Tree{Path: typed}
	if resolved, err := filepath.EvalSymlinks(typed); err == nil {
		tree.Path = resolved
	}
	inside := filepath.Base(tree.Path)
	for dir := filepath.Dir(tree.Path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			tree.Root, tree.Checkouts = dir, worktrees(dir)
			inside, _ = filepath.Rel(dir, tree.Path)
			break
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if linked, same := strings.CutSuffix(typed, string(filepath.Separator)+inside); same && typed != tree.Path {
		tree.Checkouts = append(tree.Checkouts, linked) // an agent may have gone through the link too
	}
	return tree
}

func worktrees(root string) (checkouts []string) {
	shared := filepath.Join(root, ".git")
	if own := readGitPath(shared); own != "" { // in a worktree, .git is a file
		if shared = readGitPath(filepath.Join(own, "commondir")); shared == "" {
			return nil // a submodule
		}
		if filepath.Base(shared) == ".git" {
			checkouts = append(checkouts, filepath.Dir(shared))
		}
	}
	entries, _ := parse.ReadDir(filepath.Join(shared, "worktrees"))
	for _, entry := range entries[:min(len(entries), changes.MaxCheckouts-2)] {
		if marker := readGitPath(filepath.Join(shared, "worktrees", entry.Name(), "gitdir")); marker != "" {
			checkouts = append(checkouts, filepath.Dir(marker))
		}
	}
	return checkouts
}

// readGitPath returns the path that one of Git's small files holds, or "".
func readGitPath(file string) string {
	text, err := readText(file)
	path := strings.TrimSpace(strings.TrimPrefix(text, "gitdir:"))
	switch {
	case err != nil || path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}
