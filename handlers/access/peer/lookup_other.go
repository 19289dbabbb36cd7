//go:build !linux && !darwin && !windows

package peer

import (
	"net/netip"
	"time"
)

func lookup(_, _ netip.AddrPort, _ time.Time) Peer { return Peer{Kind: Unidentified} }
