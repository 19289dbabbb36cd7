package testrun

import (
	"slices"
	"strings"

	"turnlog/parse/shell"
)

// families is a set of languages, by whose rules an output is read.
type families uint8

const (
	golang families = 1 << iota
	javascript
	python
	rust
	jvm
	dotnet
	ruby
	others

	anyFamily = ^families(0)
)

// runners are the programs that run tests, or their subcommands that do.
var runners = map[string]families{
	"go test": golang, "gotestsum": golang, "gotest": golang, "ginkgo": golang, "richgo test": golang,
	"jest": javascript, "vitest": javascript, "mocha": javascript, "ava": javascript, "jasmine": javascript, "karma": javascript,
	"playwright test": javascript, "bun test": javascript, "deno test": javascript, "ng test": javascript, "react-scripts test": javascript,
	"pytest": python, "py.test": python, "unittest": python, "nose2": python, "manage.py test": python, "django test": python, "django-admin test": python,
	"cargo test": rust, "cargo t": rust, "cargo nextest": rust, "cargo llvm-cov": rust, "cross test": rust,
	"dotnet test": dotnet, "dotnet vstest": dotnet, "vstest.console": dotnet,
	"rspec": ruby, "parallel_rspec": ruby, "rails test": ruby, "rails t": ruby,
	"phpunit": others, "mix test": others, "ctest": others, "bazel test": others, "bazelisk test": others,
}

// role is what a command has to do with tests.
type role struct {
	families families // none if it runs no tests
	// certain is false for a task, script or build whose name does not promise tests.
	certain bool
	// direct says that it is the runner itself, and so runs no other.
	direct bool
}

func roleOf(c *shell.Command) role {
	subcommand := ""
	if operands := slices.DeleteFunc(c.Operands("-C"), func(word string) bool { return strings.HasPrefix(word, "+") }); len(operands) > 0 {
		subcommand = operands[0]
	}
	found := role{runners[c.Program] | runners[c.Program+" "+subcommand], true, true}
	switch c.Program {
	case "node", "tsx":
		if c.Has("--test") {
			found.families = javascript
		} else if isTestName(subcommand) && !c.Has("-e", "-p", "--eval", "--check") {
			found = role{families: javascript}
		}
	case "mvn", "mvnw", "mvnd", "gradle", "gradlew", "sbt":
		found = buildRole(c)
	case "java":
		if slices.ContainsFunc(c.Args, func(arg string) bool {
			return containsAny(arg, "JUnitCore", "ConsoleLauncher", "junit-platform-console")
		}) {
			found.families = jvm
		}
	}
	if found.families == 0 {
		found = taskRole(c)
	}
	if found.families == 0 || c.Has("--help", "--version", "--collect-only", "--co", "--no-run", "--list", "-list", "--listTests", "--list-tests", "--dry-run") ||
		found.direct && subcommand == "list" || c.Program == "make" && c.Has("-n") {
		return role{}
	}
	found.certain = found.certain && (found.families != golang || !c.Has("-c")) // which only compiles them
	return found
}

// buildRole judges a build tool of the JVM, many of whose goals include the tests.
func buildRole(c *shell.Command) role {
	skips := slices.ContainsFunc(c.Args, func(arg string) bool {
		return containsAny(arg, "-DskipTests", "-Dmaven.test.skip") && !strings.HasSuffix(arg, "=false")
	})
	if skips || c.Value("-x", "--exclude-task") == "test" {
		return role{}
	}
	return role{families: jvm, certain: slices.ContainsFunc(c.Operands("-x", "-pl", "-p", "-f", "-P"), func(goal string) bool {
		goal, _, _ = strings.Cut(goal[strings.LastIndexByte(goal, ':')+1:], " ")
		onlyBuilds := containsAny(strings.ToLower(goal), "compile", "assemble", "clean", "classes", "ktlint", "checkstyle")
		return goal == "verify" || !onlyBuilds && (goal == "test" || goal == "testOnly" || strings.HasSuffix(goal, "Test"))
	})}
}

// taskRole lets any task run tests, unless it only shows or tidies something. A script needs a name that suggests them.
func taskRole(c *shell.Command) role {
	words, isTask := c.Task()
	if !isTask {
		return role{}
	}
	name := strings.ToLower(strings.Join(words[:min(4, len(words))], " "))
	switch {
	case hasWord(name, "log", "logs", "show", "view", "parse", "analyze", "report", "tasks", "install", "add", "why", "info", "ls", "lint", "fmt", "format") && !slices.Contains(words, "test") && !hasWord(name, "check", "ci"):
		return role{}
	case isTestName(name) || c.Program == "tox" || c.Program == "nox":
		// Many scripts that try something out have "test" in their names.
		return role{families: anyFamily, certain: !c.IsScript() && !hasWord(name, "build", "lint", "typecheck", "clean", "setup", "db")}
	case !c.IsScript() || hasWord(name, "ci", "check", "checks", "verify", "validate", "build", "coverage", "precommit", "preflight"):
		return role{families: anyFamily}
	}
	return role{}
}

func isTestName(name string) bool {
	return hasWord(name, "test", "tests", "t", "spec", "specs", "e2e", "unit", "unittest", "runtests", "jest", "vitest", "mocha", "pytest", "rspec")
}

func hasWord(name string, words ...string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(` :_-./\`, r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Involved reports whether a line may run tests.
func Involved(commands []shell.Command) bool {
	return slices.ContainsFunc(commands, func(c shell.Command) bool { return roleOf(&c).families != 0 })
}

// line is what the commands of a line say about its output.
type line struct {
	families families
	certain  bool // some command is meant to run tests
	// onlyTests says that no other command could have printed a compiler's error.
	onlyTests bool
	// oneRun says that a single runner was started once, so that its summary is the last word.
	oneRun bool
	// endsWithTests says that the line's exit code is that of the tests.
	endsWithTests bool
	// showsOtherLog says that the line also prints a log that it did not write.
	showsOtherLog bool
	filters       filters
}

// harmless are the programs that print nothing that a compiler would.
var harmless = []string{"cd", "pushd", "popd", "set-location", "export", "set", "unset", "source", ".", "echo", "printf", "true", "sleep", "git", "rm", "mkdir", "gofmt"}

func readLine(commands []shell.Command) line {
	l := line{onlyTests: true}
	var written []string // the files that hold the tests' output
	runs, carriesOutput := 0, false
	for i := range commands {
		c := &commands[i]
		switch r := roleOf(c); {
		case r.families != 0:
			l.endsWithTests = r.certain || !l.certain
			l.families, l.certain, l.onlyTests = l.families|r.families, l.certain || r.certain, l.onlyTests && r.certain
			runs, carriesOutput = runs+1, true
			l.oneRun = runs == 1 && r.direct && !c.Repeated && (r.families != golang || testsOnePackage(c))
		case c.Joined == shell.Pipe:
			if carriesOutput {
				l.filters.add(c)
			}
		case c.PrintsFile() && slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(written, arg) }):
			carriesOutput, l.endsWithTests = true, false
			l.filters.add(c)
		default:
			l.showsOtherLog = l.showsOtherLog || c.PrintsFile() && slices.ContainsFunc(c.Operands(), isLogName)
			l.onlyTests = l.onlyTests && (slices.Contains(harmless, c.Program) || c.PrintsFile() || c.Input != "")
			carriesOutput, l.endsWithTests = false, false
		}
		if carriesOutput {
			if written = append(written, c.Outputs...); c.Program == "tee" {
				written = append(written, c.Operands()...)
			}
		}
	}
	return l
}

func isLogName(name string) bool {
	return !strings.Contains(name, "cover") && slices.ContainsFunc([]string{".log", ".out", ".output"}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func testsOnePackage(c *shell.Command) bool {
	if c.Has("-r") { // Ginkgo's
		return false
	}
	packages := slices.DeleteFunc(c.Operands("-run"), func(word string) bool { return !strings.ContainsAny(word, "./$") && word != "all" })
	return len(packages) <= 1 && !containsAny(strings.Join(packages, ""), "...", "$", "*", "all")
}
