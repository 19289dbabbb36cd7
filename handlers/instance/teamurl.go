package instance

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// teamURL returns the address at which other machines reach a server, or "" if
// they cannot.
func teamURL(listening net.Addr, publicURL string) string {
	if public, err := url.Parse(publicURL); err == nil && publicURL != "" {
		if isLocal(public.Hostname()) {
			return ""
		}
		return publicURL
	}
	tcp, ok := listening.(*net.TCPAddr)
	if !ok {
		return ""
	}
	ip := tcp.IP
	if ip.IsUnspecified() {
		ip = ownAddress()
	}
	if ip == nil || ip.IsLoopback() {
		return ""
	}
	return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(tcp.Port))
}

func isLocal(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.HasSuffix("."+host, ".localhost")
}

// ownAddress is this machine's first on any network, by IPv4 if it has that.
func ownAddress() (found net.IP) {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() && (found == nil || found.To4() == nil && network.IP.To4() != nil) {
			found = network.IP
		}
	}
	return found
}
