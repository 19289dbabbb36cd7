// Package shell tells which programs a command line runs. It reads POSIX shells,
// PowerShell and cmd alike, since a transcript seldom says which of them ran a line.
// A parser for one grammar would refuse the others, so this one never fails: it
// knows quotes, operators and here-documents, and expands nothing.
package shell

import (
	"slices"
	"strings"
)

// Command is one program with its arguments.
type Command struct {
	// Program is in lower case, without its folder or an ending such as ".exe". Path is as it was typed.
	// Wrappers such as env, timeout, npx and `bash -c` have been taken off.
	Program, Path string
	Args          []string // without their quotes, and without redirections
	Input         string   // its here-document
	Outputs       []string // the files that it is redirected to
	Joined        Operator // to the command before it
	Captured      bool     // it stands in $(…)
	Repeated      bool     // it stands in a loop, or after the start of one
}

// Operator stands between two commands.
type Operator uint8

const (
	Then Operator = iota // ; or & or a new line
	And                  // &&
	Or                   // ||
	Pipe                 // |
)

// Has reports whether one of the options is given, with or without "=value".
func (c *Command) Has(options ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(options, name)
	})
}

// Value returns what follows the first of the options that is given, or "".
func (c *Command) Value(options ...string) string {
	for i, arg := range c.Args {
		if name, value, joined := strings.Cut(arg, "="); !slices.Contains(options, name) {
			continue
		} else if joined {
			return value
		} else if i+1 < len(c.Args) {
			return c.Args[i+1]
		}
	}
	return ""
}

// Operands returns the arguments that are no options, and no values of the given options.
func (c *Command) Operands(withValue ...string) (operands []string) {
	for i := 0; i < len(c.Args); i++ {
		if arg := c.Args[i]; slices.Contains(withValue, arg) {
			i++
		} else if !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
		}
	}
	return operands
}

// PrintsFile reports whether the command shows a file's text, which may look like any program's output.
func (c *Command) PrintsFile() bool {
	switch c.Program {
	case "cat", "bat", "less", "more", "head", "tail", "grep", "egrep", "rg", "sed", "awk", "type", "get-content", "gc", "select-string":
		return c.Joined != Pipe && c.Input == ""
	}
	return false
}

// IsScript reports whether the program is a file of the project, and not an installed one.
func (c *Command) IsScript() bool {
	dot := strings.LastIndexByte(c.Program, '.')
	if dot >= 0 && slices.Contains([]string{"sh", "bash", "zsh", "ps1", "py", "rb", "js", "mjs", "cjs", "ts"}, c.Program[dot+1:]) {
		return true
	}
	return strings.ContainsAny(c.Path, `/\`) && c.Path[0] != '/' && !strings.Contains(c.Path, ":")
}

// Task returns the words that name the task of a task runner or a script: "test:unit" for
// `npm run test:unit`, and "check.sh" for `./check.sh`. Both can run anything.
func (c *Command) Task() (words []string, isTask bool) {
	switch c.Program {
	case "make", "gmake", "just", "task", "mise", "mage", "rake", "invoke", "nox", "tox", "hatch", "pdm", "poe", "pixi",
		"npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "lerna", "rush", "moon", "grunt", "gulp", "composer":
		return slices.DeleteFunc(c.Operands("-C", "-f", "-F", "--filter", "--prefix", "--dir", "--cwd", "-w", "--workspace"), isAssignment), true
	case "cargo":
		if len(c.Args) > 0 && (c.Args[0] == "xtask" || c.Args[0] == "make") {
			return c.Operands()[1:], true
		}
	}
	if c.IsScript() {
		return append([]string{c.Program}, c.Operands()...), true
	}
	return nil, false
}

func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	for _, ending := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	if at := strings.IndexByte(name, '@'); at > 0 { // npx vitest@3
		name = name[:at]
	}
	return name
}

// isAssignment matches NAME=value, and PowerShell's $env:NAME=value.
func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "-/. ")
}
