package testrun

// meaning is what a line of output says about the run.
type meaning uint8

const (
	counts        meaning = iota // a summary, such as "2 failed, 41 passed"
	labelled                     // a summary, such as "Failed: 2, Passed: 41"
	failureCounts                // a summary of files or suites, of which only the failures matter
	passed
	failed
	// oneFailed is a single test's failure. It may have passed when it was tried again.
	oneFailed
	// notCompiled is a failure only if nothing but tests were being built.
	notCompiled
	// built is a build's success, which says that the tests passed if it is known to have run some.
	built
	ranTests
	noTests
	// stopped says that the run, or the task around it, came to a bad end that need not be a test's fault.
	stopped
	// notStarted says that the runner or the task does not exist.
	notStarted
	// cutShort says that the rest of the output is missing.
	cutShort

	// The rest are particular to one runner.
	goTest       // --- FAIL: TestName
	goPackage    // ok  example.com/pkg 0.1s
	cargoTarget  // test result: ok. 3 passed
	unittestRan  // Ran 6 tests in 0.1s
	unittestDone // OK, or FAILED (failures=2)
)

// rule recognises one kind of line.
type rule struct {
	families families
	meaning  meaning
	hint     string // is in every such line, and is quicker to find
	pattern  string // for the start of the line, after a task runner's prefix
	// failure is what the runner prints instead of this line, or beside it, if tests fail.
	// It is empty if this very line would say so.
	failure string
}

const (
	pytestCount = `\d+ (?:subtests )?(?:passed|failed|skipped|errors?|warnings?|deselected|xfailed|xpassed|rerun)`
	// playwrightPassed comes last in its summary, below the list of failures.
	playwrightPassed = ` +\d+ passed \([\d.]+m?[smh]?\)$`
)

var rules = []rule{
	{golang, goTest, "--- ", `--- (?:PASS|FAIL|SKIP): \S+ \(`, ""}, // first, since most lines are such
	{golang, goPackage, "ok ", `ok\s+\S+\s+(?:\(cached\)|[\d.]+s)`, "FAIL\texample.com/pkg\t0.1s"},
	{golang, passed, "PASS", `PASS$`, "FAIL"},
	{golang, failed, "FAIL", `FAIL(?:$|\s+\S+\s+(?:[\d.]+s$|\[(?:build|setup) failed\]))`, ""},
	{golang, oneFailed, "--- FAIL", `\s+--- FAIL: \S+/\S+ \(`, ""},
	{golang, failed, "timed out", `panic: test timed out after `, ""},
	{golang, noTests, "no tests to run", `testing: warning: no tests to run`, ""},
	{golang, notCompiled, ".go:", `\S+\.go:\d+:\d+: [^(]*(?:\(.*[^)])?$`, ""}, // a linter's line ends in its name, in brackets
	{golang, notCompiled, ".test]", `# \S+ \[\S+\.test\]$`, ""},
	{golang, failed, `"Action":"fail"`, `\{"Time":"[^"]*","Action":"fail"`, ""},
	{golang, passed, `"Action":"pass"`, `\{"Time":"[^"]*","Action":"pass","Package":"[^"]*","Elapsed"`, `{"Action":"fail"}`},
	{golang, counts, "DONE ", `DONE \d+ tests?(?:, \d+ \w+)* in `, ""},

	{javascript, counts, "Tests:", `Tests: +(?:\d+ \w+, )+\d+ total$`, "Test Suites: 1 failed, 1 total\nTests: 1 failed"}, // Jest
	{javascript, failureCounts, "Test Suites:", `Test Suites: +\d+ \w+, `, ""},
	{javascript, counts, "Tests ", ` *Tests +\d+ \w+(?: \w+)?(?: \| \d+ \w+(?: \w+)?)* \(\d+\)$`, "Test Files  1 failed (1)\nTests  1 failed"}, // Vitest
	{javascript, failureCounts, "Test Files ", ` *Test Files +\d+ \w+`, ""},
	{javascript, stopped, "Errors ", ` *Errors +\d+ errors?$`, ""},
	{javascript, oneFailed, "FAIL ", ` ?FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b`, ""},
	{javascript, counts, " passing", ` +\d+ passing \(\d+\w+\)$`, "  2 failing"}, // Mocha
	{javascript, counts, " failing", ` +\d+ failing$`, ""},
	{javascript, counts, " pending", ` +\d+ pending$`, ""},
	{javascript, labelled, "pass ", `[#ℹ] pass +\d+$`, "# fail 2\nℹ fail 2"}, // Node, and TAP
	{javascript, labelled, "fail ", `[#ℹ] fail +\d+$`, ""},
	{javascript, labelled, "cancelled ", `[#ℹ] cancelled \d+$`, ""},
	{javascript, labelled, "skipped ", `[#ℹ] skipped \d+$`, ""},
	{javascript, failed, "failing tests:", `✖ failing tests:$`, ""},
	{javascript, oneFailed, "not ok ", `not ok \d+ [^#]*$`, ""},
	{javascript, counts, " test", ` +\d+ tests? (?:passed|failed|skipped)$`, "  2 tests failed"}, // AVA
	{javascript, stopped, " un", ` +\d+ (?:uncaught exception|unhandled rejection)s?$`, ""},
	{javascript, counts, " spec", `\d+ specs?, \d+ failures?`, ""}, // Jasmine
	{javascript, counts, " passed (", playwrightPassed, "  2 failed"},
	{javascript, counts, " failed", `  \d+ failed$`, ""},
	{javascript, counts, " skipped", `  \d+ skipped$`, ""},
	{javascript, oneFailed, "✘", ` +✘ +(?:\d+|\[fail\]:) `, ""},
	{javascript, counts, " pass", ` +\d+ pass$`, " 2 fail"}, // Bun
	{javascript, counts, " fail", ` +\d+ fail$`, ""},
	{javascript, counts, " skip", ` +\d+ skip$`, ""},
	{javascript, oneFailed, "(fail) ", `\(fail\) `, ""},
	{javascript, counts, " passed", `(?:ok|FAILED) \| \d+ passed`, ""}, // Deno
	{javascript, failed, "Test failed", `error: Test failed$`, ""},
	{javascript, labelled, "TOTAL: ", `TOTAL: \d+ SUCCESS$`, "TOTAL: 2 FAILED"}, // Karma
	{javascript, failed, "TOTAL: ", `TOTAL: \d+ FAILED`, ""},

	{python, counts, " in ", `(?:=+ )?` + pytestCount + `(?:, ` + pytestCount + `)* in [\d.]+ ?s`, ""},
	{python, failed, "FAILED ", `FAILED \S+::`, ""},
	{python, failed, "ERROR ", `ERROR \S+\.py(?:::| - |$)`, ""},
	{python, failed, "conftest", `ImportError while loading conftest `, ""},
	{python, failed, "= FAILURES =", `=+ FAILURES =+$`, ""},
	{python, oneFailed, " FAILED", `\S+\.py::\S.* FAILED\b`, ""},
	{python, failed, "%]", `(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$`, ""},
	{python, passed, "[100%]", `[.sx]*\.[.sx]* +\[100%\]$`, "FAILED test_a.py::test_b"}, // all that -qq prints
	{python, stopped, "KeyboardInterrupt", `!+ KeyboardInterrupt`, ""},
	{python, unittestRan, "Ran ", `Ran \d+ tests? in [\d.]+s$`, ""},
	{python, unittestDone, "OK", `OK(?: \([\w ]+=[\w=, ]+\))?$`, "FAILED (failures=2)"},
	{python, unittestDone, "FAILED (", `FAILED \((?:failures|errors|unexpected successes)=[\w=, ]+\)$`, ""},
	{python, oneFailed, ": test", `(?:FAIL|ERROR): test\w* \([\w.]+\)`, ""},

	{rust, cargoTarget, "test result: ", `test result: (?:ok|FAILED)\. \d+ passed; `, "test result: FAILED. 1 passed; 2 failed; 0 ignored"},
	{rust, counts, " run: ", ` *Summary \[ *[\d.]+s\] [\d/]+ tests? run: `, ""}, // nextest
	{rust, failed, "error: ", `error: (?:(?:doc)?test failed|test run failed|\d+ targets? failed)`, ""},
	{rust, oneFailed, "... FAILED", `test .+ \.\.\. FAILED$`, ""},
	{rust, oneFailed, "FAIL [", ` +FAIL \[ *[\d.]+s\] `, ""},
	{rust, notCompiled, "error", `error(?:: could not compile |\[E\d+\]: )`, ""},

	{jvm, labelled, "Tests run: ", `Tests run: \d+, +Failures: \d+(?:, (?:Errors|Skipped|Flakes): \d+)*$`, "[ERROR] Tests run: 6, Failures: 2"}, // Surefire, JUnit 4
	{jvm, oneFailed, "<<< ", `.*<<< (?:FAILURE|ERROR)!`, ""},
	{jvm, failed, "test failures", `.*There (?:are|were) test failures`, ""},
	{jvm, notCompiled, "ompilation", `(?:COMPILATION ERROR|Failed to execute goal .*Compilation failure|\(.+\) Compilation failed)`, ""},
	{jvm, counts, "OK (", `OK \(\d+ tests?[,)]`, ""},
	{jvm, counts, " tests ", `\[ +\d+ tests (?:successful|failed|skipped) +\]$`, "[ 2 tests failed ]"}, // JUnit's console
	{jvm, counts, " completed, ", `\d+ tests? completed, \d+ failed`, ""},                              // Gradle
	{jvm, failed, "failing tests", `> There were failing tests`, ""},
	{jvm, oneFailed, " FAILED", `\S.* > .+ FAILED$`, ""},
	{jvm, notCompiled, "compile", `(?:> Task \S*:compile\w* FAILED|Execution failed for task '\S*:compile\w*')`, ""},
	{jvm, ranTests, "> Task ", `> Task \S*:(?:test|\w+UnitTest|(?:integration|functional|jvm)Test)(?: UP-TO-DATE| FROM-CACHE)?$`, ""},
	{jvm, noTests, "> Task ", `> Task \S*:test (?:NO-SOURCE|SKIPPED)$`, ""},
	{jvm, noTests, "ests ", `(?:Tests are skipped|No tests to run)\.$`, ""},
	{jvm, built, "BUILD SUCCESS", `BUILD SUCCESS(?:$|FUL in )`, ""},
	{jvm, stopped, "BUILD FAIL", `BUILD FAIL(?:URE$|ED in )`, ""},
	{jvm, labelled, "Tests: succeeded ", `Tests: succeeded \d+, failed \d+`, ""}, // ScalaTest
	{jvm, labelled, ": Total ", `(?:Passed|Failed|Error): Total \d+, Failed \d+`, "[error] Failed: Total 6, Failed 2"},

	{dotnet, labelled, "- Failed:", `(?:Passed|Failed)! +- Failed: +\d+, Passed: +\d+`, "Failed!  - Failed:     2, Passed:     3"},
	{dotnet, labelled, "Test summary: ", `Test summary: total: \d+[,;] failed: \d+`, ""},
	{dotnet, labelled, "ed: ", ` +(?:Passed|Failed|Skipped|succeeded|failed|skipped): \d+$`, "     Failed: 2\n  failed: 2"},
	{dotnet, passed, "Test Run ", `Test Run Successful\.$`, "Test Run Failed."},
	{dotnet, failed, "Test ", `(?:Test Run Failed\.$|Test run summary: Failed!)`, ""},
	{dotnet, stopped, "Test Run ", `Test Run Aborted`, ""},
	{dotnet, oneFailed, "Failed ", ` +Failed \S.* \[(?:< )?\d+ m?s\]$`, ""},
	{dotnet, notCompiled, ": error ", `.*: error (?:CS|FS|BC)\d+: `, ""},

	{ruby, counts, " example", `\d+ examples?, \d+ failures?`, ""},
	{ruby, failed, "rspec ", `rspec '?\./\S+ # `, ""},
	{ruby, counts, " assertions, ", `\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors`, ""}, // Minitest, test-unit

	{others, counts, "OK (", `OK \(\d+ tests?, \d+ assertions?\)$`, ""}, // PHPUnit
	{others, labelled, "Assertions: ", `Tests: \d+, Assertions: \d+`, ""},
	{others, counts, " failure", `(?:\d+ (?:doctests?|propert(?:y|ies)), )*\d+ tests?, \d+ failures?`, ""}, // ExUnit
	{others, passed, "% tests passed", `100% tests passed`, ""},                                            // CTest
	{others, failed, "% tests passed", `\d+% tests passed, [1-9]\d* tests? failed`, ""},
	{others, passed, " pass.", `Executed \d+ out of \d+ tests?: \d+ tests? pass(?:es)?\.$`, ""}, // Bazel
	{others, failed, " fail", `Executed \d+ out of \d+ tests?: .*\d+ fails? `, ""},

	{anyFamily, notStarted, "not found", `.*(?:: (?:command )?not found$|: command not found: )`, ""},
	{anyFamily, notStarted, "is not recognized as", `.*' is not recognized as `, ""},
	{anyFamily, notStarted, "No module named ", `\S*python[\w.]*: No module named `, ""},
	{anyFamily, notStarted, "Missing script", `.*Missing script: `, ""},
	{anyFamily, stopped, "*** ", `g?make(?:\[\d+\])?: \*\*\* `, ""},
	{anyFamily, stopped, "ERR", ` ?(?:npm ERR!|ERR_PNPM_|ERROR +(?:task failed|run failed|.+ test: ))`, ""},
	{anyFamily, stopped, "npm error", `npm error `, ""},
	{anyFamily, stopped, "failed", `(?: ?ELIFECYCLE |error Command failed|error: [Rr]ecipe .+ failed|.*: commands failed| *evaluation failed|nox > Session .+ failed)`, ""},
	{anyFamily, stopped, "Failed", `(?:task: Failed to run task|Failed$)`, ""},
	{anyFamily, stopped, "Exit status ", `Exit status [1-9]`, ""},
	{anyFamily, stopped, "aborted!", `rake aborted!$`, ""},
	{anyFamily, cutShort, "Terminated", `Terminated\b`, ""},
	{anyFamily, cutShort, "ommand timed out", `.{0,20}[Cc]ommand timed out`, ""},
	{anyFamily, cutShort, "interrupted", `\[Request interrupted`, ""},
	{anyFamily, cutShort, "Preview (first", `Preview \(first `, ""},
}
