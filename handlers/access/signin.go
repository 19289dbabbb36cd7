package access

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	signInPath = "/sign-in"

	maxFormBytes = 64 << 10
	// maxNextBytes keeps the cookie that remembers a page within what browsers accept.
	maxNextBytes  = 3500
	nextCookieTTL = time.Hour
)

// askToSignIn refuses a request that has no credential, and remembers the page
// that was wanted, so that a link opened in this browser leads on to it.
func (g *Guard) askToSignIn(w http.ResponseWriter, r *http.Request) {
	refusal := g.notSignedIn(r)
	if r.Header.Get("HX-Request") != "" {
		w.Header().Set("HX-Refresh", "true") // the refusal is a page, not a part of one
	} else if isNavigation(r) {
		refusal.Next = localPath(r.URL.RequestURI())
		if wanted := url.QueryEscape(refusal.Next); len(wanted) <= maxNextBytes {
			g.setCookie(w, r, g.nextCookieName(), wanted, nextCookieTTL)
		}
	}
	refuse(w, r, refusal)
}

// isNavigation tells a page that a person opened from the icons, streams and
// images that a browser asks for by itself.
func isNavigation(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html")
}

func (g *Guard) nextCookieName() string { return g.cookieName(g.remoteScope()) + "-next" }

// signIn answers a sign-in link, and the form into which one can paste a link
// or the token.
func (g *Guard) signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	var offered string
	var good bool
	switch r.Method {
	case http.MethodGet:
		offered = r.URL.Query().Get("code")
		good = g.Keys.redeem(offered)
	case http.MethodPost:
		offered = strings.TrimSpace(r.PostFormValue("key"))
		good = g.Keys.isToken(offered) || g.Keys.redeem(codeIn(offered))
	}
	next := g.nextPage(r)
	if good {
		good = g.grantCookie(w, r) == nil
	}
	if !good && !g.admits(r) {
		refusal := g.notSignedIn(r)
		if offered != "" {
			refusal = badLink
		}
		refusal.Next = next
		refuse(w, r, refusal)
		return
	}
	g.setCookie(w, r, g.nextCookieName(), "", -time.Second)
	w.Header().Set("Location", next)
	w.WriteHeader(http.StatusSeeOther)
}

// codeIn returns the code of a pasted link. Its host does not matter, since a
// tunnel gives the server another.
func codeIn(pasted string) string {
	if _, code, found := strings.Cut(pasted, "?code="); found {
		return code
	}
	return pasted
}

func (g *Guard) nextPage(r *http.Request) string {
	var remembered string
	if cookie, err := r.Cookie(g.nextCookieName()); err == nil {
		remembered, _ = url.QueryUnescape(cookie.Value)
	}
	return localPath(cmp.Or(r.PostFormValue("next"), remembered))
}

// localPath returns address if it can only mean a page of this site, and "/"
// otherwise. Browsers read a backslash in a path as a slash, and skip tabs.
func localPath(address string) string {
	path, _, _ := strings.Cut(address, "?")
	_, err := url.ParseRequestURI(address) // refuses control characters
	if err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) || path == signInPath {
		return "/"
	}
	return address
}
