package cli

import (
	"turnlog/handlers/access"
	"turnlog/handlers/instance"
)

type tokenCommand struct {
	Rotate bool `help:"Make a new token first. The old one stops working, and every browser is signed out."`
}

func (tokenCommand) Help() string {
	return `Whoever has the token can read all your transcripts. This example keeps it out of the process list:

	echo "Authorization: Bearer $(turnlog token)" | curl -H @- http://127.0.0.1:4777/api/status`
}

func (c *tokenCommand) Run(g *globals) error {
	keys, err := g.keys()
	if err != nil {
		return err
	}
	if c.Rotate {
		if err := keys.RotateToken(); err != nil {
			return instance.WithRemedy(err)
		}
		say("The old token no longer works, and every browser is signed out.")
	}
	token, err := keys.Token()
	if err != nil {
		return instance.WithRemedy(err)
	}
	return printLine(token)
}

func (g *globals) keys() (*access.Keys, error) {
	folders, err := instance.FindFolders(g.DataDir)
	return access.NewKeys(folders.Data), err
}
