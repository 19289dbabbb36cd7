package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// protectQuery moves the words of a search behind a "--", so that `-race` and
// `--force` are searched for rather than refused as unknown flags. The command's
// own flags still work anywhere. Other command lines come back as they are.
func protectQuery(app *kong.Application, args []string) []string {
	command := app.Children[slices.IndexFunc(app.Children, func(node *kong.Node) bool { return node.Name == "search" })]
	flags, words := splitFlags(slices.Concat(command.AllFlags(false)...), args)
	if len(words) < 2 || words[0] != command.Name || slices.Contains(args[:slices.Index(args, command.Name)], "--") {
		return args
	}
	return slices.Concat(words[:1], flags, []string{"--"}, words[1:])
}

// splitFlags parts the known flags, with their values, from the other words.
func splitFlags(known []*kong.Flag, args []string) (flags, words []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(words, args[i+1:]...)
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		at := slices.IndexFunc(known, func(flag *kong.Flag) bool {
			return name == "--"+flag.Name || flag.Short != 0 && name == "-"+string(flag.Short)
		})
		if at < 0 {
			words = append(words, args[i])
			continue
		}
		flags = append(flags, args[i])
		if !hasValue && !known[at].IsBool() && i+1 < len(args) {
			i++
			flags = append(flags, args[i])
		}
	}
	return flags, words
}
