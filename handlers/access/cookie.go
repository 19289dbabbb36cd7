package access

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"turnlog/handlers/access/peer"
)

// cookieScope is what a cookie is good for: an instance and, on this machine, the
// account or the owner's program through which the browser signed in. A browser
// sends a host's cookies to all its ports, so another account's server may get one.
// The scope makes it useless there, and through the owner's other relays.
type cookieScope []string

func (g *Guard) scopeOf(from peer.Peer) cookieScope {
	switch from.Kind {
	case peer.Remote:
		return g.remoteScope()
	case peer.Owner:
		return cookieScope{g.Instance, "program", withoutVersion(from.Program)}
	case peer.OtherAccount:
		return cookieScope{g.Instance, "account", from.Account}
	}
	return cookieScope{g.Instance, "unidentified"}
}

// remoteScope names no account or program, since none is known of another machine.
func (g *Guard) remoteScope() cookieScope { return cookieScope{g.Instance} }

// withoutVersion keeps the letters that a program's name starts with, so that
// python3.13 or code-1a2b3c is still signed in after an update.
func withoutVersion(program string) string {
	if end := strings.IndexFunc(program, func(r rune) bool { return !unicode.IsLetter(r) }); end > 0 {
		return program[:end]
	}
	return program
}

// signed returns the words that a cookie's signature covers.
func (s cookieScope) signed(expires string) []string {
	return slices.Concat([]string{"cookie"}, s, []string{expires})
}

// cookieName differs between scopes and between users. With one name for all of
// a host's ports, signing in at one would sign the browser out at another.
func (g *Guard) cookieName(scope cookieScope) string {
	mark, _ := g.Keys.sign(append([]string{"cookie name"}, scope...)...) // without keys, no cookie is good anyway
	return "turnlog-" + mark[:min(len(mark), 8)]
}

// grantCookie signs a browser in. The cookie is its own expiry and a signature,
// so a restarted server needs no list to know it.
func (g *Guard) grantCookie(w http.ResponseWriter, r *http.Request) error {
	scope := g.scopeOf(g.peerOf(r))
	expires := strconv.FormatInt(time.Now().Add(g.SignedInFor).Unix(), 10)
	signature, err := g.Keys.sign(scope.signed(expires)...)
	if err != nil {
		return err
	}
	g.setCookie(w, r, g.cookieName(scope), expires+"."+signature, g.SignedInFor)
	return nil
}

// hasCookie reports whether the request has a cookie that is good for its sender.
// One that names no account or program is good on the owner's connections too.
func (g *Guard) hasCookie(r *http.Request) bool {
	from := g.peerOf(r)
	return g.hasCookieFor(r, g.scopeOf(from)) || from.Kind == peer.Owner && g.hasCookieFor(r, g.remoteScope())
}

func (g *Guard) hasCookieFor(r *http.Request, scope cookieScope) bool {
	for _, cookie := range r.CookiesNamed(g.cookieName(scope)) {
		expires, signature, _ := strings.Cut(cookie.Value, ".")
		unix, err := strconv.ParseInt(expires, 10, 64)
		if err == nil && time.Now().Unix() < unix && g.Keys.verify(signature, scope.signed(expires)...) {
			return true
		}
	}
	return false
}

// setCookie deletes the cookie if life is negative.
func (g *Guard) setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	throughHTTPS := g.PublicURL != nil && g.PublicURL.Scheme == "https" && (g.publicHost(r.Host) || forwarded(r))
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.TLS != nil || throughHTTPS,
	})
}
