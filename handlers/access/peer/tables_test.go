package peer

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"
)

// The tables are built here by byte offset, apart from the structs that read them.

var (
	client4, server4 = netip.MustParseAddrPort("127.0.0.1:50001"), netip.MustParseAddrPort("127.0.0.1:4777")
	client6, server6 = netip.MustParseAddrPort("[::1]:50001"), netip.MustParseAddrPort("[::1]:4777")
	closed           = netip.MustParseAddrPort("127.0.0.1:50002")
	absent           = netip.MustParseAddrPort("127.0.0.2:50001")
)

func pcbRecord(length int, kind uint32) []byte {
	record := make([]byte, (length+7)/8*8)
	binary.LittleEndian.PutUint32(record, uint32(length))
	binary.LittleEndian.PutUint32(record[4:], kind)
	return record
}

func pcbEntry(local, remote netip.AddrPort, uid, pid uint32) []byte {
	connection, socket := pcbRecord(104, 0x10), pcbRecord(104, 0x01)
	binary.BigEndian.PutUint16(connection[16:], remote.Port())
	binary.BigEndian.PutUint16(connection[18:], local.Port())
	connection[44] = 2
	if local.Addr().Is4() {
		connection[44] = 1
	}
	size := local.Addr().BitLen() / 8
	copy(connection[64-size:], remote.Addr().AsSlice())
	copy(connection[80-size:], local.Addr().AsSlice())
	binary.LittleEndian.PutUint32(socket[64:], uid)
	binary.LittleEndian.PutUint32(socket[68:], pid)
	return slices.Concat(connection, socket, pcbRecord(32, 0x02), pcbRecord(32, 0x04), pcbRecord(136, 0x08), pcbRecord(204, 0x20))
}

func TestPCBList(t *testing.T) {
	header := pcbRecord(24, 0x10) // a count of 16 looks like a kind
	list := slices.Concat(header, pcbEntry(server4, client4, 501, 70), pcbEntry(closed, server4, 0, 0),
		pcbEntry(client6, server6, 503, 72), pcbEntry(client4, server4, 502, 71), header)
	for ends, want := range map[[2]netip.AddrPort]pcbSocket{
		{client4, server4}: {UID: 502, PID: 71}, {client6, server6}: {UID: 503, PID: 72}, {closed, server4}: {}, {absent, server4}: {},
	} {
		if got, found := findInPCBList(list, ends[0], ends[1]); got != want || found != (want.PID != 0) {
			t.Errorf("%v: %+v, %v", ends, got, found)
		}
	}
	for length := range list {
		if got, found := findInPCBList(list[:length], client4, server4); found && got.UID != 502 {
			t.Errorf("cut at %d: %+v", length, got)
		}
	}
	if _, found := findInPCBList(make([]byte, 64), client4, server4); found {
		t.Error("found in a list of zeros")
	}
}

func tcpEntry(local, remote netip.AddrPort, pid uint32) []byte {
	row, at := make([]byte, 56), [5]int{0, 20, 24, 44, 52}
	if local.Addr().Is4() {
		row, at = make([]byte, 24), [5]int{4, 8, 12, 16, 20}
	}
	copy(row[at[0]:], local.Addr().AsSlice())
	binary.BigEndian.PutUint32(row[at[1]:], uint32(local.Port())<<16|0xffff) // the rest of a port's field is undefined
	copy(row[at[2]:], remote.Addr().AsSlice())
	binary.BigEndian.PutUint16(row[at[3]:], remote.Port())
	binary.LittleEndian.PutUint32(row[at[4]:], pid)
	return row
}

func TestTCPTable(t *testing.T) {
	three := []byte{3, 0, 0, 0}
	table := slices.Concat(three, tcpEntry(server4, client4, 70), tcpEntry(closed, server4, 0), tcpEntry(client4, server4, 71),
		tcpEntry(absent, server4, 99)) // past the count
	for from, want := range map[netip.AddrPort]uint32{client4: 71, closed: 0, absent: 0} {
		if got, found := findInTCPTable[tcpRow4](table, from, server4); got != want || found != (want != 0) {
			t.Errorf("%v: %d, %v", from, got, found)
		}
	}
	for length := range table {
		if got, found := findInTCPTable[tcpRow4](table[:length], client4, server4); found && got != 71 {
			t.Errorf("cut at %d: %d", length, got)
		}
	}

	table = slices.Concat(three, tcpEntry(server6, client6, 70), tcpEntry(client6, server6, 72),
		tcpEntry(netip.MustParseAddrPort("[::ffff:127.0.0.1]:50001"), netip.MustParseAddrPort("[::ffff:127.0.0.1]:4777"), 73))
	for ends, want := range map[[2]netip.AddrPort]uint32{{client6, server6}: 72, {client4, server4}: 73} {
		if got, _ := findInTCPTable[tcpRow6](table, ends[0], ends[1]); got != want {
			t.Errorf("%v: %d", ends, got)
		}
	}
}
