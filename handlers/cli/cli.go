// Package cli holds turnlog's commands, each in a file of its name. Most call the
// API (ask.go) and print its answer (terminal.go).
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"turnlog/handlers/instance"
	"turnlog/search/gctarget"
)

type commands struct {
	globals

	Serve   serveCommand   `cmd:"" default:"withargs" help:"Serve the site and open it. This is the default, so the word can be left out."`
	Search  searchCommand  `cmd:"" help:"Search every transcript."`
	Export  exportCommand  `cmd:"" help:"Print a session as Markdown, HTML, XML or JSON."`
	Share   shareCommand   `cmd:"" help:"Make a read-only link to a session or a turn, or list or revoke such links."`
	Inbox   inboxCommand   `cmd:"" help:"List what waits for your approval or answer."`
	Usage   usageCommand   `cmd:"" help:"Add up tokens and their estimated cost."`
	Log     logCommand     `cmd:"" help:"Say what was done, by day and project."`
	Brief   briefCommand   `cmd:"" help:"Print what another model needs to carry on from a session."`
	Blame   blameCommand   `cmd:"" help:"Say which turn wrote each line of a file."`
	Keep    keepCommand    `cmd:"" help:"Keep copies of the transcripts, which agents delete after a while."`
	Service serviceCommand `cmd:"" help:"Run turnlog in the background from every login."`
	Restore restoreCommand `cmd:"" help:"Write a kept session's original files into a folder."`
	Forget  forgetCommand  `cmd:"" help:"Delete a session's kept copy for good."`
	Index   indexCommand   `cmd:"" help:"Bring the index up to date."`
	Doctor  doctorCommand  `cmd:"" help:"Say where turnlog looks, and what it could not read."`
	MCP     mcpCommand     `cmd:"" name:"mcp" help:"Let a coding agent search this project's history, over the Model Context Protocol."`
	Link    linkCommand    `cmd:"" help:"Print a link that signs one browser in."`
	Token   tokenCommand   `cmd:"" help:"Print the token that lets a script use the API."`
	SignOut signOutCommand `cmd:"" help:"Sign out every browser."`
}

// globals are the flags of every command.
type globals struct {
	DataDir string           `type:"path" placeholder:"DIR" help:"Keep the settings, the credentials and the index in this folder."`
	Version kong.VersionFlag `help:"Print the version."`
}

// instance returns the instance for these paths, or the usual one for none.
func (g *globals) instance(paths ...string) (*instance.Instance, error) {
	folders, err := instance.FindFolders(g.DataDir)
	if err != nil {
		return nil, err
	}
	return instance.Find(folders, paths)
}

const description = `Read, search and link to the transcripts of your coding agents.

Examples:

	turnlog                      find transcripts and open the site
	turnlog some/file.jsonl      show just this file, or a folder
	turnlog search retry back    search from the terminal
	turnlog export FILE|ID       print a session as Markdown

Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted.`

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Run carries out a command line, and returns the exit code.
func Run(args []string) int {
	silenceLibraryLogs()
	limitMemory()
	gctarget.Start()
	var all commands
	parser := kong.Must(&all, kong.Name("turnlog"), kong.Description(description), kong.Vars{"version": "turnlog " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}), kong.Help(printHelp), pathMapper)
	command, err := parser.Parse(protectQuery(parser.Model, args))
	if err != nil {
		say("turnlog: %s", strings.TrimPrefix(err.Error(), "serve: ")) // the default command, which few will have typed
		say("Run `%s --help` for how to use it.", commandIn(err))
		return exitUsage
	}
	// A command whose Run takes an *instance.Instance gets the usual one.
	command.BindToProvider(func() (*instance.Instance, error) { return all.instance() })
	switch err := command.Run(&all.globals); {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	default:
		say("turnlog: %v", err)
		return exitFailed
	}
}

// printHelp adds the default command's flags to the first page of help, since
// they are typed with no command.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if ctx.Selected() == nil {
		ctx.Model.Flags = append(ctx.Model.Flags, ctx.Model.DefaultCmd.Flags...)
	}
	return kong.DefaultHelpPrinter(options, ctx)
}

// commandIn names the command whose usage was wrong.
func commandIn(err error) string {
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil {
		if command := wrong.Context.Selected(); command != nil && command != wrong.Context.Model.DefaultCmd {
			return command.FullPath()
		}
	}
	return "turnlog"
}

// say writes a line for the person, apart from the command's output.
func say(format string, args ...any) {
	drawProgress("")
	fmt.Fprintln(os.Stderr, oneLine(fmt.Sprintf(format, args...)))
}
