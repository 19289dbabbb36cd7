package peer

import (
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func lookup(client, server netip.AddrPort, _ time.Time) Peer {
	pid, found := findInTCPTable[tcpRow4](tcpTable(windows.AF_INET), client, server)
	if !found {
		pid, found = findInTCPTable[tcpRow6](tcpTable(windows.AF_INET6), client, server)
	}
	owner, err := windows.GetCurrentProcessToken().GetTokenUser()
	if !found || err != nil {
		return Peer{Kind: Unidentified}
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return Peer{Kind: OtherAccount} // whose processes only an administrator may open
	}
	defer windows.CloseHandle(process)
	if account := accountOf(process); account != owner.User.Sid.String() {
		return Peer{Kind: OtherAccount, Account: account}
	}
	return Peer{Kind: Owner, Program: programName(executableOf(process))}
}

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// tcpTable returns the machine's TCP connections of one address family, or nil.
func tcpTable(family uintptr) []byte {
	const ownerPIDConnections = 4               // TCP_TABLE_OWNER_PID_CONNECTIONS
	for size := uint32(16 << 10); ; size *= 2 { // to twice what it asked for, since the table keeps changing
		table := make([]byte, size)
		status, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, family, ownerPIDConnections, 0)
		if status == 0 {
			return table
		}
		if windows.Errno(status) != windows.ERROR_INSUFFICIENT_BUFFER {
			return nil
		}
	}
}

// accountOf returns the SID that a process runs under, or "".
func accountOf(process windows.Handle) string {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return ""
	}
	defer token.Close()
	user, err := token.GetTokenUser()
	if err != nil {
		return ""
	}
	return user.User.Sid.String()
}

// executableOf returns the path of a process's executable, or "".
func executableOf(process windows.Handle) string {
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	if windows.QueryFullProcessImageName(process, 0, &path[0], &size) != nil {
		return ""
	}
	return windows.UTF16ToString(path[:size])
}
