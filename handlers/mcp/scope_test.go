package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
)

func TestOtherProjectsLeaveNoTrace(t *testing.T) {
	in := func(id, cwd string) parse.Session {
		return session(id, cwd, prompt("needle "+id), edit(shop+"/cart.js", "+"+id), edit(id+".txt", "+"+id))
	}
	own := []parse.Session{in("top", shop), in("below", shop+"/web/"), in("more", shop+"/api")}
	own[1].StartedAt, own[2].StartedAt = own[0].StartedAt.AddDate(0, 0, 1), own[0].StartedAt.AddDate(0, 0, 2)
	all := slices.Concat(own, []parse.Session{
		in("prefix", shop+"-admin"), in("namesake", "/srv/shop"), in("above", "/home/dev"), in("climbs", shop+"/../bank"), in("nowhere", ""),
	})
	lib := libraryOf(t, all...)
	alone, among := agentInShop(t, own...), agentOf(t, lib, Scope{Dirs: []string{shop}})
	for _, use := range []struct {
		tool string
		args args
	}{
		{searchTool, args{"query": "needle"}}, {searchTool, args{"query": "needle", "limit": 1, "offset": 2}}, {searchTool, args{"query": "project:shop"}},
		{searchTool, args{"query": "prefix OR namesake"}}, {searchTool, args{"query": "namesack"}}, {searchTool, args{"query": "namesaek needle"}},
		{searchTool, args{"query": "top below prefix"}}, {searchTool, args{"query": "more moree climbs"}}, {listTool, args{"sub_agents": true}},
		{fileTool, args{"path": "cart.js"}}, {fileTool, args{"path": "txt"}}, {fileTool, args{"path": "/srv/shop/namesake.txt"}},
		{readTool, args{"session": "prefix"}}, {readTool, args{"session": "namesake", "turn": 7}},
	} {
		want, _ := alone.try(use.tool, use.args)
		if got, _ := among.try(use.tool, use.args); got != want {
			t.Errorf("%v among other projects:\n%s\nAlone:\n%s", use, got, want)
		}
	}
	if got := strings.Join(links(among.use(listTool, nil)), " "); got != "more below top" {
		t.Errorf("the project's sessions are %s", got)
	}
	if got := links(agentOf(t, lib, Scope{All: true}).use(searchTool, args{"query": "needle"})); len(got) != len(all) {
		t.Errorf("all projects have only %s", got)
	}
	agentOf(t, lib, Scope{}).refusal(listTool, nil)
}

func TestTheProjectIsTheWorkingTree(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	at := func(name string) string { return filepath.Join(top, name) }
	// A home folder that is itself a repository must not make one project of everything.
	for _, dir := range []string{"home/.git", "home/shop/.git", "home/shop/web/src", "home/notes/old", "home/tree/lib"} {
		must(t, os.MkdirAll(at(dir), 0o700))
	}
	must(t, os.WriteFile(at("home/tree/.git"), []byte("gitdir: ../shop/.git/worktrees/tree\n"), 0o600))
	for link, target := range map[string]string{"link": "home/shop", "home/notes/web": "home/shop/web", "homelink": "home"} {
		if err := os.Symlink(at(target), at(link)); err != nil {
			t.Skip("this system makes no symbolic links: ", err)
		}
	}
	for dir, want := range map[string][]string{
		at("home/shop/web/src"): {at("home/shop")},
		at("home/tree/lib"):     {at("home/tree")},
		at("home/notes/old"):    {at("home/notes/old")},
		at("link/web"):          {at("home/shop"), at("link")},
		at("home/notes/web"):    {at("home/shop")},
		at("home"):              nil, at("homelink"): nil, top: nil, "/": nil, at("gone"): nil,
	} {
		if scope, err := ProjectAt(dir, at("home")); !slices.Equal(scope.Dirs, want) || scope.All || (err != nil) != (want == nil) {
			t.Errorf("from %s: %v, %v; want %v", dir, scope.Dirs, err, want)
		}
	}
}
