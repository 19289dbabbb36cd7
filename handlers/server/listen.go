package server

import (
	"crypto/tls"
	"fmt"
	"net"

	"turnlog/handlers/access"
	"turnlog/handlers/instance"
)

// listen opens the server's listeners, and returns the address that was asked for. The
// first listener is the one that commands use.
func listen(in *instance.Instance, opts Options) (all []net.Listener, address net.Addr, err error) {
	if opts.Listen == "" {
		listener, err := in.Listen()
		if err != nil {
			return nil, nil, fmt.Errorf("%w: name an address with --listen", err)
		}
		if listener.Addr().String() != in.UsualAddress() {
			opts.Logf("%s is taken, so turnlog uses another port.", in.UsualAddress())
		}
		return withIPv6(listener, opts), listener.Addr(), nil
	}
	listener, err := net.Listen("tcp", opts.Listen)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: give --listen another address, or leave it out to get a free port", err)
	}
	if opts.TLSCert != "" {
		if all, err = withTLS(listener, opts); err != nil {
			listener.Close()
		}
		return all, listener.Addr(), err
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		opts.Logf("Other machines can reach this address. They must sign in, but the traffic is not encrypted: prefer --tls-cert, a tunnel or an https proxy.")
	}
	return []net.Listener{listener}, listener.Addr(), nil
}

// withTLS puts TLS on a listener, and adds a plain one on loopback before it. Commands
// need that one, because the certificate is not valid for 127.0.0.1.
func withTLS(listener net.Listener, opts Options) ([]net.Listener, error) {
	config, err := access.TLSConfig(opts.TLSCert, opts.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("%w: --tls-cert and --tls-key must be readable PEM files that belong together", err)
	}
	local, err := net.Listen("tcp", "127.0.0.1:0")
	return []net.Listener{local, tls.NewListener(listener, config)}, err
}

// withIPv6 adds the listener's port on [::1] if it can. Clients try that address first
// for localhost, so another program that held it would be sent their credentials.
func withIPv6(listener net.Listener, opts Options) []net.Listener {
	port := listener.Addr().(*net.TCPAddr).Port
	if ipv6, err := net.Listen("tcp", fmt.Sprintf("[::1]:%d", port)); err == nil {
		return []net.Listener{listener, ipv6}
	}
	if probe, err := net.Listen("tcp", "[::1]:0"); err == nil { // it fails on a machine without IPv6
		probe.Close()
		opts.Logf("Another program listens at localhost:%d, so write 127.0.0.1 for turnlog.", port)
	}
	return []net.Listener{listener}
}
