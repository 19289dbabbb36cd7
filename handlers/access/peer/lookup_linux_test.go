package peer

import (
	"bufio"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestOnlyAnOpenSocketHasAnOwner(t *testing.T) {
	client, conn := connect(t, "127.0.0.1:0")
	check := func(what string, from, to netip.AddrPort, want Kind) {
		t.Helper()
		if got := Lookup(from, to, conn.at); got.Kind != want {
			t.Errorf("%s: %+v", what, got)
		}
	}
	mapped := func(a netip.AddrPort) netip.AddrPort {
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr().As16()), a.Port())
	}
	from, to := conn.client, conn.server
	check("as a dual-stack listener sees it", mapped(from), mapped(to), Owner)
	check("a listener's port", listen(t, "127.0.0.1:0").Addr().(*net.TCPAddr).AddrPort(), to, Unidentified)
	check("the same port of another address", netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), from.Port()), to, Unidentified)
	must(t, client.CloseWrite())
	check("half closed", from, to, Owner)
	must(t, client.Close())
	check("closed", from, to, Unidentified)
	must(t, conn.Close())
	check("in TIME_WAIT", from, to, Unidentified)
}

func TestAnIPv6SocketConnectedToAnIPv4Address(t *testing.T) {
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Skipf("no IPv6: %v", err)
	}
	defer unix.Close(fd)
	listener := listen(t, "127.0.0.1:0")
	to := listener.Addr().(*net.TCPAddr).AddrPort()
	must(t, unix.Connect(fd, &unix.SockaddrInet6{Addr: to.Addr().As16(), Port: int(to.Port())}))
	if got := accept(t, listener).peer(); got.Kind != Owner || got.Program == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherAccountsSocket(t *testing.T) {
	for _, uid := range []int{12345, overflowUID} {
		client, conn := connect(t, "127.0.0.1:0")
		raw, err := client.SyscallConn()
		must(t, err)
		must(t, raw.Control(func(fd uintptr) { err = unix.Fchown(int(fd), uid, uid) }))
		if err != nil {
			t.Skip("only root can give a socket to another account")
		}
		if got := conn.peer(); got != (Peer{Kind: OtherAccount, Account: strconv.Itoa(uid)}) {
			t.Errorf("got %+v", got)
		}
	}
}

// bashNamed returns a copy of bash, which can open sockets, under another program's name.
func bashNamed(t testing.TB, name string) string {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	program, err := os.ReadFile(bash)
	must(t, err)
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, program, 0o700))
	return path
}

// dialFrom has a shell connect as descriptor 3, and then run script. It returns
// once the script has sent a line. The script may wait by reading from the socket.
func dialFrom(t testing.TB, shell, script string) accepted {
	listener := listen(t, "127.0.0.1:0")
	command := exec.Command(shell, "--norc", "-c", fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d; %s", listener.Addr().(*net.TCPAddr).Port, script))
	must(t, command.Start())
	t.Cleanup(func() {
		command.Process.Kill()
		command.Wait()
	})
	conn := accept(t, listener)
	fmt.Fprintln(conn, "accepted")
	_, err := bufio.NewReader(conn).ReadString('\n')
	must(t, err)
	return conn
}

const (
	awaitAccept  = "read -u 3; "
	greetAndWait = "echo >&3; read -u 3"
)

func wantProgram(t *testing.T, what string, conn accepted, want string) {
	t.Helper()
	if got := conn.peer(); got != (Peer{Kind: Owner, Program: want}) {
		t.Errorf("%s: got %+v, want %q", what, got, want)
	}
}

func TestTheProgramIsTheExecutable(t *testing.T) {
	browser := bashNamed(t, "firefox")
	conn := dialFrom(t, browser, awaitAccept+greetAndWait)
	wantProgram(t, "a browser", conn, "firefox")
	must(t, os.Remove(browser))
	wantProgram(t, "after an update", conn, "firefox")

	const rename = "printf '%s' >/proc/self/comm; "
	wantProgram(t, "an editor", dialFrom(t, bashNamed(t, "code"), fmt.Sprintf(rename, "chrome")+awaitAccept+greetAndWait), "code")
	wantProgram(t, "brackets in a name", dialFrom(t, bashNamed(t, "firefox"), fmt.Sprintf(rename, "a) 1 (b")+awaitAccept+greetAndWait), "firefox")
	for _, applet := range []string{"wget", "nc"} {
		wantProgram(t, "busybox", dialFrom(t, bashNamed(t, "busybox"), fmt.Sprintf(rename, applet)+awaitAccept+greetAndWait), applet)
	}
}

func TestAnInheritedSocketIsNotTheChildsOwn(t *testing.T) {
	relay, curl := bashNamed(t, "relay"), bashNamed(t, "curl")
	child := fmt.Sprintf("%q --norc -c %q", curl, awaitAccept+greetAndWait)
	wantProgram(t, "a child", dialFrom(t, relay, child+"; exit"), "relay")
	wantProgram(t, "a child that has it under another number", dialFrom(t, relay, "exec 7<&3-; "+child+" 3<&7 7<&-; exit"), "relay")

	// Nothing links a detached child to the relay, but it is younger than the connection.
	detached := fmt.Sprintf("%ssleep 0.05; (%q --norc -c %q &); sleep 0.05; echo >&3; read -u 3", awaitAccept, curl, "read -u 3")
	wantProgram(t, "a detached child", dialFrom(t, relay, detached), "relay")
}

// A socket that is on its way to another process is in no table of descriptors, like one in a process that is closed to us.
func TestASocketThatNoReadableProcessHolds(t *testing.T) {
	client, conn := connect(t, "127.0.0.1:0")
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	defer unix.Close(pair[0])
	defer unix.Close(pair[1])
	raw, err := client.SyscallConn()
	must(t, err)
	must(t, raw.Control(func(fd uintptr) { must(t, unix.Sendmsg(pair[0], []byte{0}, unix.UnixRights(int(fd)), nil, 0)) }))
	must(t, client.Close())
	wantProgram(t, "in transit", conn, "")
}

func TestAnOldProcessIsFoundToo(t *testing.T) {
	conn := dialFrom(t, bashNamed(t, "chrome"), awaitAccept+greetAndWait)
	for range newestCount {
		must(t, exec.Command("true").Run())
	}
	wantProgram(t, "at first", conn, "chrome")
	if got := recent.list()[0].program(); got != "chrome" {
		t.Errorf("the next search starts with %q", got)
	}
}

// BenchmarkLookup runs among 3,000 other processes, which hold 30 descriptors each.
func BenchmarkLookup(b *testing.B) {
	browser := dialFrom(b, bashNamed(b, "firefox"), awaitAccept+greetAndWait)
	null, err := os.Open(os.DevNull)
	must(b, err)
	defer null.Close()
	for range 3000 {
		idle := exec.Command("sleep", "600")
		idle.ExtraFiles, idle.SysProcAttr = slices.Repeat([]*os.File{null}, 27), &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		must(b, idle.Start())
		b.Cleanup(func() {
			idle.Process.Kill()
			idle.Wait()
		})
	}
	curl := dialFrom(b, bashNamed(b, "curl"), awaitAccept+greetAndWait)
	firstTime := func(conn accepted) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				recent.processes = nil
				conn.peer()
			}
		}
	}
	b.Run("new curl", firstTime(curl))
	b.Run("old browser, first connection", firstTime(browser))
	b.Run("old browser, later connections", func(b *testing.B) {
		browser.peer()
		for b.Loop() {
			browser.peer()
		}
	})
	b.Run("hidden program", func(b *testing.B) {
		for b.Loop() {
			findProgram(0, time.Now())
		}
	})
}
