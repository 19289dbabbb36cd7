package access

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOwnerNeedsNoCredential(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			server := serve(t, Options{}, asOwner, func(_ *Guard, server *httptest.Server) {
				server.Listener.Close()
				server.Listener = listen(t, address)
			})
			if got := server.get("/"); !got.admitted() {
				t.Errorf("%d %s", got.StatusCode, got.text)
			}
		})
	}
}

func TestOwnersSocketProvesNothingBehindAProxy(t *testing.T) {
	server := serve(t, Options{}, asOwner)
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-IP", "Via", "CF-Connecting-IP"} {
		if server.get("/", name+": 192.0.2.1").admitted() || server.get("/", name+": ").admitted() {
			t.Errorf("admitted with %s", name)
		}
	}
	if serve(t, public(t, "https://logs.example.com"), asOwner).get("/").admitted() {
		t.Error("admitted with --public-url")
	}
}

func TestAnotherUsersSocketIsRefused(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a socket to another user")
	}
	server := serve(t, Options{}, asOwner)
	dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) { must(t, unix.Fchown(int(fd), 12345, 12345)) })
	}}
	response, err := (&http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}).Get(server.URL)
	must(t, err)
	if got := read(t, response); got.StatusCode != 401 {
		t.Errorf("%d %s", got.StatusCode, got.text)
	}
}

// connection returns both ends of a new connection, and their addresses.
func connection(t testing.TB) (client, server *net.TCPConn, from, to netip.AddrPort) {
	listener := listen(t, "127.0.0.1:0").(*net.TCPListener)
	client, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	must(t, err)
	server, err = listener.AcceptTCP()
	must(t, err)
	t.Cleanup(func() {
		client.Close()
		server.Close()
	})
	return client, server, server.RemoteAddr().(*net.TCPAddr).AddrPort(), server.LocalAddr().(*net.TCPAddr).AddrPort()
}

func TestSocketOwner(t *testing.T) {
	check := func(what string, from, to netip.AddrPort, want bool) {
		t.Helper()
		if uid, known := socketOwner(from, to); known != want || known && uid != os.Geteuid() {
			t.Errorf("%s: uid %d, known %v", what, uid, known)
		}
	}
	mapped := func(a netip.AddrPort) netip.AddrPort {
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr().As16()), a.Port())
	}

	client, server, from, to := connection(t)
	check("connected", from, to, true)
	check("as a dual-stack listener sees it", mapped(from), mapped(to), true)
	check("a listener's port", listen(t, "127.0.0.1:0").Addr().(*net.TCPAddr).AddrPort(), to, false)
	check("the same port of another address", netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), from.Port()), to, false)
	must(t, client.CloseWrite())
	check("half closed", from, to, true)
	must(t, client.Close())
	check("closed", from, to, false)
	must(t, server.Close())
	check("in TIME_WAIT", from, to, false)

	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Skipf("no IPv6: %v", err)
	}
	defer unix.Close(fd)
	listener := listen(t, "127.0.0.1:0")
	to = listener.Addr().(*net.TCPAddr).AddrPort()
	must(t, unix.Connect(fd, &unix.SockaddrInet6{Addr: to.Addr().As16(), Port: int(to.Port())}))
	accepted, err := listener.Accept()
	must(t, err)
	defer accepted.Close()
	check("an IPv6 client of an IPv4 address", accepted.RemoteAddr().(*net.TCPAddr).AddrPort(), to, true)
}

func BenchmarkSocketOwner(b *testing.B) {
	_, _, from, to := connection(b)
	for b.Loop() {
		if _, known := socketOwner(from, to); !known {
			b.Fatal("no owner")
		}
	}
}
