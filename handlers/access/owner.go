package access

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
)

type peerKey struct{}

// peer says which OS user holds the other end of a connection, if that is known.
type peer func() (uid int, known bool)

// ConnContext is for http.Server. It lets the Guard ask, once per connection,
// who is at the other end.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	local, isTCP := conn.LocalAddr().(*net.TCPAddr)
	remote, _ := conn.RemoteAddr().(*net.TCPAddr)
	if !isTCP || remote == nil {
		return ctx
	}
	return context.WithValue(ctx, peerKey{}, peer(sync.OnceValues(func() (int, bool) {
		return socketOwner(remote.AddrPort(), local.AddrPort())
	})))
}

// fromOwner reports whether a request provably comes from the user who runs the
// server. Behind a proxy the socket is the proxy's, and proves nothing.
func (g *Guard) fromOwner(r *http.Request) bool {
	ask, ok := r.Context().Value(peerKey{}).(peer)
	if !ok || g.PublicURL != nil || forwarded(r) {
		return false
	}
	uid, known := ask()
	return known && uid == g.uid
}

func forwarded(r *http.Request) bool {
	for name := range r.Header {
		if name == "Via" || strings.Contains(name, "Forwarded") || strings.HasSuffix(name, "-Ip") {
			return true // X-Forwarded-For, X-Real-Ip, Cf-Connecting-Ip and their kin
		}
	}
	return false
}
