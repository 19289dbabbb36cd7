package cli_test

import (
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"turnlog/handlers/cli/clitest"
)

// fakeSystemctl starts the unit's command as systemd would: from another folder, and with
// none of the shell's variables. It leaves stopping to the service itself.
const fakeSystemctl = `#!/bin/sh
[ "$2" = start ] || exit 0
while read -r line; do
	case $line in ExecStart=*) command=${line#*=};; esac
done < "$HOME/.config/systemd/user/turnlog.service"
cd /
exec > /dev/null 2>&1
eval "/usr/bin/env -i CLAUDE_CONFIG_DIR=/of/the/manager $command" &
`

func installProgram(t *testing.T, home *clitest.Home, name, script string) {
	syscall.ForkLock.RLock() // a child forked during the write would keep the script open, and so unfit to run
	defer syscall.ForkLock.RUnlock()
	clitest.Must(t, os.Chmod(home.Write("bin/"+name, script), 0o700))
}

func withSystemctl(t *testing.T, home *clitest.Home) *clitest.Home {
	installProgram(t, home, "systemctl", fakeSystemctl)
	t.Cleanup(func() { home.Output("service", "remove") })
	return home
}

var serviceAddress = regexp.MustCompile(`running: turnlog is at (http://\S+) \(process (\d+)\)`)

func TestTheServiceServesWhatTheShellWould(t *testing.T) {
	t.Parallel()
	const codex, data = `my "codex" 100%h $HOME & it's`, `my "data" %u $1 &`
	home := withSystemctl(t, clitest.NewHome(t).With("CODEX_HOME="+codex, "OPENAI_API_KEY=unrelated"))
	home.Add(codex+"/sessions", clitest.Transcript{ID: "a", Prompts: []string{"Peel the quince"}})
	wantSaid(t, home.Run("service"), 0, "not installed")
	wantSaid(t, home.Run("keep", "--data-dir", data), 0, "`turnlog service install --data-dir '"+home.Path(data)+"'`")

	installed := home.Output("service", "install", "--listen", "127.0.0.1:0", "--data-dir", data)
	first := serviceAddress.FindStringSubmatch(installed)
	if first == nil {
		t.Fatal(installed)
	}
	contains(t, home.Output("search", "quince", "--data-dir", data), first[1]+"/s/a")
	spec, err := os.ReadFile(home.Path(".config/turnlog/service/service.json"))
	clitest.Must(t, err)
	lacks(t, string(spec)+installed, "OPENAI_API_KEY", "unrelated", `"PATH"`, " PATH=")
	lacks(t, home.Run("keep", "--data-dir", data).Stderr, "service")
	lacks(t, home.Run("service", "status", "--data-dir", data).Stderr, "other variables")
	wantSaid(t, home.Run("service", "status"), 0, first[0], "CODEX_HOME=", "another --data-dir")
	wantSaid(t, home.Run("--no-open", "--listen", "127.0.0.1:0", "--data-dir", data), 0, "That turnlog is the service")

	again := home.Run("service", "install", "--listen", "127.0.0.1:0")
	wantSaid(t, again, 0, "It replaces a service", data)
	second := serviceAddress.FindStringSubmatch(again.Stdout)
	if second == nil || second[2] == first[2] {
		t.Fatalf("installing again: %+v", again)
	}
	pid, _ := strconv.Atoi(second[2])
	clitest.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	clitest.Eventually(t, "the service to be missed", func() bool { return home.Run("service", "status").Code == 1 })
	wantSaid(t, home.Run("service", "status"), 1, "not running", "`turnlog service install --listen 127.0.0.1:0`")
	wantSaid(t, home.Run("service", "remove"), 0, "removed")
	wantSaid(t, home.Run("service", "remove"), 0, "not installed")
}

func TestTheServiceTakesOverFromARunningServer(t *testing.T) {
	t.Parallel()
	home := withSystemctl(t, newHome(t, "Hello"))
	server := home.Serve()
	settings := func() string {
		_, page := server.Ask(http.MethodGet, "/settings", "")
		return page
	}
	const offer = "<code>turnlog service install</code>"
	lacks(t, settings(), offer)
	home.Output("keep")
	contains(t, settings(), offer)

	wantSaid(t, home.Run("service", "install", "--listen", "127.0.0.1:0"), 0, server.URL, "takes over")
	lacks(t, settings(), offer)
	server.Stop(os.Interrupt)
	clitest.Eventually(t, "the service", func() bool { return serviceAddress.MatchString(home.Output("service", "status")) })
}

func TestAServiceThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	wantSaid(t, home.Run("service", "install"), 1, "systemd", "--no-open")
	wantSaid(t, home.Run("service", "install", "--listen", "8080"), 2, "127.0.0.1:4777")

	taken := strings.TrimPrefix(home.Serve("--data-dir", "other").URL, "http://")
	withSystemctl(t, home)
	wantSaid(t, home.Run("service", "install", "--listen", taken), 1, "already in use", "turnlog service remove")

	link := home.Path("bin/turnlog")
	clitest.Must(t, os.Symlink(clitest.Binary(t), link))
	install := home.Command("service", "install", "--listen", "127.0.0.1:0")
	install.Args[0] = "turnlog"
	wantSaid(t, home.StartCommand(install).Wait(), 0, "running", link)
	clitest.Must(t, os.Remove(link))
	wantSaid(t, home.Run("service", "status"), 1, link+" has been moved")
}
