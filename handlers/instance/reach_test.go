package instance

import (
	"net"
	"net/netip"
	"testing"
)

func TestTeamURL(t *testing.T) {
	for _, c := range []struct{ listening, public, want string }{
		{"127.0.0.1:4777", "", ""},
		{"[::1]:4777", "", ""},
		{"127.0.0.1:4777", "http://localhost:9000", ""},
		{"127.0.0.1:4777", "https://logs.localhost", ""},
		{"127.0.0.1:4777", "https://logs.example.com", "https://logs.example.com"},
		{"192.0.2.7:4777", "", "http://192.0.2.7:4777"},
	} {
		if got := teamURL(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.listening)), c.public); got != c.want {
			t.Errorf("teamURL(%s, %q) = %q, want %q", c.listening, c.public, got, c.want)
		}
	}
}
