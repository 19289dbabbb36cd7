package access

import (
	"context"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"turnlog/handlers/access/peer"
)

// trustsSockets is whether the owner's browser, curl and wget need no credential.
// Only on Linux can we tell a socket that curl opened from one that it inherited from
// a relay. Elsewhere the peer only limits where a cookie works.
const trustsSockets = runtime.GOOS == "linux"

type peerKey struct{}

// ConnContext is for http.Server. It lets the Guard ask who is at the other end
// of a connection. The system is asked at most once, when the answer is first needed.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	accepted := time.Now()
	return context.WithValue(ctx, peerKey{}, sync.OnceValue(func() peer.Peer {
		return lookUp(conn.RemoteAddr(), conn.LocalAddr(), accepted)
	}))
}

func lookUp(client, server net.Addr, accepted time.Time) peer.Peer {
	from, _ := client.(*net.TCPAddr)
	to, _ := server.(*net.TCPAddr)
	if from == nil || to == nil {
		return peer.Peer{Kind: peer.Unidentified}
	}
	return peer.Lookup(from.AddrPort(), to.AddrPort(), accepted)
}

// peerOf returns who sent a request. With a public address everyone counts as
// remote, since the socket is then a proxy's, whichever account runs that.
func (g *Guard) peerOf(r *http.Request) peer.Peer {
	if g.PublicURL != nil {
		return peer.Peer{Kind: peer.Remote}
	}
	if ask, ok := r.Context().Value(peerKey{}).(func() peer.Peer); ok {
		return ask()
	}
	return peer.Peer{Kind: peer.Unidentified}
}

// fromOwner reports whether a request comes straight from the owner's browser, curl or wget.
func (g *Guard) fromOwner(r *http.Request) bool {
	return trustsSockets && !forwarded(r) && g.peerOf(r).IsEndClient()
}

// RecognizesOwner reports whether a server on this machine can let the owner's
// browser in with no credential. It tries to identify this process, as the
// client of conn.
func RecognizesOwner(conn net.Conn) bool {
	return trustsSockets && lookUp(conn.LocalAddr(), conn.RemoteAddr(), time.Now()).Program != ""
}

// forwarded reports whether a proxy says that it passed the request on.
func forwarded(r *http.Request) bool {
	for name := range r.Header {
		if name == "Via" || strings.Contains(name, "Forwarded") || strings.HasSuffix(name, "-Ip") {
			return true // X-Forwarded-For, X-Real-Ip, Cf-Connecting-Ip and the like
		}
	}
	return false
}
