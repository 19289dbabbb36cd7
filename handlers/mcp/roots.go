package mcp

//lint:file-ignore SA1019 The protocol's newest version deprecates roots, but they are how clients name their folders.

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnlog/parse"
)

const (
	rootsTimeout = 3 * time.Second
	rootsInput   = "roots"
	// From this version of the protocol on, a server asks by way of a tool's result, and the client calls again.
	inputRequestsSince = "2026-07-28"
)

// roots asks the client for its folders at each call, since they may change. If it
// returns a question, that is the call's result.
func (s *toolServer) roots(ctx context.Context, request *sdk.CallToolRequest) (dirs []string, question *sdk.CallToolResult) {
	if client := request.ClientCapabilities(); s.skipsRoots.Load() || client == nil || client.RootsV2 == nil {
		return nil, nil
	}
	if request.ProtocolVersion() >= inputRequestsSince {
		if request.Params.InputResponses == nil && request.Params.RequestState == "" {
			return nil, &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsInput: &sdk.ListRootsParams{}}, RequestState: rootsInput}
		}
		answer, _ := request.Params.InputResponses[rootsInput].(*sdk.ListRootsResult)
		return localFolders(answer), nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	answer, err := request.Session.ListRoots(ctx, nil)
	if errors.Is(err, context.DeadlineExceeded) { // a client that never answers would delay every call
		s.skipsRoots.Store(true)
	}
	return localFolders(answer), nil
}

// localFolders leaves out the roots on other hosts, since looking at one would contact it. answer may be nil.
func localFolders(answer *sdk.ListRootsResult) (dirs []string) {
	if answer == nil {
		return nil
	}
	for _, root := range answer.Roots {
		if root == nil {
			continue
		}
		if dir := parse.LocalPath(root.URI); filepath.IsAbs(dir) && !strings.HasPrefix(filepath.ToSlash(dir), "//") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
