package access

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// Before a command sends the token on a connection, the server must sign a challenge.
// The address in server.json may be stale, and another program may now listen there.
// The signature covers the server's address, so that program cannot relay the challenge.
const (
	identityPath   = signInPath + "/identity"
	identityHeader = "Turnlog-Identity"

	identityTimeout = 5 * time.Second
)

// ErrWrongServer means that something else listens at the address.
var ErrWrongServer = errors.New("the program at that address is not this turnlog")

func (g *Guard) identify(w http.ResponseWriter, r *http.Request) {
	address := fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
	if proof, err := g.Keys.sign("identity", g.Instance, address, r.URL.Query().Get("challenge")); err == nil {
		w.Header().Set(identityHeader, proof)
	}
	w.WriteHeader(http.StatusNoContent)
}

// Dial connects to the server of an instance, and to nothing else.
func (k *Keys) Dial(ctx context.Context, instance, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, identityTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	err = k.challenge(conn, instance)
	if !keep() {
		return nil, ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (k *Keys) challenge(conn net.Conn, instance string) error {
	challenge := rand.Text()
	if _, err := fmt.Fprintf(conn, "GET %s?challenge=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", identityPath, challenge); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 64<<10)), nil)
	if err != nil || !k.verify(response.Header.Get(identityHeader), "identity", instance, conn.RemoteAddr().String(), challenge) {
		return ErrWrongServer
	}
	return nil
}
