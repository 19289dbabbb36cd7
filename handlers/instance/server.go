package instance

import (
	"cmp"
	"hash/crc32"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"turnlog/search/userfile"
)

const (
	mainPort   = 4777
	sparePorts = 10  // tried in turn, from an instance's own port up
	otherPorts = 100 // the range, above the main instance's, from which the others get theirs
)

// port is the same on every run, so that links keep working.
func (in *Instance) port() int {
	if in.Kind == Main {
		return mainPort
	}
	return mainPort + sparePorts + int(crc32.ChecksumIEEE([]byte(in.Name))%otherPorts)
}

// UsualAddress is where the instance is served unless that is taken.
func (in *Instance) UsualAddress() string { return loopback(in.port()) }

// Listen binds the UsualAddress or, if that is taken, a free port near it.
func (in *Instance) Listen() (net.Listener, error) { return listenFrom(in.port()) }

func listenFrom(first int) (net.Listener, error) {
	for port := first; port < first+sparePorts; port++ {
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", loopback(0))
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// NextServer says where a server would be if one were started now. Links made
// beforehand must not lead to another program that has the usual port.
func (in *Instance) NextServer() Server {
	listener, err := in.Listen()
	if err != nil {
		return Server{Address: in.UsualAddress()}
	}
	defer listener.Close()
	return ServerOn(listener, "")
}

const serverVersion = 1

// Server is the content of server.json, which a server leaves beside its lock.
type Server struct {
	Version   int    `json:"version"`
	Address   string `json:"address"` // host and port, as reached from this machine
	PublicURL string `json:"publicUrl,omitempty"`
	TeamURL   string `json:"teamUrl,omitempty"` // as reached from other machines, if it is
	PID       int    `json:"pid"`
}

// ServerOn describes this process as the server behind a listener.
func ServerOn(listener net.Listener, publicURL string) Server {
	address := listener.Addr().String()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = loopback(tcp.Port)
	}
	return Server{Version: serverVersion, Address: address, PublicURL: publicURL, TeamURL: teamURL(listener.Addr(), publicURL), PID: os.Getpid()}
}

// LocalURL is the site's address for a browser on this machine.
func (s Server) LocalURL() string { return "http://" + s.Address }

// URL is the site's address for links.
func (s Server) URL() string { return cmp.Or(s.PublicURL, s.LocalURL()) }

func (in *Instance) serverFile() string { return filepath.Join(in.Dir(), "server.json") }

// Announce tells other processes where to ask. Only the holder of the Lock may.
func (in *Instance) Announce(server Server) error { return userfile.Write(in.serverFile(), server) }

// Withdraw undoes Announce.
func (in *Instance) Withdraw() { os.Remove(in.serverFile()) }

// Announced returns what a server last said. It may have died since, and
// anyone may be listening at its address.
func (in *Instance) Announced() (server Server, found bool) {
	err := userfile.Read(in.serverFile(), serverVersion, &server)
	return server, err == nil && server.Address != ""
}
