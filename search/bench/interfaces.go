package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// visitor carries out operations on one home.
type visitor struct {
	*bench
	server *server // nil when none runs
	agent  *sdk.ClientSession
	values map[string]string // of an operation's variables
}

func (op operation) needsServer() bool {
	return !strings.HasPrefix(string(op), "turnlog ") && !strings.HasPrefix(string(op), "mcp ")
}

func (v *visitor) do(op operation) error {
	v.values["NEW"] = rand.Text()
	expand := func(text string) string { return os.Expand(text, func(name string) string { return v.values[name] }) }
	through, rest, _ := strings.Cut(string(op), " ")
	first, body, _ := strings.Cut(rest, " ")
	path := os.Expand(first, func(name string) string { return url.QueryEscape(v.values[name]) })
	switch through {
	case "turnlog":
		args := strings.Fields(rest)
		for i := range args {
			args[i] = expand(args[i])
		}
		return v.run(args)
	case "mcp":
		return v.callTool(first, expand(body))
	case "LIVE":
		return v.server.firstEvent(path)
	case http.MethodGet, http.MethodPost:
		_, _, err := v.server.request(through, path, nil, expand(body))
		return err
	}
	_, _, err := v.server.get(path, http.Header{"Hx-Request": {"true"}, "Hx-Request-Type": {"partial"}, "Hx-Target": {"div" + through}})
	return err
}

func (v *visitor) run(args []string) error {
	var said strings.Builder
	command := v.command(v.ctx, args...)
	command.Dir, command.Stdout, command.Stderr = v.data, io.Discard, &said
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, &said)
	}
	return nil
}

// startAgent starts `turnlog mcp` anew, so that it remembers nothing.
func (v *visitor) startAgent() (err error) {
	transport := &sdk.CommandTransport{Command: v.command(v.ctx, "mcp", "--all-projects")}
	v.agent, err = sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(v.ctx, transport, nil)
	return err
}

func (v *visitor) callTool(name, arguments string) error {
	result, err := v.agent.CallTool(v.ctx, &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err == nil && result.IsError {
		text, _ := json.Marshal(result.Content)
		err = fmt.Errorf("%s", text)
	}
	return err
}

func (s *server) firstEvent(path string) error {
	response, err := s.send(http.MethodGet, path, nil, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for reader, line := bufio.NewReader(response.Body), ""; line != "\n" && err == nil; {
		line, err = reader.ReadString('\n')
	}
	return cmp.Or(err, s.ctx.Err())
}
