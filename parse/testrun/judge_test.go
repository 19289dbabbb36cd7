package testrun_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/shell"
	"turnlog/parse/testrun"
)

func judge(line, output string, code int) *testrun.Result {
	return testrun.Judge(shell.Split(line), parse.StripEscapes(output), testrun.Exit{Failed: code != 0, Code: code})
}

// describe gives the outcome, and the tests that passed, failed and were skipped.
func describe(r *testrun.Result) string {
	switch {
	case r == nil:
		return "no run"
	case r.Outcome == testrun.Unknown:
		return "unknown"
	case r.LowerBound:
		return fmt.Sprintf("%s %d/%d/%d+", r.Outcome, r.Passed, r.Failed, r.Skipped)
	}
	return fmt.Sprintf("%s %d/%d/%d", r.Outcome, r.Passed, r.Failed, r.Skipped)
}

// recording is a run of a real runner. Its file has the command, the exit code and then the output.
type recording struct {
	name, line, output string
	code               int
}

func recordings(t testing.TB) (all []recording) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.SplitN(string(text), "\n", 3)
		code, _ := strconv.Atoi(strings.TrimPrefix(parts[1], "exit "))
		all = append(all, recording{strings.TrimSuffix(filepath.Base(path), ".txt"), strings.TrimPrefix(parts[0], "$ "), parts[2], code})
	}
	if len(all) == 0 {
		t.Fatal("there are no recordings")
	}
	return all
}

func TestRealRunners(t *testing.T) {
	// Each project has five tests and a skipped one. Two of the five fail in a recording named so.
	usual := map[string]string{"pass": "passed 5/0/1", "fail": "failed 3/2/1", "compile": "failed 0/0/0", "nomatch": "unknown", "skipped": "no run"}
	unusual := map[string]string{}
	for want, names := range map[string]string{
		"passed 0/0/0":  "go-pass go-json-pass just-pass make-pass task-pass gradle-pass",
		"passed 5/0/0":  "junit4-pass",
		"passed 6/0/1":  "gotestsum-pass", // it counts a subtest
		"passed 10/0/2": "pnpm-pass",      // two packages
		"failed 0/0/0":  "go-json-fail",
		"failed 0/1/0":  "go-panic pytest-compile rspec-compile unittest-compile",
		"failed 0/2/0":  "go-fail just-fail make-fail task-fail",
		"failed 0/2/1":  "ava-fail",
		"failed 1/1/0":  "gotestsum-compile",
		"failed 3/2/0":  "junit4-fail",
		"failed 3/3/1":  "gotestsum-fail",
		"failed 8/2/2":  "pnpm-fail",
		"unknown":       "dotnet-aborted go-nofiles maven-quiet-pass",
		"no run":        "cargo-norun make-vet pytest-collect",
	} {
		for name := range strings.FieldsSeq(names) {
			unusual[name] = want
		}
	}
	for _, r := range recordings(t) {
		want := cmp.Or(unusual[r.name], usual[r.name[strings.LastIndexByte(r.name, '-')+1:]])
		for how, got := range map[string]*testrun.Result{
			"as recorded":   judge(r.line, r.output, r.code),
			"behind a pipe": judge("cd shop && "+r.line+" 2>&1 | tail -500", r.output, 0),
			"with CRLF":     judge(r.line, strings.ReplaceAll(r.output, "\n", "\r\n"), r.code),
		} {
			if describe(got) != want {
				t.Errorf("%s, %s: got %s, want %s", r.name, how, describe(got), want)
			}
		}
		if isDirect := !strings.HasSuffix(r.name, "-compile") && strings.Contains(want, "ed "); isDirect && r.name != "gradle-pass" {
			if got := judge("make test | tail -500", r.output, 0); got == nil || !strings.HasPrefix(want, got.Outcome.String()+" ") {
				t.Errorf("%s, behind make: got %s, want %s", r.name, describe(got), want)
			}
		}
		for _, line := range []string{"cat test.log", "grep -r FAIL .", "gh run view 7 --log-failed", "git show HEAD", "echo '" + r.line + "'", "docker compose logs test"} {
			if got := judge(line, r.output, 0); got != nil {
				t.Errorf("%s, shown by %s: got %s", r.name, line, describe(got))
			}
		}
	}
}

func TestLinesAsAgentsWriteThem(t *testing.T) {
	const (
		goPassed, goFailed = "ok  \texample.com/shop\t0.1s\n", "--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\texample.com/shop\t0.1s\n"
		jestPassed         = "Test Suites: 1 passed, 1 total\nTests:       4 passed, 4 total\n"
		vitestFailed       = " Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)\n"
		pytestPassed       = "===== 4 passed in 0.12s =====\n"
		rspecPassed        = "4 examples, 0 failures\n"
	)
	for _, test := range []struct {
		line, output string
		code         int
		want         string
	}{
		{"go test ./... >out.log 2>&1; tail -20 out.log", goFailed, 0, "failed 0/1/0"},
		{"go test ./... >/dev/null; cat old.log", goFailed, 0, "unknown"},
		{"go test ./... | grep ^ok", goPassed, 0, "unknown"},
		{"go test ./... | grep -E '^(ok|FAIL)'", goPassed, 0, "passed 0/0/0"},
		{"go test ./... && golangci-lint run", goPassed + "a.go:1:2: unused (unused)\n", 1, "passed 0/0/0"},
		{"timeout 5 go test ./...", goPassed, 124, "unknown"},
		{"go build ./... && go test ./...", "a.go:1:2: undefined: b\n", 1, "no run"},
		{"npm run lint", "1 problem (1 error, 0 warnings)\n", 1, "no run"},
		{"npm install -D jest", "added 3 packages\n", 0, "no run"},
		{"npm run build", "built in 2s\n", 0, "no run"},
		{"test -f a && echo PASS", "PASS\n", 0, "no run"},
		{"which pytest", "/usr/bin/pytest\n", 0, "no run"},
		{"command -v pytest", "/usr/bin/pytest\n", 0, "no run"},
		{"make -n test", "go test ./...\n", 0, "no run"},
		{"pytest", "bash: pytest: command not found\n", 127, "no run"},
		{"python -m pytest | tail", "/usr/bin/python: No module named pytest\n", 0, "no run"},
		{"npm test", "npm error Missing script: \"test\"\n", 1, "no run"},
		{"yarn jest cart", jestPassed, 0, "passed 4/0/0"},
		{"yarn workspace @shop/cart test", jestPassed, 0, "passed 4/0/0"},
		{"CI=1 npm t -- --runInBand", jestPassed, 0, "passed 4/0/0"},
		{"./node_modules/.bin/jest", jestPassed, 0, "passed 4/0/0"},
		{"node --experimental-vm-modules node_modules/jest/bin/jest.js", jestPassed, 0, "passed 4/0/0"},
		{"npx nx run cart:test", jestPassed, 0, "passed 4/0/0"},
		{"pnpm --filter cart exec vitest run", vitestFailed, 0, "failed 3/1/0"},
		{"npx turbo run test", "cart:test:  Test Files  1 failed (1)\ncart:test:       Tests  1 failed | 3 passed (4)\n", 1, "failed 3/1/0"},
		{"npm test 2>&1 | Select-Object -Last 20", jestPassed, 0, "passed 4/0/0"},
		{"source .venv/bin/activate && pytest -x tests/", pytestPassed, 0, "passed 4/0/0"},
		{`.venv\Scripts\python.exe -m pytest`, pytestPassed, 0, "passed 4/0/0"},
		{"uv run --frozen pytest -q", "4 passed, 2 warnings in 65.12s (0:01:05)\n", 0, "passed 4/0/0"},
		{"hatch run pytest", pytestPassed, 0, "passed 4/0/0"},
		{"docker compose exec -T web pytest", pytestPassed, 0, "passed 4/0/0"},
		{"python tests/test_cart.py", "Ran 4 tests in 0.1s\n\nOK\n", 0, "passed 4/0/0"},
		{"python manage.py test cart", "Ran 4 tests in 0.1s\n\nFAILED (errors=1)\n", 1, "failed 3/1/0"},
		{"python try_test.py", "done\n", 0, "no run"},
		{"pytest --cov --cov-fail-under=90", "FAIL Required test coverage of 90% not reached.\n" + pytestPassed, 1, "unknown"},
		{"RAILS_ENV=test bin/rspec spec/cart_spec.rb:12", rspecPassed, 0, "passed 4/0/0"},
		{"bin/rails test:system", "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips\n", 0, "passed 4/0/0"},
		{"bundle exec rake", rspecPassed, 0, "passed 4/0/0"},
		{"cargo +nightly test -p cart", "test result: ok. 4 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n", 0, "passed 4/0/0"},
		{"cargo xtask test", "test result: FAILED. 3 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n", 1, "failed 3/1/0"},
		{"./gradlew :app:testDebugUnitTest | tail -3", "\nBUILD SUCCESSFUL in 4s\n9 actionable tasks: 2 executed\n", 0, "passed 0/0/0"},
		{"./gradlew assemble", "BUILD SUCCESSFUL in 4s\n", 0, "no run"},
		{"./mvnw package", "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS\n", 0, "passed 4/0/0"},
		{"dotnet build", "Cart.cs(1,2): error CS0103: no name\n", 1, "no run"},
		{"bazel test //...", "Executed 4 out of 4 tests: 3 tests pass and 1 fails locally.\n", 3, "failed 0/0/0"},
		{"bazel test //...", "Executed 0 out of 4 tests: 4 tests pass.\n", 0, "passed 0/0/0"},
		{"ginkgo -r", "SUCCESS! -- 4 Passed | 0 Failed | 0 Pending | 0 Skipped\nPASS\n\nTest Suite Passed\n", 0, "passed 0/0/0"},
	} {
		if got := describe(judge(test.line, test.output, test.code)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.line, got, test.want)
		}
	}
}

// No part of a failing run's output may be taken for a pass, nor the reverse.
func TestAPipeNeverTurnsTheOutcome(t *testing.T) {
	for _, r := range recordings(t) {
		wrong, lines := testrun.Failed, strings.SplitAfter(strings.TrimSuffix(r.output, "\n"), "\n")
		if r.code != 0 {
			wrong = testrun.Passed
		}
		check := func(filter string, kept []string) {
			if got := judge(r.line+" 2>&1 | "+filter, strings.Join(kept, ""), 0); got != nil && got.Outcome == wrong && !strings.HasSuffix(r.name, "-nomatch") {
				t.Errorf("%s | %s: %s", r.name, filter, describe(got))
			}
		}
		for n := 1; n <= len(lines); n++ {
			check(fmt.Sprint("head -", n), lines[:n])
			check(fmt.Sprint("tail -n ", n), lines[len(lines)-n:])
		}
		for _, word := range []string{"ok", "pass", "fail", "test", "error"} {
			var with, without []string
			for _, line := range lines {
				if strings.Contains(strings.ToLower(line), word) {
					with = append(with, line)
				} else {
					without = append(without, line)
				}
			}
			check("grep -i "+word, with)
			check("grep -vi "+word, without)
		}
	}
}
