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
	Project     string `xor:"scope" type:"existingdir" placeholder:"DIR" help:"Show the project in this folder, instead of the one that the agent starts turnlog in."`
	AllProjects bool   `xor:"scope" help:"Show the sessions of every project."`
}

func (mcpCommand) Help() string {
	return `An agent starts this command and talks to it over standard input and output. It only reads, and it masks secrets.

Examples:

	codex mcp add turnlog -- turnlog mcp
	claude mcp add --transport stdio --scope user turnlog -- turnlog mcp`
}

// Clients commonly give a tool a minute.
const (
	// lockPatience is how long a call waits for another process to leave the index.
	lockPatience = 25 * time.Second
	// A call works on the index until it is indexPatience old, but for
	// leastIndexing in any case. That is also all that it waits for a server,
	// which goes on by itself.
	indexPatience = 8 * time.Second
	leastIndexing = 2 * time.Second
)

var errIndexBusy = errors.New("another turnlog is still building the index, which is unfinished: ask again in a minute")

func (c *mcpCommand) Run(g *globals) error {
	ctx, release := untilSignal(exitDone)
	defer release()
	in, err := g.instance()
	if err != nil {
		return err
	}
	// Without a project it serves all the same: the agent shows a tool's
	// refusal, whereas of a server that exits it says only that it failed.
	scope, noProject := c.scope()
	if noProject != nil {
		say("%v.", noProject)
	} else if isTerminal(os.Stdin) {
		say("This command is for an agent to start: `turnlog mcp --help` says how. Ctrl-C ends it.")
	}
	index := &sharedIndex{in: in}
	err = mcp.NewServer(version(), func(ctx context.Context, call mcp.Call) (string, error) {
		if noProject != nil {
			return "", noProject
		}
		call.Scope = scope
		return index.answer(ctx, call)
	}).Run(ctx, &sdk.StdioTransport{})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (c *mcpCommand) scope() (mcp.Scope, error) {
	if c.AllProjects {
		return mcp.Scope{All: true}, nil
	}
	dir, dirErr := filepath.Abs(cmp.Or(c.Project, "."))
	home, homeErr := os.UserHomeDir()
	if err := cmp.Or(dirErr, homeErr); err != nil {
		return mcp.Scope{}, err
	}
	return mcp.ProjectAt(dir, home)
}

// sharedIndex has the index for one call at a time, so that other agents and the site get their turn.
type sharedIndex struct {
	in   *instance.Instance
	left atomic.Int64 // when this process last had it open, in Unix nanoseconds
}

func (x *sharedIndex) answer(ctx context.Context, call mcp.Call) (string, error) {
	// Calls that follow each other closely would otherwise keep out whoever is waiting.
	time.Sleep(min(time.Until(time.Unix(0, x.left.Load()).Add(client.PollInterval)), client.PollInterval))
	start := time.Now()
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	var text []byte
	outcome := errIndexBusy
	err := client.Run(waiting, x.in, say, func(_ context.Context, conn *client.Client) error {
		call.Site, call.Serving, call.IndexFor = conn.Site.URL(), conn.Site.Running, leastIndexing
		if !call.Serving {
			call.IndexFor = max(leastIndexing, indexPatience-time.Since(start))
		}
		text, _, outcome = conn.Do(ctx, http.MethodPost, "/api/recall", call)
		return outcome
	})
	if !call.Serving {
		x.left.Store(time.Now().UnixNano())
	}
	if waiting.Err() != nil { // an answer that came late is still good
		err = outcome
	}
	return string(text), err
}
