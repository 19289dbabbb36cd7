package projects

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
)

// at reads "FOLDER", "FOLDER@" for a session on a branch, or "FOLDER@REPOSITORY".
func at(text string) *parse.Session {
	dir, repository, onBranch := strings.Cut(text, "@")
	s := &parse.Session{Cwd: dir, Repository: repository}
	if onBranch {
		s.Branch = "main"
	}
	return s
}

func workplacesOf(sessions []*parse.Session) (all []Workplace) {
	for _, s := range sessions {
		all = append(all, WorkplaceOf(s))
	}
	return all
}

func group(checkouts *Checkouts, sessions ...*parse.Session) *Grouping {
	return Group(slices.Values(workplacesOf(sessions)), checkouts)
}

// In each case, " | " separates the projects, and a space the sessions of one.
var cases = map[string]string{
	"sub-folders":             "/home/kim/shop@ /home/kim/shop/web@ /home/kim/shop/cart/tax@ /home/kim/shop/",
	"Claude's worktrees":      "/home/kim/shop /home/kim/shop/.claude/worktrees/fix /home/kim/shop/.claude/worktrees/new/web",
	"worktrees alone":         "/home/kim/shop/.claude/worktrees/fix /home/kim/shop/.claude/worktrees/new",
	"folders of worktrees":    "/home/kim/shop@ /home/kim/shop/.worktrees/fix@ /home/kim/shop.worktrees/a@ /home/kim/shop-worktrees/b@",
	"Codex's worktrees":       "/home/kim/code/shop /home/kim/.codex/worktrees/1a2b/shop /home/kim/.codex/worktrees/3c4d/shop/web",
	"Codex's on Windows":      `C:\Users\kim\shop C:\Users\kim\.codex\worktrees\1a2b\shop`,
	"Cursor's worktrees":      "/Users/kim/shop /Users/kim/.cursor/worktrees/shop/abc",
	"a name leaves a choice":  "/home/kim/a/api | /home/kim/b/api | /home/kim/.codex/worktrees/1a2b/api",
	"a remote makes it":       "/home/kim/a/api@https://x.example/a/api | /home/kim/b/api@https://x.example/b/api /home/kim/.codex/worktrees/1a2b/api@git@x.example:b/api.git",
	"plain worktrees":         "/home/kim/shop@https://kim:pw@x.example/acme/Shop.git /home/kim/fix@ssh://git@x.example:22/acme/shop",
	"a named main checkout":   "/home/kim/shop /home/kim/fix@/home/kim/shop",
	"Windows and WSL":         `C:\Users\Kim\Shop c:/users/kim/shop /mnt/c/users/kim/shop \\?\C:\Users\Kim\Shop /c/Users/Kim/Shop`,
	"WSL seen from Windows":   `/home/kim/shop \\wsl.localhost\Ubuntu\home\kim\shop \\wsl$\Ubuntu\home\kim\shop`,
	"case on macOS":           "/Users/kim/Shop /Users/kim/shop",
	"case on Linux":           "/home/kim/Shop | /home/kim/shop",
	"NFD":                     "/Users/kim/caf\u00e9 /Users/kim/cafe\u0301",
	"namesakes":               "/home/kim/work/api@ | /home/kim/play/api@ | /home/lou/work/api@",
	"similar names":           "/home/kim/shop@ | /home/kim/shop-admin@",
	"the home folder":         "/home/kim@ | /home/kim/shop@ | /home/kim/web | /",
	"a folder of projects":    "/home/kim/code | /home/kim/code/shop | /home/kim/code/api",
	"one with any name":       "/home/kim/acme | /home/kim/acme/shop@ | /home/kim/acme/api@",
	"a repository in another": "/home/kim/shop@https://x.example/shop | /home/kim/shop/lib@https://x.example/lib",
	"a container's folder":    "/app@https://x.example/a/shop | /app@https://x.example/a/bank",
	"dotfiles":                "/home/kim/notes@https://x.example/dotfiles | /home/kim/taxes@https://x.example/dotfiles",
}

func TestWhichFoldersAreOneProject(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, text := range cases {
		var sessions []*parse.Session
		want := map[*parse.Session]int{}
		for i, project := range strings.Split(text, " | ") {
			for folder := range strings.FieldsSeq(project) {
				s := at(folder)
				sessions, want[s] = append(sessions, s), i
			}
		}
		first := group(nil, sessions...)
		for _, a := range sessions {
			for _, b := range sessions {
				p, q := first.Of(WorkplaceOf(a)).Project, first.Of(WorkplaceOf(b)).Project
				if same := want[a] == want[b]; p.Key == "" || (p.Key == q.Key) != same || (p.Label == q.Label) != same || Called(p.Ref())(q) != same {
					t.Errorf("%s: %s is in %+v, and %s in %+v", name, a.Cwd, p, b.Cwd, q)
				}
			}
		}
		for range 10 {
			random.Shuffle(len(sessions), func(i, j int) { sessions[i], sessions[j] = sessions[j], sessions[i] })
			if differing := group(nil, sessions...).Differences(first); len(differing) > 0 {
				t.Errorf("%s: the order changes %v", name, differing)
			}
		}
	}
}

func TestNamesakesAreToldApart(t *testing.T) {
	sessions := []*parse.Session{at("/home/kim/work/api"), at("/home/kim/play/api"), at("/home/lou/work/api"), at("/home/kim/shop/.claude/worktrees/fix")}
	g := group(nil, sessions...)
	for i, want := range []string{"api (kim/work)", "api (play)", "api (lou)", "shop"} {
		if got := g.Of(WorkplaceOf(sessions[i])).Project.Label; got != want {
			t.Errorf("%s is called %q, want %q", sessions[i].Cwd, got, want)
		}
	}
}

func TestASessionInSeveralFolders(t *testing.T) {
	for want, s := range map[string]*parse.Session{
		"bank shop": {Cwd: "/home/kim/shop", Folders: []string{"/home/kim/bank"}, MovedTo: "/home/kim/bank"},
		"shop bank": {Cwd: "/home/kim/shop", Folders: []string{"/home/kim/bank"}},
		"shop kim":  {Cwd: "/home/kim", Folders: []string{"/home/kim/shop"}},
		"shop":      {Cwd: "/home/kim/shop", Folders: []string{"/home/kim/shop/web"}, MovedTo: "/home/kim/shop/web"},
		"":          {},
	} {
		var names []string
		membership := group(nil, s).Of(WorkplaceOf(s))
		for p := range membership.AllProjects {
			names = append(names, p.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s and %v are in %q, want %q", s.Cwd, s.Folders, got, want)
		}
	}
}

func BenchmarkGroup(b *testing.B) {
	var sessions []*parse.Session
	for n := range 3000 {
		top := fmt.Sprintf("/home/kim/client%d/shop%d", n%50, n/2)
		sessions = append(sessions, at(top+"@"), at(top+"/web@"), at(top+"/.claude/worktrees/fix@"))
	}
	for b.Loop() {
		group(nil, sessions...)
	}
}
