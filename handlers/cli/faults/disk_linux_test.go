package faults

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"turnlog/handlers/cli/clitest"
)

// expectTold waits until a write has failed, and looks for its cause wherever a person would.
func (m *machine) expectTold(server *clitest.Server, cause string) {
	m.t.Helper()
	clitest.Eventually(m.t, "word of "+cause, func() bool { return strings.Contains(server.Stderr(), cause+" (turnlog keeps trying)") })
	contains(m.t, "the status", statusOf(server).Problem, cause)
	contains(m.t, "the page", page(m.t, server, "/"), cause)
}

// expectRecovery also checks that the trouble was told once, however often it was retried.
func (m *machine) expectRecovery(server *clitest.Server, want answers) {
	m.t.Helper()
	m.expectWhole(server, want)
	const over = "The index is being written again.\n"
	clitest.Eventually(m.t, "word of the recovery", func() bool { return strings.HasSuffix(server.Stderr(), over) })
	if said := server.Stderr(); strings.Count(said, "keeps trying") != 1 || strings.Contains(said, "damaged") {
		m.t.Errorf("turnlog said:\n%s", said)
	}
}

func bytesIn(paths ...string) (total int64) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				total += info.Sys().(*syscall.Stat_t).Blocks * 512
			}
			return err
		})
	}
	return total
}

func TestTheDiskFillsDuringTheFirstIndex(t *testing.T) {
	t.Parallel()
	// In twentieths of the whole index, of which the second stage writes the last few.
	for _, room := range scaled([]int64{10}, []int64{8, 18}, []int64{1, 2, 4, 6, 8, 10, 12, 13, 14, 15, 16, 17, 18, 19}) {
		t.Run(fmt.Sprint(room, " twentieths fit"), func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, scaled[int64](2e6, 3e6, 60e6))
			first := m.serve().Indexed()
			want := m.answersOf(first)
			first.Stop(os.Interrupt)
			whole := bytesIn(m.inIndex(".")...)

			d := m.smallDisk()
			if d.cause == syscall.EFBIG.Error() {
				whole = bytesIn(m.inIndex("store/*.pack")...)
				m.keepDataIn(t.TempDir())
			}
			m.mustRun("token")
			server := m.serve(d.leave(whole * room / 20))
			m.expectTold(server, d.cause)
			d.clear(server)
			m.expectRecovery(server, want)
		})
	}
}

func TestAFullDiskLeavesTheIndexReadable(t *testing.T) {
	t.Parallel()
	for name, newDisk := range map[string]func(*machine) disk{"tmpfs": (*machine).smallDisk, "file size limit": (*machine).sizeLimit} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, 2e5)
			d := newDisk(m)
			m.mustRun("index")
			m.mustRun("token")
			full := d.leave(0)
			for range 30 { // more than the store has spare pages for
				m.addSession()
			}
			for _, args := range [][]string{{"index"}, {"index", "--full"}, {"search", "laptop"}, {"doctor"}} {
				command := m.command(args...)
				full(command)
				got := m.StartCommand(command).Wait()
				if contains(t, fmt.Sprint(args), got.Stderr, d.cause); (got.Code != 0) != (args[0] == "index") {
					t.Errorf("%v: %+v", args, got)
				}
			}
			server := m.serve(full)
			m.expectTold(server, d.cause)
			awaitHits(t, server, "laptop", 1)
			d.clear(server)
			m.expectRecovery(server, m.fresh())
		})
	}
}

func setFolderModes(t *testing.T, dir string, mode fs.FileMode) {
	clitest.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return os.Chmod(path, mode)
		}
		return nil
	}))
}

func TestTheDataFolderTurnsReadOnly(t *testing.T) {
	t.Parallel()
	m, unprivileged := newMachine(t, 2e5), withoutPrivilege(t)
	server := m.serve(unprivileged).Indexed()
	setFolderModes(t, m.data, 0o500)
	defer setFolderModes(t, m.data, 0o700)
	m.addSession()
	m.expectTold(server, "permission denied")
	awaitHits(t, server, "laptop", 1)
	setFolderModes(t, m.data, 0o700)
	m.expectRecovery(server, m.fresh())
}
