package peer

import (
	"net"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t testing.TB, address string) *net.TCPListener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("this machine cannot listen on %s: %v", address, err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener.(*net.TCPListener)
}

// accepted is the server's end of a connection.
type accepted struct {
	net.Conn
	client, server netip.AddrPort
	at             time.Time
}

func accept(t testing.TB, listener *net.TCPListener) accepted {
	t.Helper()
	must(t, listener.SetDeadline(time.Now().Add(time.Minute)))
	conn, err := listener.Accept()
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return accepted{conn, conn.RemoteAddr().(*net.TCPAddr).AddrPort(), conn.LocalAddr().(*net.TCPAddr).AddrPort(), time.Now()}
}

func (a accepted) peer() Peer { return Lookup(a.client, a.server, a.at) }

// connect returns both ends of a new connection within this process.
func connect(t testing.TB, address string) (*net.TCPConn, accepted) {
	t.Helper()
	listener := listen(t, address)
	client, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return client, accept(t, listener)
}

func TestLookupFindsThisProcess(t *testing.T) {
	executable, err := os.Executable()
	must(t, err)
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			_, conn := connect(t, address)
			got := conn.peer()
			// The BSDs are not asked, and Wine names no process for IPv6.
			mustTell := runtime.GOOS == "linux" || runtime.GOOS == "darwin" || runtime.GOOS == "windows" && conn.client.Addr().Is4()
			if got.Kind == Unidentified && !mustTell {
				t.Skip("this system does not tell")
			}
			// macOS cuts a long name short.
			if got.Kind != Owner || got.Program == "" || !strings.HasPrefix(programName(executable), got.Program) || got.IsEndClient() {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAConnectionWithNoSocketHere(t *testing.T) {
	for ends, want := range map[[2]string]Kind{
		{"127.0.0.1:1", "127.0.0.1:2"}:          Unidentified,
		{"[::1]:1", "[::1]:2"}:                  Unidentified,
		{"192.0.2.1:1", "127.0.0.1:2"}:          Unidentified,
		{"[::ffff:192.0.2.1]:1", "192.0.2.1:2"}: Unidentified,
		{"192.0.2.7:1", "192.0.2.1:2"}:          Remote,
	} {
		if got := Lookup(netip.MustParseAddrPort(ends[0]), netip.MustParseAddrPort(ends[1]), time.Now()); got != (Peer{Kind: want}) {
			t.Errorf("%v: %+v", ends, got)
		}
	}
}

func TestEndClients(t *testing.T) {
	for want, paths := range map[bool][]string{
		true: {
			"/usr/bin/curl", "/usr/bin/wget2", "/opt/google/chrome/chrome", "/usr/lib64/chromium-browser/chromium-browser",
			"/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave", "/opt/vivaldi/vivaldi-bin", "/usr/lib/x86_64-linux-gnu/opera/opera",
			"/usr/lib/firefox-esr/firefox-esr", "/snap/firefox/6042/usr/lib/firefox/firefox", "/app/lib/firefox/firefox-bin",
			"/usr/libexec/webkitgtk-6.0/WebKitNetworkProcess", "/nix/store/abc-firefox-140/bin/.firefox-wrapped",
			"/usr/lib/chromium/chromium (deleted)", "/usr/lib/chromium/chromium.dpkg-new (deleted)", "/opt/google/chrome/chrome;68f1c2aa (deleted)",
			"/home/dev/firefox/firefox-bin.moz-backup (deleted)",
		},
		false: {
			"", "/usr/bin/socat", "/usr/bin/ssh", "/usr/sbin/sshd", "/usr/bin/node", "/usr/bin/python3.12", "/usr/sbin/nginx", "/bin/busybox",
			"/usr/share/code/code", "/opt/cursor/cursor", "/usr/lib/electron37/electron", "/usr/bin/chromedriver", "/opt/curl/relay",
			"/usr/local/bin/curl-proxy", "/usr/local/bin/chrome.relay", "/opt/google/chrome-remote-desktop/chrome-remote-desktop-host",
		},
	} {
		for _, path := range paths {
			if got := (Peer{Kind: Owner, Program: programName(path)}).IsEndClient(); got != want {
				t.Errorf("%q: %v", path, got)
			}
		}
	}
	if (Peer{Kind: OtherAccount, Program: "curl"}).IsEndClient() {
		t.Error("another account's curl counts")
	}
}
