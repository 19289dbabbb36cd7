package shell

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// describe writes commands with their operators, and a comma between words.
func describe(commands []Command) string {
	var text strings.Builder
	for i, c := range commands {
		if i > 0 {
			text.WriteString([]string{" ; ", " && ", " || ", " | "}[c.Joined])
		}
		if c.Captured {
			text.WriteString("$")
		}
		if c.Repeated {
			text.WriteString("*")
		}
		text.WriteString(strings.Join(append([]string{c.Program}, c.Args...), ","))
		for _, file := range c.Outputs {
			text.WriteString(">" + file)
		}
		if c.Input != "" {
			text.WriteString("<" + c.Input)
		}
	}
	return text.String()
}

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		"":                                     "",
		"go test ./... 2>&1 | tail -5":         "go,test,./... | tail,-5",
		"a && b || c; d & e\nf":                "a && b || c ; d ; e ; f",
		"a &&\n  b \\\n  -x &&\r\n(c; d) && e": "a && b,-x && c ; d && e",
		`echo "git commit; go test" 'a && b'`:  "echo,git commit; go test,a && b",
		`echo a\ b "c\"d" e#f # git commit`:    `echo,a b,c"d,e#f`,
		"go test >out.log 2> err.log <in":      "go,test>out.log>err.log",
		`A=1 B="x y" env -u C timeout -k 5 60 /usr/bin/Git status`:          "git,status",
		"cat > f.sh <<'EOF'\ngit commit -m it's\nEOF\nls":                   "cat>f.sh<git commit -m it's\n ; ls",
		"git commit -F - <<EOF && git log\r\nFix it\r\nEOF\r\nls":           "git,commit,-F,-<Fix it\r\n && git,log ; ls",
		"git commit -m \"$(cat <<'EOF'\nDon't (\"x\")\nEOF\n)\" && git log": "git,commit,-m,Don't (\"x\")\n && git,log",
		"git commit -m \"$(cat <<EOF\nFix\nEOF)\" && git log":               "git,commit,-m,Fix\n && git,log",
		"bash <<'EOF'\ngit commit\nEOF":                                     "bash<git commit\n ; git,commit",
		`a && echo "at $(git rev-parse HEAD)"`:                              "a && $git,rev-parse,HEAD && echo,at $(git rev-parse HEAD)",
		`/bin/zsh -lc 'cd x && bash -c "go test"'`:                          "cd,x && go,test",
		"for p in a b; do go test $p; done":                                 "*for,p,in,a,b ; *go,test,$p",
		"if ! go vet; then exit 1; fi":                                      "go,vet ; exit,1",

		`powershell.exe -NoProfile -Command "git add .; git commit -m 'a b'"`: "git,add,. ; git,commit,-m,a b",
		`& "C:\Program Files\Git\cmd\git.exe" -C C:\src\shop status`:          `git,-C,C:\src\shop,status`,
		"git commit `\r\n -m @'\r\nIt's done\r\n'@; git log":                  "git,commit,-m,It's done\r ; git,log",
		`$env:CI="1"; $out = .\gradlew.bat test *> log`:                       "gradlew,test>log",
		`cmd /c npm.cmd test`: "npm,test",

		"uv run --with x python3.12 -W error -m pytest -q":            "pytest,-q",
		"python -c 'import pytest'":                                   "python,-c,import pytest",
		"python manage.py test":                                       "manage.py,test",
		"npx -y vitest@3 run":                                         "vitest,run",
		"bundle exec ruby -Itest test/a_test.rb":                      "a_test.rb",
		"bash -x scripts/ci.sh fast":                                  "ci.sh,fast",
		"docker compose -f dev.yml run --rm -e A=1 web sh -c 'rspec'": "rspec",
		"docker compose logs web":                                     "docker,compose,logs,web",
		"mise exec go@1.26 -- go test":                                "go,test",
		"ssh -p 22 box 'cd shop && make test'":                        "cd,shop && make,test",
	} {
		if got := describe(Split(line)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestAnyTextIsSplitWithinTheLimits(t *testing.T) {
	pieces := []string{"$(", ")", "(", `"`, "'", `\`, "<<", "E", "\n", " ", "bash -c ", "cat", "@'\n", "&", "|", ">", "2", "docker compose", "env", "=", "#", "python", "ssh"}
	random := rand.New(rand.NewPCG(1, 1))
	lines := []string{strings.Repeat("$(", 1e5), strings.Repeat("a;", 1e5), strings.Repeat("a ", 1e5), strings.Repeat("bash <<E\n", 1e4)}
	for range 20_000 {
		var line strings.Builder
		for range random.IntN(14) {
			line.WriteString(pieces[random.IntN(len(pieces))])
		}
		lines = append(lines, line.String())
	}
	for _, line := range lines {
		commands := Split(line)
		for _, c := range commands {
			if c.Task(); len(c.Args) > maxWords || len(commands) > maxCommands+maxDepth {
				t.Fatalf("%.50q gives %d commands, one with %d arguments", line, len(commands), len(c.Args))
			}
		}
	}
}
