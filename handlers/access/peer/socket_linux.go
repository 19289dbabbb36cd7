package peer

import (
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"
)

// The messages of sock_diag(7). Ports and addresses are big-endian, and all
// else is in the machine's order.
type (
	socketID struct {
		SourcePort, DestPort [2]byte
		Source, Dest         [16]byte
		Interface            uint32
		Cookie               [2]uint32
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [2]byte
		States           uint32
		ID               socketID
	}
	diagReply struct {
		Header     unix.NlMsghdr
		_          [4]byte
		ID         socketID
		_          [3]uint32
		UID, Inode uint32
	}
)

const all = ^uint32(0) // as States, any state; as a Cookie, any socket

// findSocket asks the kernel for the open socket that is connected from one
// address to another. It is one hash look-up, whereas /proc/net/tcp takes
// milliseconds to list.
func findSocket(from, to netip.AddrPort) (uid int, inode uint32, found bool) {
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: all}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if from.Addr().Is4() {
		request.Family = unix.AF_INET // which finds IPv6 sockets with mapped addresses too
	}
	request.ID.Cookie = [2]uint32{all, all}
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], from.Port())
	binary.BigEndian.PutUint16(request.ID.DestPort[:], to.Port())
	copy(request.ID.Source[:], from.Addr().AsSlice())
	copy(request.ID.Dest[:], to.Addr().AsSlice())

	reply, err := askKernel(request)
	switch {
	case err != nil || reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY:
		return 0, 0, false
	case reply.ID.DestPort != request.ID.DestPort:
		return 0, 0, false // with no such connection, the kernel offers a listener on that port
	case reply.Inode == 0:
		return 0, 0, false // closed or in TIME_WAIT: it has no owner, and reports root
	}
	return int(reply.UID), reply.Inode, true
}

func askKernel(request diagRequest) (reply diagReply, err error) {
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return reply, err
	}
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return reply, err
	}
	defer unix.Close(fd)
	// Once connected to the kernel, the socket takes no message from anyone else.
	if err := unix.Connect(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return reply, err
	}
	if _, err := unix.Write(fd, message); err != nil {
		return reply, err
	}
	var answer [512]byte
	n, _, err := unix.Recvfrom(fd, answer[:], unix.MSG_DONTWAIT) // it was queued during the write
	if err != nil {
		return reply, err
	}
	_, err = binary.Decode(answer[:n], binary.NativeEndian, &reply)
	return reply, err
}
