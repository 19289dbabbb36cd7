// Package access decides who gets in. Its Guard stands before every route, so
// a handler can assume that the owner is asking.
package access

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"turnlog/static"
)

// Options describe the server that a Guard protects.
type Options struct {
	Keys *Keys
	// Instance tells this server from the others that share its Keys.
	Instance string
	// PublicURL is the address at which other machines reach it, or nil.
	PublicURL *url.URL
	// SignedInFor is how long a browser stays signed in.
	SignedInFor time.Duration
	// Guests answers everything below GuestPrefix, with no credential. Optional.
	Guests http.Handler
}

// GuestPrefix starts the addresses that never reach the site, whoever asks.
const GuestPrefix = "/share/"

// Guard is the middleware. The server must also use ConnContext, or the owner
// needs a credential like everyone else.
type Guard struct {
	Options
	next      http.Handler
	crossSite *http.CrossOriginProtection
}

// NewGuard protects next.
func NewGuard(next http.Handler, options Options) (*Guard, error) {
	if _, err := options.Keys.Token(); err != nil {
		return nil, err
	}
	g := &Guard{Options: options, next: next, crossSite: http.NewCrossOriginProtection()}
	if g.PublicURL != nil {
		// A proxy may pass the request on under another Host.
		if err := g.crossSite.AddTrustedOrigin(g.PublicURL.String()); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setHeaders(w.Header())
	switch {
	case !g.knownHost(r.Host):
		refuse(w, r, unknownHost(r.Host))
	case g.crossSite.Check(r) != nil:
		refuse(w, r, crossSiteWrite)
	case r.URL.Path == signInPath:
		g.signIn(w, r)
	case r.URL.Path == stylePath:
		http.ServeFileFS(w, r, files, "refusal.css")
	case r.URL.Path == identityPath:
		g.identify(w, r)
	case g.Guests != nil && strings.HasPrefix(r.URL.Path, GuestPrefix):
		g.Guests.ServeHTTP(w, r)
	case static.Serve(w, r):
		// Stylesheets and scripts need no credential. They are served here and not by the
		// site, whose error pages list sessions: only an admitted request may reach next.
	case loadedByAnotherSite(r) && !g.hasToken(r):
		refuse(w, r, crossSiteRead)
	case usesLoopbackAlias(r) && g.fromOwner(r):
		redirectToOwnAddress(w, r)
	case g.admits(r):
		g.serveWhileAdmitted(w, r)
	default:
		g.askToSignIn(w, r)
	}
}

// recheckInterval is how often the credential of a long request, such as a live stream, is checked again.
const recheckInterval = time.Second

// serveWhileAdmitted ends a request whose browser is signed out meanwhile.
func (g *Guard) serveWhileAdmitted(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	asked := r.Clone(r.Context())
	watch := time.AfterFunc(recheckInterval, func() {
		for ticks := time.Tick(recheckInterval); g.admits(asked); {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
		cancel()
	})
	defer watch.Stop()
	g.next.ServeHTTP(w, r.WithContext(ctx))
}

// admits tries the token first, so that a script never waits for its socket to be looked up.
func (g *Guard) admits(r *http.Request) bool {
	return g.hasToken(r) || g.fromOwner(r) || g.hasCookie(r)
}

func (g *Guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && g.Keys.isToken(strings.TrimSpace(token))
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
	"form-action 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"

func setHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin") // no-referrer makes our own forms look cross-site
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cache-Control", "private, no-cache")
}
