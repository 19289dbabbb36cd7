package cli

import (
	"turnlog/handlers/access"
	"turnlog/handlers/instance"
)

type tokenCommand struct{}

func (tokenCommand) Help() string {
	return `Whoever has the token can read all your transcripts. This example keeps it out of the process list:

	echo "Authorization: Bearer $(turnlog token)" | curl -H @- http://127.0.0.1:4777/api/status`
}

func (*tokenCommand) Run(g *globals) error {
	folders, err := instance.FindFolders(g.DataDir)
	if err != nil {
		return err
	}
	token, err := access.NewKeys(folders.Data).Token()
	if err != nil {
		return instance.WithRemedy(err)
	}
	return printLine(token)
}
