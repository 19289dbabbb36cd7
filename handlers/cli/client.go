package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	"turnlog/handlers/access"
	"turnlog/handlers/api"
	"turnlog/handlers/instance"
)

// client calls the API. Commands go through it even with no server, so that
// they give the same answers either way.
type client struct {
	transport http.RoundTripper
	token     string
	links     links
}

// links says where the links in an answer lead.
type links struct {
	instance.Server
	running bool // or else it is where a server would start
}

var errServerGone = errors.New("the server stopped answering: run the command again")

// findServer returns nil unless the instance's own server answers.
func findServer(ctx context.Context, in *instance.Instance) (*client, error) {
	server, announced := in.Announced()
	if !announced {
		return nil, nil
	}
	keys := access.NewKeys(in.Data)
	token, err := keys.Token()
	if err != nil {
		return nil, instance.WithRemedy(err)
	}
	transport := transportTo(server, keys, in)
	conn, err := transport.DialContext(ctx, "", "")
	if err != nil {
		return nil, nil
	}
	conn.Close()
	return &client{transport: transport, token: token, links: links{Server: server, running: true}}, nil
}

// transportTo reaches only that server, and never through a proxy.
func transportTo(server instance.Server, keys *access.Keys, in *instance.Instance) *http.Transport {
	return &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return keys.Dial(ctx, in.Name, server.Address)
	}}
}

func localClient(handler http.Handler, in *instance.Instance) *client {
	return &client{transport: inProcess{handler}, links: links{Server: in.NextServer()}}
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

// fetch returns the body of a successful answer, and an *api.Error for any other.
func (c *client) fetch(ctx context.Context, method, path string) ([]byte, error) {
	return c.send(ctx, method, path, nil)
}

// send is fetch for a request that has a body.
func (c *client) send(ctx context.Context, method, path string, content []byte) ([]byte, error) {
	body, _, err := c.exchange(ctx, method, path, content)
	return body, err
}

// exchange is send for a caller that needs the answer's headers too.
func (c *client) exchange(ctx context.Context, method, path string, content []byte) ([]byte, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(content))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (%v)", errServerGone, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, errServerGone
	}
	if response.StatusCode != http.StatusOK {
		refusal := &api.Error{Status: response.StatusCode, Message: response.Status}
		if json.Unmarshal(body, refusal); refusal.Message == api.Stopping {
			return nil, nil, errServerGone
		}
		return nil, nil, refusal
	}
	return body, response.Header, nil
}

// call decodes the answer into value.
func (c *client) call(ctx context.Context, method, path string, value any) error {
	body, err := c.fetch(ctx, method, path)
	if err != nil {
		return err
	}
	return decode(body, value)
}

// post is call for a request that is sent as JSON.
func (c *client) post(ctx context.Context, path string, request, value any) error {
	content, err := json.Marshal(request)
	if err != nil {
		return err
	}
	body, err := c.send(ctx, http.MethodPost, path, content)
	if err != nil {
		return err
	}
	return decode(body, value)
}

func decode(body []byte, value any) error {
	if err := json.Unmarshal(body, value); err != nil {
		return fmt.Errorf("the running turnlog is of another version: restart it (%w)", err)
	}
	return nil
}

// hint tells the person how to make the links that were printed work.
func (l links) hint() {
	if !l.running {
		say("Start `turnlog` to open these links.")
	}
}
