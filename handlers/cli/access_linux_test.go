package cli_test

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"turnlog/handlers/cli/clitest"
)

const ownersText = "Private words"

// runClient runs an installed program with no proxy or settings, and returns what it printed.
func runClient(t *testing.T, as *syscall.Credential, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = "/", []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: as}
	output, err := command.Output()
	if as != nil && command.Process == nil {
		t.Skipf("only root can act as another account: %v", err)
	}
	clitest.Must(t, err)
	return string(output)
}

// relayTo passes connections on byte for byte, as socat or ssh -R does, and returns its own URL.
func relayTo(t *testing.T, server *clitest.Server) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	clitest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		io.Copy(to, from)
		to.Close()
	}
	go func() {
		for {
			outer, err := listener.Accept()
			if err != nil {
				return
			}
			if inner, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://")); err == nil {
				go pass(inner, outer)
				go pass(outer, inner)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}

// signInWithCurl opens a new link at an address, and returns the header that sends its cookie.
func signInWithCurl(t *testing.T, home *clitest.Home, as *syscall.Credential, address string) string {
	link := strings.TrimSpace(home.Output("link", "--public-url", address))
	_, cookie, granted := strings.Cut(runClient(t, as, "curl", "-si", link), "Set-Cookie: ")
	if !granted {
		t.Fatal("no cookie was granted")
	}
	cookie, _, _ = strings.Cut(cookie, ";")
	return "Cookie: " + cookie
}

func TestTheOwnersRelayLetsNobodyIn(t *testing.T) {
	t.Parallel()
	home := newHome(t, ownersText)
	server := home.Serve().Indexed()
	relay := relayTo(t, server)
	curl := func(address string, args ...string) string {
		return runClient(t, nil, "curl", append(args, "-s", address+"/api/sessions")...)
	}
	contains(t, curl(server.URL), ownersText)
	contains(t, curl(relay), "comes from `cli.test`", "turnlog link", "turnlog token")
	contains(t, curl(relay, "-H", "Authorization: Bearer "+server.Token), ownersText)
	contains(t, curl(relay, "-H", signInWithCurl(t, home, nil, relay)), ownersText)
	contains(t, curl(relay, "-H", signInWithCurl(t, home, nil, server.URL)), "Sign in")
	contains(t, runClient(t, nil, "wget", "-qO-", server.URL+"/api/sessions"), ownersText)
}

func TestAnotherAccountCannotUseTheOwnersCookie(t *testing.T) {
	t.Parallel()
	home, other := newHome(t, ownersText), &syscall.Credential{Uid: 12345, Gid: 12345}
	server := home.Serve().Indexed()
	asOther := func(header string) string {
		return runClient(t, other, "curl", "-s", "-H", header, server.URL+"/api/sessions")
	}
	for _, address := range []string{server.URL, relayTo(t, server)} {
		contains(t, asOther(signInWithCurl(t, home, nil, address)), "another account")
	}
	// Under WSL the owner's browser arrives as root, so another account may sign in for itself.
	contains(t, asOther(signInWithCurl(t, home, other, server.URL)), ownersText)
	contains(t, asOther("Authorization: Bearer "+server.Token), ownersText)
}

func TestChromiumGetsInUnlessRelayed(t *testing.T) {
	t.Parallel()
	server := newHome(t, "Hello").Serve().Indexed()
	open := func(address string) string {
		args := []string{"--headless", "--no-proxy-server", "--disable-background-networking", "--disable-component-update",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", address}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		return runClient(t, nil, "chromium", args...)
	}
	contains(t, open(server.URL+"/api/sessions"), "Hello")
	contains(t, open(relayTo(t, server)), "<code>cli.test</code>", "<code>turnlog link</code>")
}
