//go:build !linux

package access

import "net/netip"

// socketOwner has no answer here, so every browser signs in with a link.
func socketOwner(from, to netip.AddrPort) (uid int, known bool) { return 0, false }
