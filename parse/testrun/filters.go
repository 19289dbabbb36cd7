package testrun

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"turnlog/parse/shell"
)

// filters are what an output went through before it was recorded. They say whether a failure would have shown.
type filters struct {
	head, tail int // the lines that are kept, or 0 for all
	greps      []*shell.Command
	opaque     bool // some program may have dropped any line
}

func (f *filters) add(c *shell.Command) {
	switch c.Program {
	case "tee", "cat", "tee-object", "out-string", "out-host":
	case "head":
		f.head = lineCount(c)
	case "tail":
		f.tail = lineCount(c)
	case "select-object", "select", "get-content":
		f.head, _ = strconv.Atoi(c.Value("-First", "-first", "-TotalCount"))
		f.tail, _ = strconv.Atoi(c.Value("-Last", "-last", "-Tail"))
	case "grep", "egrep", "rg", "select-string":
		f.greps = append(f.greps, c)
	default:
		f.opaque = true
	}
}

// lineCount reads -5, -n5, -n 5 and --lines=5. A count of bytes, like one that cannot be read, cuts at any length.
func lineCount(c *shell.Command) int {
	count := 10
	for _, arg := range c.Args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-nlies=")); err == nil && n > 0 {
			count = n
		} else if strings.HasPrefix(arg, "-c") || strings.HasPrefix(arg, "$") {
			return 1
		}
	}
	return count
}

// wouldShow reports whether such a line would have got through each grep.
func (f *filters) wouldShow(line string) bool {
	return !f.opaque && !slices.ContainsFunc(f.greps, func(c *shell.Command) bool { return !grepKeeps(c, line) })
}

func grepKeeps(c *shell.Command, line string) bool {
	const maxPatternBytes = 1000
	var patterns []string
	letters := ""
	for i, arg := range c.Args {
		if i > 0 && c.Args[i-1] == "-e" {
			patterns = append(patterns, arg)
		} else if len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && c.Program != "select-string" {
			letters += arg[1:]
		}
	}
	if operands := c.Operands("-A", "-B", "-C", "-m", "-Context"); len(patterns) == 0 && len(operands) > 0 {
		patterns = operands[:1]
	}
	pattern := strings.Join(patterns, "|")
	if pattern == "" || len(pattern) > maxPatternBytes || strings.ContainsAny(letters, "ocmlqF") {
		return false
	}
	if c.Program == "grep" && !strings.ContainsAny(letters, "EP") { // where these are special only after a backslash
		pattern = strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", `\?`, "?", `\+`, "+", "(", `\(`, ")", `\)`, "?", `\?`, "+", `\+`).Replace(pattern)
	}
	if strings.Contains(letters, "i") || c.Has("--ignore-case") || c.Program == "select-string" {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	return err == nil && compiled.MatchString(line) != (strings.Contains(letters, "v") || c.Has("--invert-match", "-NotMatch"))
}
