package access

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode"
)

// knownHost keeps out a page whose own name has been pointed at this machine
// (DNS rebinding). Any port will do, so that tunnels work.
func (g *Guard) knownHost(host string) bool {
	if _, err := netip.ParseAddr(hostname(host)); err == nil {
		return true
	}
	return hostname(host) == "localhost" || g.publicHost(host)
}

func (g *Guard) publicHost(host string) bool {
	return g.PublicURL != nil && hostname(host) == g.PublicURL.Hostname()
}

func hostname(host string) string {
	return strings.ToLower((&url.URL{Host: host}).Hostname())
}

// ParsePublicURL checks the value of --public-url, and returns it in the form
// in which a browser sends it as an Origin.
func ParsePublicURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("give a whole address, such as https://turnlog.example.com")
	case u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		return nil, fmt.Errorf("turnlog needs a host to itself: give just %s://%s", u.Scheme, u.Host)
	case strings.ContainsFunc(u.Host, func(r rune) bool { return r > unicode.MaxASCII }):
		return nil, errors.New("give the host in its xn-- form, as browsers send it")
	}
	usualPort := ":80"
	if u.Scheme == "https" {
		usualPort = ":443"
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.TrimSuffix(strings.ToLower(u.Host), usualPort)}, nil
}
