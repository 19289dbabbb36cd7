// Package git tells which commits and pull requests a command line made, from
// the line and what it printed. A hash or an address that was only shown does not count.
package git

import (
	"path"
	"slices"
	"strings"

	"turnlog/parse/shell"
)

// invocation is a git command. Its Program is the subcommand, and its Args are those after it.
type invocation struct {
	shell.Command
	dir string // as far as the line itself says
}

// invocationOf takes git's own options off a command that runs in dir.
func invocationOf(c shell.Command, dir string) (_ invocation, isGit bool) {
	for args := c.Args; c.Program == "git" && len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case !strings.HasPrefix(arg, "-"):
			c.Program, c.Args = arg, args[1:]
			return invocation{c, dir}, !c.Has("--help")
		case len(args) == 1:
		case arg == "-C" || arg == "--work-tree" || arg == "--git-dir":
			dir, args = changeDir(dir, args[1]), args[1:]
		case arg == "-c":
			args = args[1:]
		}
	}
	return invocation{}, false
}

func changeDir(dir, to string) string {
	if to = strings.ReplaceAll(to, `\`, "/"); strings.IndexAny(to, "/~$") == 0 || strings.Contains(to, ":") {
		return path.Clean(to)
	}
	return path.Join(dir, to)
}

func isChangeDir(c *shell.Command) bool {
	return slices.Contains([]string{"cd", "pushd", "set-location", "push-location"}, c.Program)
}

// isTemporary knows the system's folders for temporary files, and the usual variables for one.
func isTemporary(dir string) bool {
	dir = strings.ToLower(dir) + "/"
	return strings.HasPrefix(dir, "$") && containsAny(dir, "tmp", "temp") ||
		strings.HasPrefix(strings.TrimPrefix(dir, "/private"), "/tmp/") || containsAny(dir, "/var/folders/", "/var/tmp/", "/appdata/local/temp/")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isCommit includes the aliases that many people have for it.
func (g *invocation) isCommit() bool {
	return slices.Contains([]string{"commit", "ci", "cm", "amend"}, g.Program) && !g.Has("--dry-run")
}

// shortOption finds a one-letter option, also among others as in -qam, and returns its value if it takes one.
func (g *invocation) shortOption(letter byte) (value string, found bool) {
	const withValue = "mFCct"
	for i := 0; i < len(g.Args) && g.Args[i] != "--"; i++ {
		arg := g.Args[i]
		for j := 1; j < len(arg) && arg[0] == '-' && arg[1] != '-'; j++ {
			takesValue := strings.IndexByte(withValue, arg[j]) >= 0
			if value = arg[j+1:]; takesValue && value == "" && i+1 < len(g.Args) {
				i++
				value = g.Args[i]
			}
			if arg[j] == letter {
				return value, true
			} else if takesValue {
				break
			}
		}
	}
	return "", false
}

func (g *invocation) isQuiet() bool {
	_, quiet := g.shortOption('q')
	return quiet || g.Has("--quiet") || g.Captured || len(g.Outputs) > 0
}

// subject returns the first line of the message that the command gives, unless the shell computes it.
func (g *invocation) subject() string {
	message, found := g.shortOption('m')
	if !found {
		message = g.Value("--message")
	}
	if message == "" {
		message = g.Input
	}
	if subject := firstLine(message); !strings.Contains(subject, "$") {
		return subject
	}
	return ""
}

// firstLine shortens a very long line by whole words, since a part of a secret might escape masking.
func firstLine(text string) string {
	const maxBytes = 300
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > maxBytes {
		line = line[:max(0, strings.LastIndexByte(line[:maxBytes], ' '))]
	}
	return strings.TrimSpace(line)
}

// movesHead reports whether HEAD may be another commit afterwards, and not one that the command made.
func (g *invocation) movesHead() bool {
	switch g.Program {
	case "checkout", "switch", "co", "sw":
		return !g.Has("--") && (!g.Has("-b", "-c") || len(g.Operands()) > 1)
	case "reset", "pull", "merge", "rebase", "cherry-pick", "revert", "am", "bisect", "update-ref", "filter-branch", "filter-repo":
		return true
	}
	return false
}

// printsHashes reports whether lines of the command's output may start with a hash.
func (g *invocation) printsHashes() bool {
	switch g.Program {
	case "log", "show":
		return g.format() == "" || !strings.Contains(g.format(), "%") || containsAny(strings.ToLower(g.format()), "%h", "%p", "%t")
	case "rev-parse":
		return len(g.Operands()) > 0 && !g.Has("--abbrev-ref", "--symbolic-full-name")
	}
	return slices.Contains([]string{"rev-list", "reflog", "merge-base", "blame", "describe", "ls-remote", "show-ref", "for-each-ref",
		"cherry", "hash-object", "write-tree", "submodule", "lg"}, g.Program)
}

func (g *invocation) format() string {
	for _, arg := range g.Args {
		if name, format, _ := strings.Cut(arg, "="); name == "--format" || name == "--pretty" {
			return strings.TrimPrefix(strings.TrimPrefix(format, "format:"), "tformat:")
		}
	}
	return ""
}

// listsFromHead reports whether the command prints HEAD first, and then its ancestors in order.
func (g *invocation) listsFromHead() bool {
	if !slices.Contains([]string{"log", "show", "rev-parse"}, g.Program) || containsAny(strings.ToLower(g.format()), "%p", "%t") {
		return false
	}
	selects := g.Has("--all", "--reverse", "--branches", "--remotes", "--tags", "--grep", "--author", "--merges", "--no-merges", "--skip", "--until", "--before", "-g")
	revisions := g.Operands("-n", "--max-count")
	if selects || len(revisions) > 1 && g.Program != "rev-parse" {
		return false
	}
	return len(revisions) == 0 || revisions[0] == "HEAD" || revisions[0] == "@" ||
		strings.HasSuffix(strings.TrimSuffix(revisions[0], "HEAD"), "..") && !strings.Contains(revisions[0], "...")
}

// printsPlainSubjects reports whether what follows a hash is its subject and nothing else.
func (g *invocation) printsPlainSubjects() bool {
	format := g.format()
	return !strings.Contains(format, "%") || strings.EqualFold(format, "%h %s")
}
