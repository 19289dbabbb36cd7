// Package client calls the API of an instance: that of its running server, or else one
// in this process. Commands use it for everything, so they answer alike either way.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"turnlog/handlers/api"
	"turnlog/handlers/instance"
)

// Client calls one instance's API. A request that the API refuses gives an *api.Error.
type Client struct {
	Site      Site
	transport http.RoundTripper
	token     string
}

// Site says where the links in an answer lead.
type Site struct {
	instance.Server
	Running bool // if not, Server is where one would start
}

var errServerGone = errors.New("the server stopped answering: run the command again")

// Get decodes the JSON answer to a GET into result.
func (c *Client) Get(ctx context.Context, path string, result any) error {
	return c.call(ctx, http.MethodGet, path, nil, result)
}

// Post sends body as JSON, and decodes the JSON answer into result. Either may be nil.
func (c *Client) Post(ctx context.Context, path string, body, result any) error {
	return c.call(ctx, http.MethodPost, path, body, result)
}

func (c *Client) call(ctx context.Context, method, path string, body, result any) error {
	answer, _, err := c.Do(ctx, method, path, body)
	if err != nil || result == nil {
		return err
	}
	if err := json.Unmarshal(answer, result); err != nil {
		return fmt.Errorf("the running turnlog is of another version: restart it (%w)", err)
	}
	return nil
}

// Do sends body as JSON unless it is nil, and returns the answer's bytes and headers.
func (c *Client) Do(ctx context.Context, method, path string, body any) ([]byte, http.Header, error) {
	var content bytes.Buffer
	if body != nil {
		if err := api.Encode(&content, body); err != nil {
			return nil, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, &content)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (%v)", errServerGone, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, errServerGone
	}
	if response.StatusCode != http.StatusOK {
		refusal := &api.Error{Status: response.StatusCode, Message: response.Status}
		if json.Unmarshal(answer, refusal); refusal.Message == api.Stopping {
			return nil, nil, errServerGone
		}
		return nil, nil, refusal
	}
	return answer, response.Header, nil
}

// Status returns the HTTP status with which the API refused a request, or 0 for any other error.
func Status(err error) int {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Status
	}
	return 0
}
