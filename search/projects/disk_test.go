package projects

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"turnlog/parse"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheDiskTellsMoreAndIsRemembered(t *testing.T) {
	top, data := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		"shop/.git/worktrees/fix/commondir": "../..\r\n",
		"fix/.git":                          "gitdir: ../shop/.git/worktrees/fix\n",
		"fix/cart/x":                        "",
		"shop/lib/.git":                     "gitdir: ../.git/modules/lib\n",
		"shop/.git/modules/lib/HEAD":        "",
		"shop/.git/config":                  "[remote \"origin\"]\n\turl = git@x.example:acme/shop.git\n",
		"shop-2/.git/config":                "[remote \"origin\"]\n\turl = https://x.example/acme/shop\n",
		"blog/.git/config":                  "[remote \"origin\"]\n\turl = https://x.example/acme/template\n",
		"bank/.git/config":                  "[remote \"origin\"]\n\turl = https://x.example/acme/template\n",
	} {
		path := filepath.Join(top, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	var sessions []*parse.Session
	want := map[*parse.Session]string{}
	for dir, name := range map[string]string{"shop": "shop", "fix/cart": "shop", "shop/gone": "shop", "shop-2": "shop", "shop/lib": "lib", "blog": "blog", "bank": "bank"} {
		s := &parse.Session{Cwd: filepath.Join(top, dir)}
		sessions, want[s] = append(sessions, s), name
	}
	for _, when := range []string{"at first", "once the worktree is deleted"} {
		disk := OpenDisk(data, func() {})
		disk.Learn(workplacesOf(sessions), true)
		for disk.busy() {
			time.Sleep(time.Millisecond)
		}
		g := group(disk.Checkouts(), sessions...)
		for s, name := range want {
			if got := g.Of(WorkplaceOf(s)).Project.Label; got != name {
				t.Errorf("%s, %s is in %q, want %q", when, s.Cwd, got, name)
			}
		}
		must(t, disk.Save())
		must(t, os.RemoveAll(filepath.Join(top, "fix")))
	}
}

func (d *Disk) busy() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.queues) > 0
}

func TestAHangingDiskHoldsNothingUp(t *testing.T) {
	dir, answer, learnt := t.TempDir(), make(chan struct{}), make(chan struct{})
	disk := OpenDisk("", func() { close(learnt) })
	disk.read = func(string, string) Checkout {
		<-answer
		return Checkout{Top: dir}
	}
	disk.Learn([]Workplace{{cwd: dir}, {cwd: `\\host\share`}, {cwd: "//host/share"}, {cwd: "relative"}}, true)
	close(answer)
	<-learnt
	if known := disk.Checkouts().ByFolder; len(known) != 1 || known[dir].Top != dir {
		t.Errorf("it learnt %v", known)
	}
}
