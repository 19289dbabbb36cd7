package peer

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// process is a process id. Its methods read /proc, and find nothing once the
// process has ended, or if it is closed to us: another account's, one outside our
// container, or one that protects its memory, as sshd does.
type process int

func (p process) path(name string) string { return "/proc/" + strconv.Itoa(int(p)) + "/" + name }

// program returns the name of the process's executable, or "".
func (p process) program() string {
	path, _ := os.Readlink(p.path("exe"))
	name := programName(path)
	if name == "busybox" { // which is wget, nc and more, by the name that it is run under
		command, _ := os.ReadFile(p.path("comm"))
		return strings.TrimSpace(string(command))
	}
	return name
}

// allDescriptors is the limit of descriptorOf that leaves none out.
const allDescriptors = 0

// descriptorOf returns the number under which the process holds a socket, looking
// at no more than its first limit descriptors.
func (p process) descriptorOf(socket string, limit int) (descriptor string, found bool) {
	dir, err := os.Open(p.path("fd"))
	if err != nil {
		return "", false
	}
	defer dir.Close()
	descriptors, _ := dir.Readdirnames(limit)
	fd, link := int(dir.Fd()), make([]byte, len(socket)+1)
	for _, descriptor := range slices.Backward(descriptors) { // a new one is usually among the last
		if n, err := unix.Readlinkat(fd, descriptor, link); err == nil && string(link[:n]) == socket {
			return descriptor, true
		}
	}
	return "", false
}

// sharedDescriptor returns the number under which the process holds a socket that
// its child has as inChild. An inherited descriptor keeps its number unless it is
// moved on purpose, so a parent with thousands is not read to the end.
func (p process) sharedDescriptor(socket, inChild string) (descriptor string, found bool) {
	if link, _ := os.Readlink(p.path("fd/" + inChild)); link == socket {
		return inChild, true
	}
	return p.descriptorOf(socket, 256)
}

// clockTick is the unit of the times in /proc, on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// origin returns the process's parent, and when it started, counted from boot.
func (p process) origin() (parent process, started time.Duration, found bool) {
	// See proc_pid_stat(5). The second field is a name, which may hold spaces and brackets.
	const parentField, startField = 4, 22
	stat, _ := os.ReadFile(p.path("stat"))
	fromThird := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fromThird) <= startField-3 {
		return 0, 0, false
	}
	id, parentErr := strconv.Atoi(fromThird[parentField-3])
	ticks, startErr := strconv.ParseInt(fromThird[startField-3], 10, 64)
	return process(id), time.Duration(ticks) * clockTick, parentErr == nil && startErr == nil
}

// sinceBoot converts a time to the clock of a process's start.
func sinceBoot(t time.Time) time.Duration {
	ago := time.Since(t) // first, so that a delay between the two cannot make t seem earlier
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_BOOTTIME, &now)
	return time.Duration(now.Nano()) - ago
}

// newestProcesses returns the count ids that were given out last, newest first.
// It leaves out those of threads, and most of those that have ended.
func newestProcesses(count int) []process {
	loadavg, _ := os.ReadFile("/proc/loadavg")
	last, _ := strconv.Atoi(string(bytes.TrimSpace(loadavg[bytes.LastIndexByte(loadavg, ' ')+1:])))
	var newest []process
	for id := last; id > max(last-count, 0); id-- {
		// Signal 0 sends nothing. It succeeds only for the main thread of a process that we may signal.
		if unix.Tgkill(id, id, 0) == nil {
			newest = append(newest, process(id))
		}
	}
	return newest
}

// allProcesses lists every process, highest id first.
func allProcesses() []process {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	var all []process
	for _, name := range slices.Backward(names) {
		if id, err := strconv.Atoi(name); err == nil {
			all = append(all, process(id))
		}
	}
	return all
}
