//go:build linux

package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"turnlog/handlers/cli/clitest"
	"turnlog/search/userfile"
)

// fakeBrowser installs an opener, and returns a wait for the next address that it is given.
func fakeBrowser(t *testing.T, home *clitest.Home) (opened func() string) {
	record := home.Path("opened")
	installProgram(t, home, "xdg-open", "#!/bin/sh\necho \"$@\" >> \"$HOME/opened\"\n")
	return func() string {
		var text []byte
		clitest.Eventually(t, "the browser", func() bool {
			text, _ = os.ReadFile(record)
			return strings.HasSuffix(string(text), "\n")
		})
		clitest.Must(t, os.Remove(record))
		return strings.TrimSpace(string(text))
	}
}

func TestTheOwnersBrowserNeedsNoLink(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	browserless := home.Start("--listen", "127.0.0.1:0")
	address := browserless.Address()
	clitest.Eventually(t, "word that there is no browser", func() bool { return strings.Contains(browserless.Stderr(), "open the address yourself") })

	opened := fakeBrowser(t, home)
	contains(t, home.Output(), "already at "+address)
	if got := opened(); got != address {
		t.Fatalf("opened %s", got)
	}
	lacks(t, browserless.Stderr(), "turnlog link")
	contains(t, home.With("SSH_CONNECTION=192.0.2.1 50000 192.0.2.2 22").Run("--no-open").Stderr, "tunnel", "turnlog link")
}

func TestTheSignInLinkStaysOutOfTheProcessList(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	opened := fakeBrowser(t, home)
	server := home.Start("--listen", "127.0.0.1:0", "--public-url", "https://logs.example.com", "--data-dir", "my #1 data")
	argument, err := url.Parse(opened())
	clitest.Must(t, err)
	page, err := os.ReadFile(argument.Path)
	clitest.Must(t, err)
	link := regexp.MustCompile(`url=(http://127\.0\.0\.1:\d+/sign-in\?code=(\w+))`).FindStringSubmatch(string(page))
	if info, _ := os.Stat(argument.Path); argument.Scheme != "file" || link == nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("opened %s (%v): %s", argument, info.Mode(), page)
	}
	lacks(t, argument.String()+server.Stdout()+server.Stderr(), link[2])

	jar, err := cookiejar.New(nil)
	clitest.Must(t, err)
	response, err := (&http.Client{Jar: jar}).Get(link[1])
	clitest.Must(t, err)
	response.Body.Close()
	if response.StatusCode != 200 {
		t.Errorf("the link gave %s", response.Status)
	}
}

func TestUnderWSLTheBrowserOfWindowsGetsALink(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello").With("WSL_DISTRO_NAME=Debian")
	opened := fakeBrowser(t, home)
	installProgram(t, home, "powershell.exe", "#!/bin/sh\n/bin/cat > \"$HOME/opened\"\n")
	server := home.Start("--listen", "127.0.0.1:0", "--data-dir", "my data")
	link := strings.Split(opened(), "'")[1]
	contains(t, link, server.Address()+"/sign-in?code=")
	clitest.Eventually(t, "the hint", func() bool { return strings.Contains(server.Stderr(), "If no browser opens") })
	contains(t, server.Stderr(), "`turnlog link --data-dir '"+home.Path("my data")+"'`")
	if status, _ := remoteBrowser(t)(link); status != http.StatusOK {
		t.Errorf("the link gave %d", status)
	}
}

func TestSignalsStopTheServerTidilyWithAStreamOpen(t *testing.T) {
	t.Parallel()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // under nohup, children would inherit ignoring it
	home, data := newHome(t, "Hello"), t.TempDir()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		server := home.Serve("--data-dir", data).Indexed()
		stream := server.Open("GET", "/live", "")
		defer stream.Body.Close()
		if kind := stream.Header.Get("Content-Type"); !strings.HasPrefix(kind, "text/event-stream") {
			t.Fatalf("not a stream: %s", kind)
		}
		if got := server.Stop(signal); got.Code != 0 || got.Stderr != "" {
			t.Errorf("%v: %+v", signal, got)
		}
		if _, err := io.ReadAll(stream.Body); err != nil {
			t.Errorf("%v cut the stream off: %v", signal, err)
		}
		if _, err := os.Stat(filepath.Join(instances(t, data)[0], "server.json")); err == nil {
			t.Errorf("%v left the address behind", signal)
		}
		contains(t, home.Output("index", "--data-dir", data), "1 transcript, 0 new")
	}
}

func TestAReadOnlyDataFolder(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	clitest.Must(t, os.Mkdir(home.Path("data"), 0o500))
	for _, line := range []string{"--no-open --listen 127.0.0.1:0", "index", "search hello", "link", "token"} {
		command := home.Command(append(strings.Fields(line), "--data-dir", "data")...)
		if os.Geteuid() == 0 {
			// Root ignores permissions, except in a user namespace that maps nobody.
			command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
			if probe := (&exec.Cmd{Path: command.Path, Args: []string{"turnlog", "--version"}, SysProcAttr: command.SysProcAttr}); probe.Run() != nil {
				t.Skip("root cannot give up its rights here")
			}
		}
		got := home.StartCommand(command).Wait()
		if got.Code != 1 {
			t.Errorf("%s: exit %d", line, got.Code)
		}
		contains(t, got.Stderr, home.Path("data"), "permission denied", "read-only", "--data-dir")
	}
}

func TestOutputThatCannotBeWrittenIsAFailure(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	clitest.Must(t, err)
	defer full.Close()
	for _, line := range []string{"export a", "search hello", "search hello --json"} {
		command := home.Command(strings.Fields(line)...)
		command.Stdout = full
		if got := home.StartCommand(command).Wait(); got.Code != 1 || !strings.Contains(got.Stderr, "no space left") {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

// newTerminal opens a pseudo-terminal. Reading the screen ends with an error once the terminal is closed everywhere.
func newTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { screen.Close() })
	clitest.Must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	clitest.Must(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	clitest.Must(t, err)
	return screen, terminal
}

// onTerminal runs turnlog with its output on a terminal, and returns what that was sent.
func onTerminal(t *testing.T, home *clitest.Home, args ...string) string {
	screen, terminal := newTerminal(t)
	command := home.Command(args...)
	command.Stdout = terminal
	home.StartCommand(command)
	terminal.Close()
	text, _ := io.ReadAll(screen)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestATerminalShowsThatACommandIsAtWork(t *testing.T) {
	t.Parallel()
	for args, shown := range map[string]string{"forget a --yes": "Working: ", "keep on": "Making copies: 0 of 1"} {
		home := newHome(t, "Hello")
		home.Serve().Indexed()
		unlock, err := userfile.Lock(home.Path(".local/share/turnlog/kept")) // which holds up all work on copies
		clitest.Must(t, err)
		defer time.AfterFunc(time.Minute, unlock).Stop() // so that a failure does not hang
		screen, terminal := newTerminal(t)
		command := home.Command(strings.Fields(args)...)
		command.Stderr = terminal
		running := home.StartCommand(command)
		terminal.Close()
		lines := bufio.NewReader(screen)
		for seen := ""; !strings.Contains(seen, shown); {
			next, err := lines.ReadByte()
			if seen += string(next); err != nil {
				t.Fatalf("%s: the terminal got only %q", args, seen)
			}
		}
		unlock()
		rest, _ := io.ReadAll(lines)
		if code := running.Wait().Code; code != 0 || !strings.Contains(string(rest), " \r") {
			t.Errorf("exit %d, and then the terminal got %q", code, rest)
		}
	}
}

func TestATerminalIsSentOnlyOurOwnEscapes(t *testing.T) {
	t.Parallel()
	home := newHome(t, unruly)
	for _, format := range []string{"md", "xml", "json"} {
		if text := onTerminal(t, home, "export", "a", "--format", format); strings.ContainsFunc(text, obeyed) || !strings.Contains(text, "needle") {
			t.Errorf("%s: %q", format, text)
		}
	}
	text := onTerminal(t, home, "search", "needle")
	contains(t, text, "\x1b[1;33mneedle\x1b[0m")
	if strings.ContainsFunc(regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(text, ""), obeyed) {
		t.Errorf("search: %q", text)
	}
	lacks(t, onTerminal(t, home.With("NO_COLOR=1"), "search", "needle"), "\x1b")
}
