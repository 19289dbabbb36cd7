package cli

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/handlers/mcp"
)

type mcpCommand struct {
	Project     string `xor:"scope" type:"existingdir" placeholder:"DIR" help:"Show the project in this folder, instead of the one that the agent works in."`
	AllProjects bool   `xor:"scope" help:"Show the sessions of every project."`
}

func (mcpCommand) Help() string {
	return `An agent starts this command and talks to it over standard input and output. It only reads, and it masks secrets.

Examples:

	codex mcp add turnlog -- turnlog mcp
	claude mcp add --transport stdio --scope user turnlog -- turnlog mcp`
}

// These limits add up to less than a minute, after which clients commonly give up on a tool.
const (
	// lockTimeout is how long a call waits for another process to leave the index.
	lockTimeout = 25 * time.Second
	// A call updates the index until indexTimeout after it began, and for at least
	// minIndexTime. With a server it waits only minIndexTime, since the server keeps indexing.
	indexTimeout = 8 * time.Second
	minIndexTime = 2 * time.Second
)

var errIndexBusy = errors.New("another turnlog is still building the index, which is unfinished: ask again in a minute")

func (c *mcpCommand) Run(in *instance.Instance) error {
	ctx, release := untilSignal(exitDone)
	defer release()
	// Without a project, keep serving and fail each call. Agents show the text of a
	// tool's error, but not that of a server that exits.
	if _, noProject := c.scope(nil); noProject != nil {
		say("%v.", noProject)
	} else if isTerminal(os.Stdin) {
		say("This command is for an agent to start: `turnlog mcp --help` says how. Ctrl-C ends it.")
	}
	index := &mcpBackend{in: in}
	err := mcp.NewServer(version(), !c.AllProjects && c.Project == "", func(ctx context.Context, call mcp.Call, roots []string) (_ string, err error) {
		if call.Scope, err = c.scope(roots); err != nil {
			return "", err
		}
		return index.answer(ctx, call)
	}).Run(ctx, &sdk.StdioTransport{})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// scope goes by the flags, or else by the client's roots, its variable, and last the
// working directory, since many clients start all servers in one folder of their own.
func (c *mcpCommand) scope(roots []string) (mcp.Scope, error) {
	if c.AllProjects {
		return mcp.Scope{All: true}, nil
	}
	dir, dirErr := filepath.Abs(cmp.Or(c.Project, os.Getenv("CLAUDE_PROJECT_DIR"), "."))
	home, homeErr := os.UserHomeDir()
	if err := cmp.Or(dirErr, homeErr); err != nil {
		return mcp.Scope{}, err
	}
	if len(roots) == 0 {
		roots = []string{dir}
	}
	return mcp.ScopeAt(roots, home)
}

// mcpBackend opens the index for each call and closes it after, so that other processes can use it in between.
type mcpBackend struct {
	in       *instance.Instance
	lastUsed atomic.Int64 // when this process last closed the index, in Unix nanoseconds
}

func (x *mcpBackend) answer(ctx context.Context, call mcp.Call) (string, error) {
	// Leave one poll interval between calls, or a process that waits for the lock would never get it.
	time.Sleep(min(time.Until(time.Unix(0, x.lastUsed.Load()).Add(client.PollInterval)), client.PollInterval))
	start := time.Now()
	waiting, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	var text []byte
	outcome := errIndexBusy
	err := client.Run(waiting, x.in, say, func(_ context.Context, conn *client.Client) error {
		call.Site, call.Serving, call.IndexFor = conn.Site.URL(), conn.Site.Running, minIndexTime
		if !call.Serving {
			call.IndexFor = max(minIndexTime, indexTimeout-time.Since(start))
		}
		text, _, outcome = conn.Do(ctx, http.MethodPost, "/api/recall", call)
		return outcome
	})
	if !call.Serving {
		x.lastUsed.Store(time.Now().UnixNano())
	}
	if waiting.Err() != nil { // an answer that came late is still good
		err = outcome
	}
	return string(text), err
}
