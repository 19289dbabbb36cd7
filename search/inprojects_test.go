package search

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse/agents/agentstest"
)

var filesInProjects = map[string]string{"aider": ".aider.chat.history.md", "crush": ".crush/crush.db"}

// eachInProjects runs a test with a function that writes an agent's session into a project which no list names.
func eachInProjects(t *testing.T, test func(t *testing.T, home, id string, write func(project string, prompts ...string) string)) {
	for name, file := range filesInProjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := agentstest.Named(t, name)
			test(t, t.TempDir(), agent.SessionID(someUUID), func(project string, prompts ...string) string {
				path := filepath.Join(project, file)
				must(t, os.Rename(writeFile(t, path+".new", string(agent.Render(t, conversation(prompts...)))), path))
				return path
			})
		})
	}
}

// workIn writes a session of Claude Code's that ran in a folder.
func workIn(t *testing.T, root, id, folder string) string {
	must(t, os.MkdirAll(folder, 0o700))
	return writeFile(t, filepath.Join(root, "shop", id+".jsonl"), strings.ReplaceAll(says(id, "hello").String(), `"/home/dev/shop"`, toJSON(folder)))
}

func TestFilesInKnownProjectsAreFound(t *testing.T) {
	eachInProjects(t, func(t *testing.T, home, id string, write func(string, ...string) string) {
		project, other := filepath.Join(home, "code", "C#"), filepath.Join(home, "code", "other")
		writeFile(t, filepath.Join(project, ".git", "HEAD"), "")
		path := write(project, "apple")
		write(filepath.Join(project, "vendor"), "pear")
		write(other, "quince")
		guide := workIn(t, filepath.Join(home, ".claude", "projects"), "own", filepath.Join(project, "src"))
		workIn(t, filepath.Join(home, agentstest.ImportedRoot), "strangers", other)
		opts := Options{Dir: t.TempDir(), Roots: rootsOfHome(t, home)}
		l := openWith(t, opts)
		refresh(t, l)
		expectHits(t, l, "apple", id+"/1")
		expectHits(t, l, "pear OR quince", "")
		if s := l.Snapshot().Session(id); s.Root != s.Agent || s.Cwd != project {
			t.Errorf("it is in the root %s, and ran in %s", s.Root, s.Cwd)
		}

		must(t, os.Remove(guide))
		refresh(t, l)
		must(t, l.Close())
		l = openWith(t, opts)
		refresh(t, l)
		expectHits(t, l, "apple", id+"/1")
		must(t, os.Remove(path))
		refresh(t, l)
		expectHits(t, l, "apple", "")
	})
}

func TestAProjectThatBecomesKnownIsFollowed(t *testing.T) {
	eachInProjects(t, func(t *testing.T, home, id string, write func(string, ...string) string) {
		root, project := filepath.Join(home, ".claude", "projects"), filepath.Join(home, "shop")
		workIn(t, root, "first", filepath.Join(home, "elsewhere"))
		write(project, "apple")
		l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsOfHome(t, home)})
		l.Follow()
		awaitHits(t, l, "hello", "first/1")
		expectHits(t, l, "apple", "")
		workIn(t, root, "second", project)
		awaitHits(t, l, "apple", id+"/1")
		path := write(project, "apple", "pear")
		awaitHits(t, l, "pear", id+"/2")
		must(t, os.Remove(path))
		awaitHits(t, l, "apple", "")
	})
}

func TestACopiedProjectShowsOnceAndLeavesWithItsRoot(t *testing.T) {
	eachInProjects(t, func(t *testing.T, home, id string, write func(string, ...string) string) {
		project := filepath.Join(home, agentstest.ImportedRoot, "shop")
		write(project+" copy", "apple")
		write(project, "apple")
		all := rootsOfHome(t, home)
		l := openWith(t, Options{Dir: t.TempDir(), Roots: all})
		refresh(t, l)
		expectHits(t, l, "apple", id+"/1")
		if cwd := l.Snapshot().Session(id).Cwd; cwd != project {
			t.Errorf("the one in %s is shown", cwd)
		}
		l.SetRoots(all[:len(all)-1])
		refresh(t, l)
		expectHits(t, l, "apple", "")
	})
}
