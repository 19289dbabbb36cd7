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

	"github.com/tidwall/btree"

	"turnlog/search/projects"
)

// Builder makes snapshots from the sessions that were read. What a snapshot shows
// depends only on which sessions there are, and never on the order in which they
// came, so a followed catalog always equals a fresh one. It is for one goroutine.
type Builder struct {
	tables
	claims    map[string]*claim // by KeyOf their id
	relations relations
	dirty     []*claim
	latest    *Snapshot

	overlay    Overlay
	workplaces workplaces
}

// claim is the sessions that want one key.
type claim struct {
	key         string
	read, shown []*Session
	dirty       bool // the next Snapshot looks at it again
}

var lastChange atomic.Uint64

// NewBuilder returns a Builder with no sessions, and room for so many.
func NewBuilder(expected int) *Builder {
	options, isLater := btree.Options{NoLocks: true}, func(a, b *Session) bool { return ByActivity(a, b) < 0 }
	b := &Builder{claims: make(map[string]*claim, expected), relations: newRelations(), tables: tables{
		byKey:      new(btree.Map[string, *Session]),
		byChange:   new(btree.Map[uint64, *Session]),
		byActivity: btree.NewBTreeGOptions(isLater, options),
		unfinished: btree.NewBTreeGOptions(isLater, options),
		links:      btree.NewBTreeGOptions(link.less, options),
		perRoot:    map[string]int{},
		change:     lastChange.Add(1),
	}}
	b.firstChange = b.change
	b.workplaces = workplaces{sessions: map[projects.Workplace]int{}, stale: true}
	return b
}

// Add enters a session or an earlier version, which the caller must not change afterwards.
func (b *Builder) Add(s *Session) {
	b.workplaces.add(s)
	key := KeyOf(s.ID)
	c := b.claims[key]
	if c == nil {
		c = &claim{key: key}
		b.claims[key] = c
	}
	c.read = append(c.read, s)
	b.mark(c)
	b.relations.add(s)
	b.markSeekers(s)
}

// Remove takes back an Add, if there was one.
func (b *Builder) Remove(s *Session) {
	if c := b.claims[KeyOf(s.ID)]; c != nil && slices.Contains(c.read, s) {
		b.workplaces.remove(s)
		c.read = slices.DeleteFunc(c.read, func(other *Session) bool { return other == s })
		b.mark(c)
		b.relations.remove(s)
		b.markSeekers(s)
	}
}

func (b *Builder) mark(c *claim) {
	if !c.dirty {
		c.dirty, b.dirty = true, append(b.dirty, c)
	}
}

// markSession has the next Snapshot look again at a session that was added.
func (b *Builder) markSession(s *Session) {
	if c := b.claims[KeyOf(s.ID)]; c != nil {
		b.mark(c)
	}
}

// Added lists what was added with an id like this one, whether it is shown or not.
func (b *Builder) Added(id string) []*Session {
	if c := b.claims[KeyOf(id)]; c != nil {
		return c.read
	}
	return nil
}

// Snapshot returns the catalog as it now stands.
func (b *Builder) Snapshot() *Snapshot {
	if b.regroup(); len(b.dirty) == 0 && b.latest != nil {
		return b.latest
	}
	for _, c := range b.dirty {
		c.dirty, b.change = false, lastChange.Add(1)
		for _, s := range c.shown {
			b.hide(s)
		}
		c.shown = resolve(c.key, c.read)
		for i, s := range c.shown {
			c.shown[i] = b.withRelations(b.withOverlay(s))
			b.show(c.shown[i])
		}
		if len(c.read) == 0 {
			delete(b.claims, c.key)
		}
	}
	b.dirty = nil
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
// each its Key. The one that started first gets the plain key.
func resolve(key string, read []*Session) (shown []*Session) {
	if len(read) == 1 && read[0].Version == nil { // as nearly always
		return []*Session{withKey(read[0], key)}
	}
	rivals := slices.SortedFunc(slices.Values(read), func(a, b *Session) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), b.rank()-a.rank(), cmp.Compare(a.RootRank, b.RootRank),
			strings.Compare(a.name(), b.name()), a.Modified.Compare(b.Modified))
	})
	best := map[string]int64{} // the highest Copy.Rank
	for _, s := range rivals {
		if rank, seen := best[s.Copy.Of]; !seen || s.Copy.Rank > rank {
			best[s.Copy.Of] = s.Copy.Rank
		}
	}
	type content struct {
		agent  string
		digest uint64
	}
	byContent, byCopy, taken := map[content]*Session{}, map[string]*Session{}, map[string]bool{}
	var superseded, versions []*Session
	for _, s := range rivals {
		switch same := byContent[content{s.Agent, s.Digest}]; {
		case s.Version != nil:
			versions = append(versions, s)
		case s.Copy.Of != "" && s.Copy.Rank < best[s.Copy.Of]:
			superseded = append(superseded, s)
		case same != nil:
			same.duplicates, byCopy[s.Copy.Of] = append(same.duplicates, s), same
		default:
			s = withKey(s, freeKey(key, s, taken))
			shown, taken[s.Key] = append(shown, s), true
			byContent[content{s.Agent, s.Digest}], byCopy[s.Copy.Of] = s, s
		}
	}
	for _, s := range superseded {
		byCopy[s.Copy.Of].duplicates = append(byCopy[s.Copy.Of].duplicates, s)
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

const maxKeyBytes = 128

// KeyOf folds an agent's id into the characters that are safe in an address and a file name.
func KeyOf(id string) string {
	plain := func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' }
	if strings.TrimFunc(id, plain) != "" { // the usual ids skip the slow expression
		id = unsafeInKey.ReplaceAllString(id, "-")
	}
	return cmp.Or(id[:min(len(id), maxKeyBytes)], "-")
}
