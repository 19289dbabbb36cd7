package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"turnlog/handlers/client"
	"turnlog/handlers/download"
	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/projects"
	"turnlog/search/roots"
	"turnlog/views/display"
	"turnlog/views/export"
)

type exportCommand struct {
	Source  string `arg:"" name:"file|id" help:"A transcript's file, or the id that follows /s/ in a session's link, or the start of that."`
	Format  string `default:"md" enum:"md,html,xml,json" help:"md to read, html to send, xml to paste into another model, or json."`
	Session string `placeholder:"ID" help:"The session to take from a file that is a database of many."`
	Secrets bool   `help:"Do not mask keys, tokens and passwords. json is never masked."`
	outputFlag
	choiceFlags
}

// choiceFlags say how much of a session goes out.
type choiceFlags struct {
	Turns    export.Range `placeholder:"N[-M]" help:"Only this turn or range, such as 3, 3-7 or 3-."`
	Header   bool         `help:"With --turns, keep the session's title, branch and summaries. They may tell of other turns."`
	Thoughts *bool        `negatable:"" help:"Include thoughts. On unless you say."`
	Tools    *bool        `negatable:"" help:"Include tool calls and their outputs. On unless you say."`
	Meta     *bool        `negatable:"" help:"Include injected context and token counts. On for json only, unless you say."`
	Reading  bool         `help:"Only the prompts and the closing replies."`
	Images   *bool        `negatable:"" help:"Include images, which cannot be masked. Off in whatever is masked, unless you say."`
	Notes    bool         `help:"Include your notes on the turns."`
	Full     bool         `help:"Show every call opened, in HTML."`
}

// params spells the flags as download.ReadRequest takes them.
func (f choiceFlags) params() url.Values {
	params := url.Values{"turns": {f.Turns.String()}}
	for name, on := range map[string]*bool{"thoughts": f.Thoughts, "tools": f.Tools, "meta": f.Meta, "images": f.Images, "reading": &f.Reading, "full": &f.Full, "header": &f.Header, "notes": &f.Notes} {
		if on != nil {
			params.Set(name, strconv.FormatBool(*on))
		}
	}
	return params
}

func (exportCommand) Help() string {
	return `A file needs no index, and may lie anywhere. Secrets are masked by pattern, except in json, so read what you send.

Examples:

	turnlog export session.jsonl --output session.md
	turnlog export session.jsonl --format html --turns 3-7 --output to-send.html
	turnlog export session.jsonl --format json | jq .usage
	turnlog export 019eacb9-e83e-7a4c-823b-1612dd272d13 --format xml --no-thoughts`
}

func (c *exportCommand) Run(g *globals) error {
	output, err := c.sink(g, c.Source, printExport)
	if err != nil {
		return err
	}
	params := c.params()
	params.Set("format", c.Format)
	params.Set("secrets", strconv.FormatBool(c.Secrets))
	if _, err := os.Stat(c.Source); errors.Is(err, fs.ErrNotExist) && c.Session == "" && !strings.ContainsAny(c.Source, `/\`) && !strings.Contains(c.Source, ".json") {
		return c.exportIndexed(g, params, output)
	}
	asked, err := download.ReadRequest(params)
	if err != nil {
		return err
	}
	document, err := c.prepareFile(asked.Choice)
	if err != nil {
		return err
	}
	if err := output(func(w io.Writer) error { return asked.Format.Write(w, document) }); err != nil {
		return err
	}
	if broken := len(document.Session.Errors); broken > 0 && !asked.Format.Verbatim {
		say("%s could not be read: --format json lists them under errors.", display.Count(broken, "line"))
	}
	sayMasked(document.Masked)
	return nil
}

func sayMasked(values int) {
	if values > 0 {
		say("%s --secrets keeps them.", export.MaskedNote(values))
	}
}

func (c *exportCommand) prepareFile(choice export.Choice) (export.Document, error) {
	defer showProgress(func(context.Context) string { return "" })()
	session, err := c.readFile(choice.Images)
	if err != nil {
		return export.Document{}, err
	}
	session.ProjectKey = projects.Alone(session).Key
	document, err := export.Prepare(session, choice, nil)
	if err != nil {
		err = fmt.Errorf("%w: leave out --turns to see what it has", err)
	}
	return document, err
}

func (c *exportCommand) readFile(withImages bool) (*parse.Session, error) {
	src := &parse.Source{Path: parse.Absolute(c.Source)} // readers learn from the folders around a file
	var err error
	if src.Key, err = c.chooseSession(src.Path); err != nil {
		return nil, err
	}
	session, err := agents.ReadNamed(src)
	if err == nil && withImages {
		err = src.InlineImages(session)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s. Name a transcript's file, or a session's id", c.Source, roots.Cause(err))
	}
	if c.Session != "" && src.Key == "" && !strings.HasPrefix(session.ID, c.Session) {
		return nil, fmt.Errorf("%s holds only the session %s: leave out --session", c.Source, session.ID)
	}
	return session, nil
}

// chooseSession returns the key of the session to read, if the file is a database.
func (c *exportCommand) chooseSession(path string) (string, error) {
	format := agents.DatabaseAt(path)
	if format == nil {
		return "", nil
	}
	listed, err := format.Database.List(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %s. Name a transcript's file, or a session's id", c.Source, roots.Cause(err))
	case len(listed) == 0:
		return "", fmt.Errorf("%s holds no session", c.Source)
	case c.Session == "" && len(listed) == 1:
		return listed[0].Key, nil
	case slices.ContainsFunc(listed, func(l parse.Listed) bool { return l.Key == c.Session }):
		return c.Session, nil
	}
	which := display.Count(len(listed), "session")
	starting := slices.DeleteFunc(slices.Clone(listed), func(l parse.Listed) bool { return c.Session == "" || !strings.HasPrefix(l.Key, c.Session) })
	if len(starting) == 1 {
		return starting[0].Key, nil
	} else if len(starting) > 1 {
		listed, which = starting, fmt.Sprintf("%s whose ids start with %q", display.Count(len(starting), "session"), c.Session)
	}
	slices.SortFunc(listed, func(a, b parse.Listed) int { return b.Modified.Compare(a.Modified) })
	var newest []string
	for _, l := range listed[:min(len(listed), 5)] {
		newest = append(newest, l.Key)
	}
	return "", fmt.Errorf("%s holds %s: name one of them with --session. The newest are %s", filepath.Base(path), which, strings.Join(newest, ", "))
}

func (c *exportCommand) exportIndexed(g *globals, params url.Values, output sink) error {
	in, err := g.instance()
	if err != nil {
		return err
	}
	params.Set("session", c.Source)
	var text []byte
	var header http.Header
	err = ask(in, func(ctx context.Context, conn *client.Client) (err error) {
		if err = tryRefresh(ctx, conn); err == nil {
			text, header, err = conn.Do(ctx, http.MethodGet, "/api/export?"+params.Encode(), nil)
		}
		return err
	})
	if client.Status(err) == http.StatusNotFound {
		return fmt.Errorf("%q is neither a file nor a session's id. The id follows /s/ in the links that `turnlog search` prints", c.Source)
	}
	if err != nil {
		return err
	}
	err = output.text(string(text))
	if masked, _ := strconv.Atoi(header.Get(download.MaskedHeader)); err == nil {
		sayMasked(masked)
	}
	return err
}

// printExport gives a file or a pipe the exact text, and escapes control characters for a terminal.
func printExport(write func(io.Writer) error) error {
	if !isTerminal(os.Stdout) {
		return outputError(write(os.Stdout))
	}
	var text strings.Builder
	if err := write(&text); err != nil {
		return err
	}
	_, err := io.WriteString(os.Stdout, escapeControls(text.String()))
	return outputError(err)
}
