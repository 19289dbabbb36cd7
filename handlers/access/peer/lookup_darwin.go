package peer

import (
	"net/netip"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// lookup finds nobody from macOS 27 on, where the list has only the caller's own sockets.
func lookup(client, server netip.AddrPort, _ time.Time) Peer {
	socket, found := findInPCBList(pcbList(), client, server)
	switch {
	case !found:
		return Peer{Kind: Unidentified}
	case int(socket.UID) != os.Geteuid():
		return Peer{Kind: OtherAccount, Account: strconv.Itoa(int(socket.UID))}
	}
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(socket.PID))
	if err != nil {
		return Peer{Kind: Owner}
	}
	return Peer{Kind: Owner, Program: programName(unix.ByteSliceToString(info.Proc.P_comm[:]))}
}

// pcbList returns the machine's TCP connections, or nil.
func pcbList() []byte {
	for range 5 { // the list may outgrow its buffer between being measured and being read
		if list, err := unix.SysctlRaw("net.inet.tcp.pcblist_n"); err != unix.ENOMEM {
			return list
		}
	}
	return nil
}
