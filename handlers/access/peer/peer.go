// Package peer asks the operating system who holds the other end of a TCP
// connection: which account and, for the account that runs this process, which
// program.
package peer

import (
	"net/netip"
	"time"
)

// Kind says whose a connection is.
type Kind int

const (
	// Unidentified is a connection of this machine that the system says nothing
	// about. Any account can get that answer, by closing its socket early.
	Unidentified Kind = iota
	// Owner is the account that runs this process.
	Owner
	// OtherAccount is any other account on this machine, root included.
	OtherAccount
	// Remote is another machine, or a container with a network of its own.
	Remote
)

// Peer is the other end of a connection.
type Peer struct {
	Kind Kind
	// Account is the user id or SID of an OtherAccount. It is empty if the system hides it.
	Account string
	// Program is the name of the Owner's executable. It is empty if the system hides it.
	Program string
}

// Lookup finds the client of a connection that was accepted at the given time.
func Lookup(client, server netip.AddrPort, accepted time.Time) Peer {
	client, server = plain(client), plain(server)
	if found := lookup(client, server, accepted); found.Kind != Unidentified {
		return found
	}
	if client.Addr().IsLoopback() || server.Addr().IsLoopback() || client.Addr() == server.Addr() {
		return Peer{Kind: Unidentified}
	}
	return Peer{Kind: Remote}
}

// plain drops an address's zone and IPv4 mapping, so that equal addresses compare equal.
func plain(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap().WithZone(""), address.Port())
}
