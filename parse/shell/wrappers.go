package shell

import (
	"slices"
	"strings"
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	withValue string // its options that take a value, between spaces
	operands  int    // of its own, before the command
}

const (
	uvOptions     = " --with --python -p --project --directory --extra --group --package --env-file --from "
	dockerOptions = " -v --volume -e --env --env-file -w --workdir -u --user -p --name --network --platform --mount --entrypoint "
)

// wrappers are by their names, and by their subcommands where they have others.
var wrappers = map[string]wrapper{
	"env": {" -u -C ", 0}, "time": {" -f -o ", 0}, "nice": {" -n ", 0}, "nohup": {}, "command": {}, "exec": {}, "call": {}, "sudo": {" -u -g ", 0},
	"timeout": {" -s -k ", 1}, "gtimeout": {" -s -k ", 1}, "stdbuf": {}, "unbuffer": {}, "caffeinate": {}, "xvfb-run": {" -s ", 0}, "flock": {" -w ", 1},
	"xargs": {" -I -n -P -L ", 0}, "wsl": {" -d ", 0}, "cross-env": {}, "dotenv": {" -e ", 0}, "corepack": {}, "c8": {}, "nyc": {},
	"npx": {" -p --package ", 0}, "bunx": {}, "pnpx": {}, "npm exec": {}, "pnpm exec": {}, "pnpm dlx": {}, "yarn exec": {}, "yarn dlx": {},
	"uvx": {uvOptions, 0}, "uv run": {uvOptions, 0}, "poetry run": {}, "pipenv run": {}, "rye run": {}, "pipx run": {},
	"conda run": {" -n -p ", 0}, "mamba run": {" -n -p ", 0}, "micromamba run": {" -n -p ", 0},
	"bundle exec": {}, "rbenv exec": {}, "asdf exec": {}, "direnv exec": {"", 1}, "devbox run": {}, "rustup run": {"", 1},
	"docker run": {dockerOptions, 1}, "docker exec": {dockerOptions, 1}, "podman run": {dockerOptions, 1}, "podman exec": {dockerOptions, 1},
	"docker-compose run": {dockerOptions, 1}, "docker-compose exec": {dockerOptions, 1},
}

var keywords = []string{"if", "then", "else", "elif", "fi", "do", "done", "while", "until", "!", "{", "}", "try"}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd"}, program)
}

// add appends the command that these words run, or the commands of the script that they give to a shell.
func (s *splitter) add(c Command, words []string) {
	for len(words) > 0 {
		c.Path, c.Program = words[0], programName(words[0])
		switch c.Program {
		case "for", "foreach", "foreach-object", "while", "until", "xargs":
			s.repeated = true
		}
		if rest, wrapped := unwrap(c.Program, words); wrapped {
			words = rest
		} else if script := scriptOf(c.Program, words[1:]); script != "" && s.depth < maxDepth {
			s.inner(script).list(c.Joined)
			return
		} else {
			c.Args, c.Captured, c.Repeated = words[1:], s.captured, s.repeated
			*s.commands = append(*s.commands, c)
			return
		}
	}
}

// unwrap takes a keyword, an assignment or a wrapper off the start of a command.
func unwrap(program string, words []string) (rest []string, wrapped bool) {
	args := words[1:]
	if slices.Contains(keywords, words[0]) || isAssignment(words[0]) {
		return args, true
	} else if len(args) == 0 || program == "command" && strings.EqualFold(args[0], "-v") {
		return nil, false
	} else if args[0] == "=" { // PowerShell's $name = command
		return args[1:], true
	}
	if program == "docker" && args[0] == "compose" {
		program, args = "docker-compose", args[1:]
	}
	if program == "docker-compose" {
		args = wrapper{withValue: " -f -p --profile --env-file "}.command(args)
	}
	if w, found := wrappers[program]; found {
		return w.command(args), true
	} else if len(args) == 0 {
		return nil, false
	} else if w, found := wrappers[program+" "+args[0]]; found {
		return w.command(args[1:]), true
	}
	switch {
	case program == "mise" && (args[0] == "exec" || args[0] == "x"), program == "kubectl" && args[0] == "exec", program == "nix":
		start := slices.IndexFunc(args, func(arg string) bool { return arg == "--" || arg == "--command" || program == "nix" && arg == "-c" })
		return args[start+1:], start >= 0
	case program == "coverage" && args[0] == "run":
		return interpreted(args[1:])
	case program == "py" || strings.TrimRight(program, "0123456789.") == "python":
		return interpreted(args)
	case isShell(program) && scriptOf(program, args) == "", program == "ruby":
		rest = wrapper{withValue: " -o -I -r -ExecutionPolicy "}.command(args)
		return rest, len(rest) > 0 && strings.ContainsAny(rest[0], "./") && !slices.Contains(args, "-e") && !slices.Contains(args, "-n")
	}
	return nil, false
}

// command returns the wrapper's arguments from the command on.
func (w wrapper) command(args []string) []string {
	for operands := w.operands; len(args) > 0; args = args[1:] {
		switch {
		case strings.HasPrefix(args[0], "-"):
			if len(args) > 1 && strings.Contains(w.withValue, " "+args[0]+" ") {
				args = args[1:]
			}
		case operands == 0:
			return args
		default:
			operands--
		}
	}
	return nil
}

// interpreted returns the module or file that Python is told to run, with its arguments.
func interpreted(args []string) (rest []string, wrapped bool) {
	rest = wrapper{withValue: " -W -X "}.command(args)
	options := args[:len(args)-len(rest)]
	return rest, len(rest) > 0 && !slices.Contains(options, "-c") && !slices.Contains(options, "-")
}

// scriptOf returns the text that a shell is told to run, as in `bash -lc TEXT`.
func scriptOf(program string, args []string) string {
	switch program {
	case "ssh":
		return strings.Join(wrapper{" -i -p -o -l -J -F ", 1}.command(args), " ")
	case "pwsh", "powershell", "cmd":
		for i, arg := range args {
			if arg = strings.ToLower(arg); arg == "-command" || arg == "-c" || arg == "/c" {
				return strings.Join(args[i+1:], " ")
			}
		}
	default:
		for i := 0; isShell(program) && i+1 < len(args); i++ {
			if arg := args[i]; len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.HasSuffix(arg, "c") {
				return args[i+1]
			}
		}
	}
	return ""
}
