package peer

import (
	"net/netip"
	"os"
	"strconv"
	"time"
)

// overflowUID stands for every user who has no id in our user namespace, so it
// never counts as the owner's.
const overflowUID = 65534

func lookup(client, server netip.AddrPort, accepted time.Time) Peer {
	uid, inode, found := findSocket(client, server)
	switch {
	case !found:
		return Peer{Kind: Unidentified}
	case uid != os.Geteuid() || uid == overflowUID:
		return Peer{Kind: OtherAccount, Account: strconv.Itoa(uid)}
	}
	return Peer{Kind: Owner, Program: findProgram(inode, accepted)}
}
