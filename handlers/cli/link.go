package cli

import (
	"cmp"
	"context"

	"turnlog/handlers/access"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
)

type linkCommand struct {
	Paths     []string  `arg:"" optional:"" name:"path" sep:"none" help:"The paths that the server was started with, if any."`
	PublicURL publicURL `name:"public-url" placeholder:"URL" help:"Where the browser reaches the site, if not at the server's own address."`
}

func (linkCommand) Help() string {
	return `Whoever opens the link can read all your transcripts. Open it the way that the browser
will come from then on: a sign-in through one tunnel does not count through another.

Examples:

	turnlog link
	turnlog link --public-url http://127.0.0.1:9000`
}

func (c *linkCommand) Run(g *globals) error {
	in, err := g.instance(c.Paths...)
	if err != nil {
		return err
	}
	running, err := client.Connect(context.Background(), in)
	if err != nil {
		return err
	}
	var server instance.Server
	if running != nil {
		server = running.Site.Server
	} else {
		server = in.NextServer()
	}
	link, err := access.NewKeys(in.Data).NewLink(cmp.Or(c.PublicURL.String(), server.URL()))
	if err != nil {
		return instance.WithRemedy(err)
	}
	if err := printLine(link); err != nil {
		return err
	}
	say("It works once, within %.0f minutes.", access.LinkTTL.Minutes())
	if running == nil {
		say("turnlog is not running: start it first.")
	}
	return nil
}
