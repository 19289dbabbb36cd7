package mcp

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnlog/handlers/cli/clitest"
	"turnlog/handlers/instance"
)

// twoProjects is a home with a session in each of the projects shop and bank.
func twoProjects(t *testing.T) *clitest.Home {
	home := clitest.NewHome(t)
	for _, name := range []string{"shop", "bank"} {
		home.Write(name+"/.git/HEAD", "")
		home.Write(name+"/src/main.go", "")
		save(t, home.Path(clitest.MainRoot), session(name, home.Path(name), prompt("needle in the "+name)))
	}
	return home
}

func start(t *testing.T, home *clitest.Home, dir string, flags ...string) (agent, *exec.Cmd) {
	command := home.Command(append([]string{"mcp"}, flags...)...)
	command.Dir = home.Path(dir)
	return connect(t, &sdk.CommandTransport{Command: command}), command
}

func TestTheCommandChoosesItsScope(t *testing.T) {
	home := twoProjects(t)
	for _, run := range []struct {
		dir   string
		flags []string
		want  string
	}{
		{"shop/src", nil, "shop"}, {"", []string{"--project", "bank"}, "bank"}, {"", []string{"--all-projects"}, "bank shop"},
	} {
		a, _ := start(t, home, run.dir, run.flags...)
		if got := strings.Join(links(a.use(listTool, nil)), " "); got != run.want {
			t.Errorf("%+v lists %q", run, got)
		}
		wantIn(t, a.refusal(readTool, args{"session": "none"}), "has this id")
		must(t, a.Close()) // which fails unless the process exits with 0
	}
	a, _ := start(t, home, "")
	wantIn(t, a.refusal(searchTool, args{"query": "needle"}), "not a project", "--all-projects")
}

func TestNoLockIsHeldBetweenCalls(t *testing.T) {
	home := twoProjects(t)
	a, _ := start(t, home, "shop", "--data-dir", home.Path("data"))
	wantIn(t, a.use(searchTool, args{"query": "needle"}), "needle in the shop", "once the user starts")

	t.Setenv("HOME", home.Dir)
	t.Setenv("USERPROFILE", home.Dir)
	t.Setenv("APPDATA", home.Path("AppData/Roaming"))
	t.Setenv("LOCALAPPDATA", home.Path("AppData/Local"))
	folders, err := instance.FindFolders(home.Path("data"))
	must(t, err)
	in, err := instance.Find(folders, nil)
	must(t, err)
	_, err = os.Stat(in.IndexDir())
	must(t, err)
	lock, err := in.TryLock()
	if lock == nil {
		t.Fatal("the index is still locked: ", err)
	}
	lock.Release()

	save(t, home.Path(clitest.MainRoot), session("later", home.Path("shop"), prompt("thimble")))
	wantIn(t, a.use(searchTool, args{"query": "thimble"}), "/s/later/1")
}

func TestAgentsAndTheSiteComeAndGo(t *testing.T) {
	home := twoProjects(t)
	var answers [3]atomic.Int64
	var served [3]atomic.Bool
	var stop atomic.Bool
	var asking sync.WaitGroup
	for i, name := range []string{"shop", "bank", "shop"} {
		a, _ := start(t, home, name)
		asking.Go(func() {
			for !stop.Load() {
				text, _ := a.try(searchTool, args{"query": "needle"})
				if found := links(text); len(found) != 1 || !strings.HasPrefix(found[0], name) {
					t.Errorf("the agent in %s was told:\n%s", name, text)
				}
				served[i].Store(!strings.Contains(text, "once the user starts"))
				answers[i].Add(1)
			}
		})
	}
	defer asking.Wait()
	defer stop.Store(true)
	allAnswered := func(bySite bool) {
		for i := range answers {
			before := answers[i].Load()
			clitest.Eventually(t, "further answers", func() bool { return answers[i].Load() > before+1 && served[i].Load() == bySite })
		}
	}
	allAnswered(false)

	doomed, process := start(t, home, "shop")
	doomed.use(listTool, nil)
	asking.Go(func() {
		for refused := false; !refused; {
			_, refused = doomed.try(listTool, nil)
		}
	})
	allAnswered(false)
	must(t, process.Process.Kill())
	allAnswered(false)

	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		site := home.Serve()
		allAnswered(true)
		newcomer, _ := start(t, home, "bank")
		wantIn(t, newcomer.use(listTool, nil), site.URL+"/s/bank")
		site.Stop(signal)
		allAnswered(false)
	}
}
