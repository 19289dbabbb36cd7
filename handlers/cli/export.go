package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"turnlog/handlers/api"
	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/roots"
	"turnlog/views/export"
)

type exportCommand struct {
	Source   string `arg:"" name:"file|id" help:"A transcript's file, or the id that follows /s/ in a session's link."`
	Format   string `default:"md" enum:"md,xml,json" help:"md to read, xml to paste into another model, or json."`
	Thoughts *bool  `negatable:"" help:"Include thoughts. On unless you say."`
	Tools    *bool  `negatable:"" help:"Include tool calls and their outputs. On unless you say."`
	Meta     *bool  `negatable:"" help:"Include injected context and token counts. On for json only, unless you say."`
}

func (exportCommand) Help() string {
	return `A file needs no index, and may lie anywhere.

Examples:

	turnlog export session.jsonl > session.md
	turnlog export session.jsonl --format json | jq .usage
	turnlog export 019eacb9-e83e-7a4c-823b-1612dd272d13 --format xml --no-thoughts`
}

func (c *exportCommand) toggles() export.Toggles {
	usual := api.Formats[c.Format].Toggles
	return export.Toggles{
		Thoughts: *cmp.Or(c.Thoughts, &usual.Thoughts),
		Tools:    *cmp.Or(c.Tools, &usual.Tools),
		Meta:     *cmp.Or(c.Meta, &usual.Meta),
	}
}

func (c *exportCommand) Run(g *globals) error {
	if _, err := os.Stat(c.Source); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(c.Source, `/\`) && !strings.Contains(c.Source, ".json") {
		return c.exportIndexed(g)
	}
	session, err := readFile(c.Source)
	if err != nil {
		return fmt.Errorf("%s: %s. Name a transcript's file, or a session's id", c.Source, roots.Cause(err))
	}
	if err := printExport(func(w io.Writer) error { return api.Formats[c.Format].Write(w, session, c.toggles()) }); err != nil {
		return err
	}
	if len(session.Errors) > 0 && c.Format != "json" {
		say("%s could not be read: --format json lists them under errors.", count(len(session.Errors), "line"))
	}
	return nil
}

func readFile(path string) (*parse.Session, error) {
	path, err := filepath.Abs(path) // readers learn from the folders around a file
	if err != nil {
		return nil, err
	}
	src := &parse.Source{Path: path}
	session, err := agents.ReadNamed(src)
	if err != nil {
		return nil, err
	}
	return session, src.InlineImages(session)
}

func (c *exportCommand) exportIndexed(g *globals) error {
	in, err := g.instance()
	if err != nil {
		return err
	}
	toggles := c.toggles()
	params := url.Values{
		"session": {c.Source}, "format": {c.Format},
		"thoughts": {strconv.FormatBool(toggles.Thoughts)}, "tools": {strconv.FormatBool(toggles.Tools)}, "meta": {strconv.FormatBool(toggles.Meta)},
	}
	var text []byte
	err = ask(in, func(ctx context.Context, client *client) (err error) {
		if err = client.refreshIfPossible(ctx); err == nil {
			text, err = client.fetch(ctx, http.MethodGet, "/api/export?"+params.Encode())
		}
		return err
	})
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Status == http.StatusNotFound {
		return fmt.Errorf("%q is neither a file nor a session's id. The id follows /s/ in the links that `turnlog search` prints", c.Source)
	}
	if err != nil {
		return err
	}
	return printExport(func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// printExport gives a file or a pipe the exact text, and a terminal a defused one.
func printExport(write func(io.Writer) error) error {
	if !isTerminal(os.Stdout) {
		return outputError(write(os.Stdout))
	}
	var text strings.Builder
	if err := write(&text); err != nil {
		return err
	}
	_, err := io.WriteString(os.Stdout, defuse(text.String()))
	return outputError(err)
}
