package peer

import (
	"encoding/binary"
	"net/netip"
)

// This file reads the tables of connections that macOS and Windows give out. It has
// no build constraint, so that it is tested on every system. In both tables ports
// and addresses are big-endian, and other numbers little-endian.

// The records of macOS's net.inet.tcp.pcblist_n, as far as they are needed. XNU
// declares them as xinpcb_n and xsocket_n, packed to four bytes.
type (
	pcbHeader     struct{ Length, Kind uint32 }
	pcbConnection struct {
		_                     [16]byte
		RemotePort, LocalPort [2]byte
		_                     [24]byte
		Versions              uint8
		_                     [3]byte
		Remote, Local         [16]byte
	}
	pcbSocket struct {
		_        [64]byte
		UID, PID uint32
	}
)

const (
	pcbKindSocket     = 0x01
	pcbKindConnection = 0x10
	pcbVersion4       = 0x01
)

// findInPCBList returns the socket that is connected from one address to another.
// Each connection's record is followed by that of its socket.
func findInPCBList(list []byte, from, to netip.AddrPort) (socket pcbSocket, found bool) {
	var header pcbHeader
	var wanted bool
	// The list's own header has a count where records have their kind.
	for first := true; decode(list, &header) && header.Length >= 8 && int(header.Length) <= len(list); first = false {
		record := list[:header.Length]
		list = list[min((len(record)+7)&^7, len(list)):] // records start at multiples of eight
		switch {
		case first:
		case header.Kind == pcbKindConnection:
			var c pcbConnection
			wanted = decode(record, &c) && c.address(c.Local, c.LocalPort) == from && c.address(c.Remote, c.RemotePort) == to
		case header.Kind == pcbKindSocket && wanted:
			found = decode(record, &socket) && socket.PID != 0 // a connection that has lost its socket reports root
			return socket, found
		}
	}
	return socket, false
}

func (c pcbConnection) address(ip [16]byte, port [2]byte) netip.AddrPort {
	if c.Versions&pcbVersion4 != 0 {
		return addressOf(ip[12:], port[:])
	}
	return addressOf(ip[:], port[:])
}

// tcpRow is a row of Windows's GetExtendedTcpTable.
type tcpRow interface {
	connection() (local, remote netip.AddrPort, pid uint32)
}

// tcpRow4 is MIB_TCPROW_OWNER_PID.
type tcpRow4 struct {
	_                                    uint32 // the state
	Local, LocalPort, Remote, RemotePort [4]byte
	PID                                  uint32
}

// tcpRow6 is MIB_TCP6ROW_OWNER_PID.
type tcpRow6 struct {
	Local      [16]byte
	_          uint32 // the zone
	LocalPort  [4]byte
	Remote     [16]byte
	_          uint32
	RemotePort [4]byte
	_          uint32 // the state
	PID        uint32
}

func (r tcpRow4) connection() (local, remote netip.AddrPort, pid uint32) {
	return addressOf(r.Local[:], r.LocalPort[:]), addressOf(r.Remote[:], r.RemotePort[:]), r.PID
}

func (r tcpRow6) connection() (local, remote netip.AddrPort, pid uint32) {
	return addressOf(r.Local[:], r.LocalPort[:]), addressOf(r.Remote[:], r.RemotePort[:]), r.PID
}

// findInTCPTable returns the process that is connected from one address to another.
// The table is a count, and that many rows.
func findInTCPTable[Row tcpRow](table []byte, from, to netip.AddrPort) (pid uint32, found bool) {
	var count uint32
	var row Row
	if !decode(table, &count) {
		return 0, false
	}
	for rows := table[4:]; count > 0 && decode(rows, &row); rows, count = rows[binary.Size(row):], count-1 {
		// A closed connection lingers in the table, with no process.
		if local, remote, pid := row.connection(); local == from && remote == to && pid != 0 {
			return pid, true
		}
	}
	return 0, false
}

func addressOf(ip, port []byte) netip.AddrPort {
	address, _ := netip.AddrFromSlice(ip)
	return netip.AddrPortFrom(address.Unmap(), binary.BigEndian.Uint16(port))
}

func decode(data []byte, value any) bool {
	_, err := binary.Decode(data, binary.LittleEndian, value)
	return err == nil
}
