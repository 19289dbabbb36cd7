package peer

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"
)

const (
	// newestCount is how many of the latest process ids are tried first. A curl that has just started is among them.
	newestCount = 64
	// recentCount is how many of the processes that connected before are tried first. A browser is among them.
	recentCount = 8
)

// findProgram returns the name of the program that opened a socket, or "".
//
// Linux has no look-up from a socket to a process, so the descriptors of
// processes are read one by one, in the order that finds it soonest.
func findProgram(inode uint32, accepted time.Time) string {
	socket, acceptedAt := fmt.Sprintf("socket:[%d]", inode), sinceBoot(accepted)
	for candidate := range candidates {
		descriptor, holds := candidate.descriptorOf(socket, allDescriptors)
		if !holds {
			continue
		}
		if opener, found := openerOf(socket, candidate, descriptor, acceptedAt); found {
			recent.add(opener)
			return opener.program()
		}
	}
	return ""
}

// openerOf traces a socket from a process that holds it to the one that opened it.
// A relay's children may inherit its sockets, and a curl or browser among them
// must not be taken for the client. So a parent that holds the socket too is the
// opener, and a process that is younger than the connection is not.
func openerOf(socket string, holder process, descriptor string, acceptedAt time.Duration) (opener process, found bool) {
	for {
		parent, started, alive := holder.origin()
		if !alive {
			return 0, false
		}
		inParent, shared := parent.sharedDescriptor(socket, descriptor)
		if !shared {
			return holder, started <= acceptedAt
		}
		holder, descriptor = parent, inParent
	}
}

// candidates yields the processes that we may read, each once, likeliest first.
func candidates(yield func(process) bool) {
	seen := map[process]bool{}
	likely := func() []process { return slices.Concat(newestProcesses(newestCount), recent.list()) }
	for _, group := range []func() []process{likely, allProcesses} {
		for p := range endClientsFirst(group(), seen) {
			if !yield(p) {
				return
			}
		}
	}
}

// endClientsFirst yields the readable processes that are not in seen, and adds them
// to it. Reading a process's name costs far less than reading its descriptors.
func endClientsFirst(processes []process, seen map[process]bool) iter.Seq[process] {
	return func(yield func(process) bool) {
		var others []process
		for _, p := range processes {
			if seen[p] {
				continue
			}
			seen[p] = true
			if name := p.program(); slices.Contains(endClients, name) {
				if !yield(p) {
					return
				}
			} else if name != "" {
				others = append(others, p)
			}
		}
		slices.Values(others)(yield)
	}
}

// recent only orders the search. Every connection is still checked against /proc.
var recent recentProcesses

// recentProcesses are the living processes that last opened a connection, latest first.
type recentProcesses struct {
	mu        sync.Mutex
	processes []process
}

func (r *recentProcesses) list() []process {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.processes)
}

func (r *recentProcesses) add(latest process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := slices.DeleteFunc(r.processes, func(p process) bool { return p == latest || p.program() == "" })
	r.processes = append([]process{latest}, earlier[:min(len(earlier), recentCount-1)]...)
}
