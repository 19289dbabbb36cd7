package instance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An index holds a copy of its transcripts, so one that nobody uses should go.
const (
	maxIdle         = 30 * 24 * time.Hour
	maxOtherIndexes = 4 // of the Variables kind, besides the one in use
)

// prune removes the other instances that are past a limit and not in use.
func (in *Instance) prune() {
	kept := 0
	for _, other := range in.others() {
		if other.kind == Variables {
			kept++
		}
		unwanted := other.kind == Paths || time.Since(other.used) > maxIdle || other.kind == Variables && kept > maxOtherIndexes
		if !unwanted {
			continue
		}
		if lock, _ := tryLock(other.dir); lock != nil {
			lock.removeAll()
		}
	}
}

type neighbour struct {
	dir  string
	kind Kind
	used time.Time
}

// others lists the other instances, the last used first.
func (in *Instance) others() []neighbour {
	var others []neighbour
	entries, _ := os.ReadDir(in.instances())
	for _, entry := range entries {
		kind, _, _ := strings.Cut(entry.Name(), "-")
		dir := filepath.Join(in.instances(), entry.Name())
		lock, err := os.Stat(filepath.Join(dir, lockFile))
		if err == nil && entry.IsDir() && entry.Name() != in.Name && slices.Contains([]Kind{Main, Variables, Paths}, Kind(kind)) {
			others = append(others, neighbour{dir: dir, kind: Kind(kind), used: lock.ModTime()})
		}
	}
	slices.SortFunc(others, func(a, b neighbour) int { return b.used.Compare(a.used) })
	return others
}
