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
		if other.kind == Paths || time.Since(other.used) > maxIdle || other.kind == Variables && kept > maxOtherIndexes {
			other.removeIfIdle()
		}
	}
}

// RemoveIdleIndexes removes the index of every other instance that is not running. Instances
// share the kept copies, and an idle one cannot erase what was forgotten.
func (in *Instance) RemoveIdleIndexes() {
	for _, other := range in.others() {
		other.removeIfIdle()
	}
}

func (other otherInstance) removeIfIdle() {
	if lock, _ := tryLock(other.dir); lock != nil {
		lock.removeAll()
	}
}

type otherInstance struct {
	dir  string
	kind Kind
	used time.Time
}

// others lists the other instances, the last used first.
func (in *Instance) others() []otherInstance {
	var others []otherInstance
	entries, _ := os.ReadDir(in.instances())
	for _, entry := range entries {
		kind, _, _ := strings.Cut(entry.Name(), "-")
		dir := filepath.Join(in.instances(), entry.Name())
		lock, err := os.Stat(filepath.Join(dir, lockFile))
		if err == nil && entry.IsDir() && entry.Name() != in.Name && slices.Contains([]Kind{Main, Variables, Paths}, Kind(kind)) {
			others = append(others, otherInstance{dir: dir, kind: Kind(kind), used: lock.ModTime()})
		}
	}
	slices.SortFunc(others, func(a, b otherInstance) int { return b.used.Compare(a.used) })
	return others
}
