package access

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// cookieName differs between instances and between users. Browsers share
// cookies among a host's ports, where one name would have servers sign each
// other's browsers out.
func (g *Guard) cookieName() string {
	mark, _ := g.Keys.sign("cookie name", g.Instance) // without keys, no cookie is good anyway
	return "turnlog-" + mark[:min(len(mark), 8)]
}

// grantCookie signs a browser in. The cookie is its own expiry and a signature,
// so a restarted server needs no list to know it.
func (g *Guard) grantCookie(w http.ResponseWriter, r *http.Request) error {
	expires := strconv.FormatInt(time.Now().Add(g.SignedInFor).Unix(), 10)
	signature, err := g.Keys.sign("cookie", g.Instance, expires)
	if err != nil {
		return err
	}
	g.setCookie(w, r, g.cookieName(), expires+"."+signature, g.SignedInFor)
	return nil
}

func (g *Guard) hasCookie(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(g.cookieName()) {
		expires, signature, _ := strings.Cut(cookie.Value, ".")
		unix, err := strconv.ParseInt(expires, 10, 64)
		if err == nil && time.Now().Unix() < unix && g.Keys.verify(signature, "cookie", g.Instance, expires) {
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
