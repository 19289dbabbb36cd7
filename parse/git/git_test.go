package git_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"turnlog/parse/git"
	"turnlog/parse/shell"
)

// repository has the commit "Start" on main, and "Theirs" after it on the branch other.
type repository struct {
	t   *testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs git and a POSIX shell")
	}
	r := repository{t, t.TempDir()}
	output, failed := r.run(`git init -qb main && git init -q --bare .git/remote && git remote add origin .git/remote && echo >a && git add a && git commit -qm Start &&
		git push -qu origin main && git checkout -qb other && echo >b && git add b && git commit -qm Theirs && git checkout -q main`)
	if failed {
		t.Fatal(output)
	}
	return r
}

// run gives the line a changed file to commit.
func (r repository) run(line string) (output string, failed bool) {
	command := exec.Command("sh", "-c", "echo x >>a\n"+line)
	command.Dir = r.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com"}
	printed, err := command.CombinedOutput()
	return strings.ReplaceAll(string(printed), "\x1b[K", ""), err != nil
}

func TestCommitsThatGitReallyMade(t *testing.T) {
	const refusingHook = "printf 'echo no; exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit"
	for want, scripts := range map[string][][]string{
		"One": {
			{"git commit -am One"},
			{"git add -A && git commit -m \"$(cat <<'EOF'\nOne\n\nMore.\nEOF\n)\" && git log --oneline --all"},
			{"git commit -qam One && git log --oneline -3"},
			{"git commit -qam One; git rev-parse HEAD"},
			{"git commit -qam One", "git status", "git log -2"},
			{"git commit -qam One && git push"},
			{"git commit -qam One && echo \"at $(git rev-parse --short HEAD)\""},
			{"git commit -am One 2>&1 | tail -1; git show --stat"},
			{"git log --oneline -1 && git commit -qam One && git log --oneline -1"},
			{"git checkout -q --detach && git -C . -c user.name=x commit -am One"},
			{"git commit -qam Draft && git commit -q --amend -m One && git log --oneline"},
		},
		"One,Two":    {{"git commit -qam One", "git commit -qam Two", "git log --oneline"}, {"for m in One Two; do echo >>a; git commit -am $m; done"}},
		"One,Better": {{"git commit -am One", "git commit --amend -m Better"}},
		"Start":      {{"git commit -a --amend --no-edit"}},
		"Theirs":     {{"git cherry-pick -x other"}},
		"Joined":     {{"git merge --no-ff other -m Joined && git log --oneline"}},
		"One,One (rebased)": {
			{"git commit -am One", "git checkout a && git rebase other", "git log --oneline"},
		},
		`One,Revert "One"`: {{"git commit -am One && git revert --no-edit HEAD"}},
		"": {
			{"git log --oneline --all; git show other; git rev-parse HEAD; git reflog"},
			{"git commit -qam One"}, // no output gives its hash
			{"git commit -qm One; git log --oneline -1"},
			{"git commit -qm One; git rev-parse HEAD"},
			{refusingHook, "git commit -qam One; git rev-parse HEAD"},
			{refusingHook, "git commit -qam One 2>/dev/null", "git rev-parse HEAD"},
			{refusingHook, "git commit -am One 2>&1 | tail -3", "git rev-parse HEAD"},
			{refusingHook, "git commit -qa --amend --no-edit; git log --oneline -1"},
			{"git commit --dry-run -am One; git log -1"},
			{"git commit -qam One && git checkout -q other && git rev-parse HEAD"},
			{"git merge other && git log --oneline"},
			{"git checkout a && git rebase other && git log --oneline"},
			{"git stash && git stash list && git log -1 stash"},
			{"echo '[main 9f3c2ab] One' >log; cat log"},
			{"echo 'git commit -m One'; git log -1"},
			{"d=$(mktemp -d -p .) && cd $d && git init -q && git commit --allow-empty -m One"},
		},
	} {
		for _, lines := range scripts {
			t.Run(lines[len(lines)-1], func(t *testing.T) {
				r := newRepository(t)
				var runs []*git.Run
				for _, line := range lines {
					output, failed := r.run(line)
					runs = append(runs, git.Read(shell.Split(line), func() string { return output }, failed))
				}
				var got []string
				for _, commits := range git.Commits(runs) {
					for _, commit := range commits {
						if subject, _ := r.run("git log -1 --format=%s " + commit.Hash); subject != commit.Subject+"\n" {
							t.Errorf("%+v is %q", commit, subject)
						}
						if got = append(got, commit.Subject); commit.Rebased {
							got[len(got)-1] += " (rebased)"
						}
					}
				}
				if strings.Join(got, ",") != want {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}

func TestPullRequestsThatWereOpened(t *testing.T) {
	const url, other = "https://github.com/dev/shop/pull/42", "https://github.com/dev/shop/pull/7"
	const merge = "https://git.example.com/team/web/shop/-/merge_requests/42"
	for _, test := range []struct{ line, output, want string }{
		{"git push -u origin fix && gh pr create --title 'Fix it' --body 'After " + other + "'", "remote: https://github.com/dev/shop/pull/new/fix\n" + url + "\n", url + " Fix it"},
		{"gh pr view 7 --json url -q .url; gh pr create --fill", other + "\n" + url + "\n", url + " "},
		{"gh api repos/dev/shop/pulls -f title=x", `{"url":"https://api.github.com/repos/dev/shop/pulls/42","html_url":"` + url + `"}`, url + " "},
		{"glab mr create -t 'Fix it'", "!42 Fix it (fix)\n " + merge + "\n", merge + " Fix it"},
		{"git push -o merge_request.create", "remote: View merge request for fix:\nremote:   " + merge + "\n", merge + " "},
		{"gh pr create --fill", "a pull request for branch \"fix\" into branch \"main\" already exists:\n" + url + "\n", ""},
		{"gh pr create --fill || gh pr view --json url -q .url", url + "\n", ""},
		{"gh pr view 42; gh pr edit 42 --title x; gh pr comment 42 -b x", url + "\n", ""},
		{"git push", "remote:   " + merge + "\n", ""},
		{"echo gh pr create", url + "\n", ""},
	} {
		got := ""
		for _, pull := range git.PullsOpened(shell.Split(test.line), test.output) {
			got += pull.URL + " " + pull.Title
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.line, got, test.want)
		}
	}
	if !git.IsPullTool("mcp__github__create_pull_request") || git.IsPullTool("mcp__github__create_pull_request_review") {
		t.Error("only a tool that opens one counts")
	}
}
