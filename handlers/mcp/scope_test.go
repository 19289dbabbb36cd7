package mcp

import (
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnlog/handlers/cli/clitest"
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
	alone, among := agentInShop(t, own...), agentOf(t, lib, inShop)
	for _, use := range []struct {
		tool string
		args args
	}{
		{searchTool, args{"query": "needle"}}, {searchTool, args{"query": "needle", "limit": 1, "offset": 2}}, {searchTool, args{"query": "project:shop"}},
		{searchTool, args{"query": "prefix OR namesake"}}, {searchTool, args{"query": "namesack"}}, {searchTool, args{"query": "namesaek needle"}},
		{searchTool, args{"query": "top below prefix"}}, {searchTool, args{"query": "more moree climbs"}}, {listTool, args{"sub_agents": true}},
		{fileTool, args{"path": "cart.js"}}, {fileTool, args{"path": "txt"}}, {fileTool, args{"path": "/srv/shop/namesake.txt"}},
		{searchTool, args{"query": "session:pre"}}, {readTool, args{"session": "n"}}, {readTool, args{"session": "b"}},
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
		at("link/web"):          {at("home/shop")},
		at("home/notes/web"):    {at("home/shop")},
		at("home"):              nil, at("homelink"): nil, top: nil, "/": nil, at("gone"): nil,
	} {
		if scope, err := ScopeAt([]string{dir}, at("home")); !slices.Equal(scope.dirs(), want) || scope.All || (err != nil) != (want == nil) {
			t.Errorf("from %s: %v, %v; want %v", dir, scope.dirs(), err, want)
		}
	}
}

func TestTheWholeRepositoryIsSeenFromEachCheckout(t *testing.T) {
	home := clitest.NewHome(t)
	for _, name := range []string{"shop/.git/HEAD", "shop/vendor/lib/.git/HEAD", "other/shop/.git/HEAD", "shop-admin/.git/HEAD", "shop/web/x"} {
		home.Write(name, "")
	}
	for _, worktree := range []string{"fix", "unused"} {
		home.Write(worktree+"/.git", "gitdir: ../shop/.git/worktrees/"+worktree)
		home.Write("shop/.git/worktrees/"+worktree+"/commondir", "../..")
	}
	for id, dir := range map[string]string{
		"a-main": "shop", "b-part": "shop/web", "c-worktree": "fix", "d-deleted": "shop/.claude/worktrees/old",
		"nested": "shop/vendor/lib", "namesake": "other/shop", "sibling": "shop-admin",
	} {
		save(t, home.Path(clitest.MainRoot), session(id, home.Path(dir), prompt("needle"), edit(home.Path(dir+"/"+id+".go"), "+x")))
	}
	for _, dir := range []string{"shop/web", "fix", "unused"} {
		a, _ := start(t, home, dir)
		if got := strings.Join(links(a.use(listTool, nil)), " "); got != "a-main b-part c-worktree d-deleted" {
			t.Errorf("from %s the sessions are %s", dir, got)
		}
		wantIn(t, a.use(fileTool, args{"path": "d-deleted.go"}), "/s/d-deleted/1")
		wantIn(t, a.use(fileTool, args{"path": home.Path(strings.TrimSuffix(dir, "/web") + "/c-worktree.go")}), "/s/c-worktree/1")
	}
}

func TestTheClientNamesTheProject(t *testing.T) {
	home := twoProjects(t)
	home.Write("blog/.git/HEAD", "")
	save(t, home.Path(clitest.MainRoot), session("blog", home.Path("blog"), prompt("needle")))
	for _, protocol := range []string{"2025-06-18", inputRequestsSince} {
		for _, run := range []struct{ roots, variable, flag, want string }{
			{"", "", "", "blog"}, {"", "bank", "", "bank"}, {"shop/src", "bank", "", "shop"},
			{"shop bank gone .", "", "", "bank shop"}, {"shop", "shop", "bank", "bank"},
		} {
			command := home.Command("mcp")
			if command.Dir = home.Path("blog"); run.flag != "" {
				command.Args = append(command.Args, "--project", home.Path(run.flag))
			}
			if run.variable != "" {
				command.Env = append(slices.Clone(command.Env), "CLAUDE_PROJECT_DIR="+home.Path(run.variable))
			}
			client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
			for dir := range strings.FieldsSeq(run.roots) {
				address := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(home.Path(dir)))}
				//lint:ignore SA1019 Clients still send roots.
				client.AddRoots(&sdk.Root{URI: address.String()})
			}
			connection, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: command}, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
			must(t, err)
			if got := strings.Join(links(agent{connection, t}.use(listTool, nil)), " "); got != run.want {
				t.Errorf("with protocol %s, %+v lists %q", protocol, run, got)
			}
			must(t, connection.Close())
		}
	}
}

func TestSchemasHaveNoListsOfTypes(t *testing.T) {
	listed, err := agentInShop(t).ListTools(t.Context(), nil)
	must(t, err)
	text, err := json.Marshal(listed.Tools)
	must(t, err)
	wantIn(t, string(text), `"type":"integer"`)
	wantNotIn(t, string(text), `"type":[`, `"null"`)
}

func TestTheStartOfAnIDIsEnough(t *testing.T) {
	a := agentInShop(t, session("abc1", shop, prompt("first")), session("abc2", shop, prompt("second")), session("abd", shop, prompt("third")), session("abd1", "/srv/bank"))
	wantIn(t, a.use(readTool, args{"session": "abd"}), "third")
	wantIn(t, a.refusal(readTool, args{"session": "abc"}), "2 sessions", `abc1 "first"`, `abc2 "second"`)
	wantNotIn(t, a.refusal(readTool, args{"session": "ab"}), "abd1")
}
