// turnlog makes coding agents' transcripts one private site to read, search and link to.
package main

import (
	"os"

	"turnlog/handlers/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
