package catalog

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unique"

	"github.com/tidwall/btree"

	"turnlog/parse"
	"turnlog/search/projects"
)

// Builder makes snapshots from the sessions that were read. What a snapshot shows
// depends only on which sessions there are, and never on the order in which they
// came, so a followed catalog always equals a fresh one. It is for one goroutine.
type Builder struct {
	tables
	added     sessionsByKey // by KeyOf their id, which is the key that they want
	relations relations
	dirty     []string // the keys that the next Snapshot looks at again
	isDirty   map[string]struct{}
	latest    *Snapshot

	overlay    Overlay
	workplaces workplaces
}

var lastChange atomic.Uint64

// NewBuilder returns a Builder with no sessions, and room for so many.
func NewBuilder(expected int) *Builder {
	options, isLater := btree.Options{NoLocks: true}, func(a, b *Session) bool { return ByActivity(a, b) < 0 }
	b := &Builder{added: newSessionsByKey(expected), dirty: make([]string, 0, expected), isDirty: make(map[string]struct{}, expected), relations: newRelations(expected), tables: tables{
		byKey:      new(btree.Map[string, *Session]),
		byChange:   new(btree.Map[uint64, *Session]),
		byActivity: btree.NewBTreeGOptions(isLater, options),
		unfinished: btree.NewBTreeGOptions(isLater, options),
		links:      btree.NewBTreeGOptions(link.less, options),
		perRoot:    map[string]int{},
		change:     lastChange.Add(1),
	}}
	b.firstChange = b.change
	b.workplaces = workplaces{sessions: map[unique.Handle[projects.Workplace]]int{}, stale: true}
	return b
}

// Add enters a session or an earlier version, which the caller must not change afterwards.
func (b *Builder) Add(s *Session) {
	b.workplaces.add(s)
	b.added.add(KeyOf(s.ID), s)
	b.markSession(s)
	b.relations.add(s)
	b.markSeekers(s)
}

// Remove takes back an Add, if there was one.
func (b *Builder) Remove(s *Session) {
	if slices.Contains(b.Added(s.ID), s) {
		b.workplaces.remove(s)
		b.added.remove(KeyOf(s.ID), s)
		b.markSession(s)
		b.relations.remove(s)
		b.markSeekers(s)
	}
}

// markSession has the next Snapshot look again at a session that was added, and at its rivals.
func (b *Builder) markSession(s *Session) {
	key, before := KeyOf(s.ID), len(b.isDirty)
	if b.isDirty[key] = struct{}{}; len(b.isDirty) > before {
		b.dirty = append(b.dirty, key)
	}
}

// Added lists what was added with an id like this one, whether it is shown or not.
func (b *Builder) Added(id string) []*Session { return b.added.get(KeyOf(id)) }

// Snapshot returns the catalog as it now stands.
func (b *Builder) Snapshot() *Snapshot {
	if b.regroup(); len(b.dirty) == 0 && b.latest != nil {
		return b.latest
	}
	wasEmpty := b.byKey.Len() == 0
	for _, key := range b.dirty {
		if b.change = lastChange.Add(1); !wasEmpty {
			for _, s := range b.wanting(key) {
				b.hide(s)
			}
		}
		for _, s := range resolve(key, b.added.get(key)) {
			b.show(b.withRelations(b.withOverlay(s)))
		}
	}
	b.dirty, b.isDirty = nil, map[string]struct{}{}
	b.latest = newSnapshot(tables{
		b.byKey.Copy(), b.byChange.Copy(), b.byActivity.Copy(), b.links.Copy(), b.unfinished.Copy(), maps.Clone(b.perRoot), b.projects, b.change, b.firstChange,
	})
	return b.latest
}

func (b *Builder) show(s *Session) {
	b.change = lastChange.Add(1)
	s.change = b.change
	b.byKey.Set(s.Key, s)
	b.byChange.Load(s.change, s) // which is quick for the highest key
	b.byActivity.Set(s)
	for _, l := range linksOf(s) {
		b.links.Set(l)
	}
	if !s.Unlisted {
		b.perRoot[s.Root]++
		if s.Working || len(s.Pending) > 0 {
			b.unfinished.Set(s)
		}
	}
}

func (b *Builder) hide(s *Session) {
	b.byKey.Delete(s.Key)
	b.byChange.Delete(s.change)
	b.byActivity.Delete(s)
	b.unfinished.Delete(s)
	for _, l := range linksOf(s) {
		b.links.Delete(l)
	}
	if !s.Unlisted {
		b.perRoot[s.Root]--
	}
}

// resolve decides which of the sessions that want one key are shown, and gives
// each its Key. The one that started first gets the plain key. It may use the slice.
func resolve(key string, read []*Session) (shown []*Session) {
	if len(read) == 1 && read[0].Version == nil { // as nearly always
		return append(read[:0], withKey(read[0], key))
	}
	rivals := slices.SortedFunc(slices.Values(read), func(a, b *Session) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), b.rank()-a.rank(), cmp.Compare(a.RootRank, b.RootRank),
			strings.Compare(a.name(), b.name()), a.Modified.Compare(b.Modified))
	})
	copies, best := map[*Session]parse.Copy{}, map[string]int64{} // the highest Rank
	for _, s := range rivals {
		c := s.Fields().Copy
		if rank, seen := best[c.Of]; !seen || c.Rank > rank {
			best[c.Of] = c.Rank
		}
		copies[s] = c
	}
	type content struct {
		agent  string
		digest uint64
	}
	byContent, byCopy, taken := map[content]*Session{}, map[string]*Session{}, map[string]bool{}
	var superseded, versions []*Session
	for _, s := range rivals {
		c := copies[s]
		switch same := byContent[content{s.Agent, s.Digest}]; {
		case s.Version != nil:
			versions = append(versions, s)
		case c.Of != "" && c.Rank < best[c.Of]:
			superseded = append(superseded, s)
		case same != nil:
			same.addDuplicate(s)
			byCopy[c.Of] = same
		default:
			s = withKey(s, freeKey(key, s, taken))
			shown, taken[s.Key] = append(shown, s), true
			byContent[content{s.Agent, s.Digest}], byCopy[c.Of] = s, s
		}
	}
	for _, s := range superseded {
		byCopy[copies[s].Of].addDuplicate(s)
	}
	attachVersions(shown, versions)
	return shown
}

// withKey copies a session that an earlier snapshot holds, since that must not change.
func withKey(s *Session, key string) *Session {
	if s.Key != "" {
		s = new(*s)
	}
	s.Key, s.Earlier, s.duplicates = key, nil, nil
	return s
}

// rank puts originals before kept copies, and a longer copy before a shorter one.
func (s *Session) rank() int {
	if !s.Kept {
		return 1 << 30
	}
	return len(s.Outline)
}

func (s *Session) name() string {
	if s.Archive == "" && s.Row != "" {
		return s.File + "#" + s.Row
	}
	return cmp.Or(s.Archive, s.File)
}

const suffixMark = "~"

// SuffixedKey is the Key of a session whose plain key another has taken.
func SuffixedKey(id, name string) string {
	return fmt.Sprintf("%s%s%08x", KeyOf(id), suffixMark, crc32.ChecksumIEEE([]byte(name)))
}

// freeKey gives a kept copy the suffix that its original had, if that is free.
func freeKey(key string, s *Session, taken map[string]bool) string {
	for _, name := range []string{cmp.Or(s.StableName, s.FileID()), s.name()} {
		if taken[key] {
			key = SuffixedKey(s.ID, name)
		}
	}
	return key
}

// attachVersions gives each earlier version to the session that was read from the
// same file. If that file has moved, the first session of the same agent gets it.
func attachVersions(shown, versions []*Session) {
	slices.SortStableFunc(versions, func(a, b *Session) int { return a.Version.Number - b.Version.Number })
	for _, v := range versions {
		i := slices.IndexFunc(shown, func(s *Session) bool { return s.HasOriginal(v.File, v.Row) })
		if i < 0 {
			i = slices.IndexFunc(shown, func(s *Session) bool { return s.Agent == v.Agent })
		}
		if i < 0 {
			continue
		}
		s := shown[i]
		v = new(*v)
		v.Key, v.Placement = versionKey(s.Key, v.Version.Number), s.Placement
		v.Version = &Version{Number: v.Version.Number, Of: s.Key, Places: v.Version.Places}
		s.Earlier = append(s.Earlier, v)
	}
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9_.-]+|^\.+`)

var plainInKey = func() (plain [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789-" {
		plain[c] = true
	}
	return plain
}()

const maxKeyBytes = 128

// KeyOf folds an agent's id into the characters that are safe in an address and a file name.
func KeyOf(id string) string {
	for i := range len(id) { // the usual ids skip the slow expression
		if !plainInKey[id[i]] {
			id = unsafeInKey.ReplaceAllString(id, "-")
			break
		}
	}
	return cmp.Or(id[:min(len(id), maxKeyBytes)], "-")
}
