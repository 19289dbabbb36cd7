// Package secrets finds the secrets in the sessions that are related to one. A parent
// may name a password that its sub-agent or a fork only repeats, and the reverse, so
// whatever sends a session out must mask the secrets of its relatives too.
package secrets

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search/catalog"
)

// Reader is what this package needs of the index.
type Reader interface {
	Snapshot() *catalog.Snapshot
	Turn(s *catalog.Session, id int) (parse.Turn, error)
	Messages(s *catalog.Session, id int) ([]parse.Item, error)
}

// Cache scans each session once, and again after it changes. It holds the secrets in
// memory only. It is safe for concurrent use.
type Cache struct{ reader Reader }

// NewCache returns a Cache for the sessions of an index.
func NewCache(r Reader) *Cache { return &Cache{r} }

// scans outlive the index, which `turnlog mcp` opens anew for each call when no server runs.
var scans, _ = lru.New[scanKey, scanned](20_000) // it fails only for a size below 1

// scanKey names a session, and the part of its turns that was read.
type scanKey struct{ session, part string }

type scanned struct {
	version
	secrets mask.Secrets
}

// version differs whenever a session's text does.
type version struct {
	state, digest uint64
	title         string
}

// OfRelatives returns the secrets of all sessions that are related to s, without its own.
func (c *Cache) OfRelatives(ctx context.Context, s *catalog.Session) (mask.Secrets, error) {
	return c.of(ctx, relatives(c.reader.Snapshot(), s))
}

// WithRelatives is OfRelatives with the secrets of s itself.
func (c *Cache) WithRelatives(ctx context.Context, s *catalog.Session) (mask.Secrets, error) {
	return c.of(ctx, append(relatives(c.reader.Snapshot(), s), s))
}

// Masker returns one that knows the secrets of s and its relatives, for masking any part of theirs.
func (c *Cache) Masker(ctx context.Context, s *catalog.Session) (*mask.Masker, error) {
	known, err := c.WithRelatives(ctx, s)
	var masker mask.Masker
	masker.AddSecrets(known)
	return &masker, err
}

func (c *Cache) of(ctx context.Context, sessions []*catalog.Session) (mask.Secrets, error) {
	found := make([]mask.Secrets, len(sessions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sessions {
		group.Go(func() (err error) {
			found[i], err = scan(ctx, s, "all", c.reader.Turn)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

// scan returns the secrets in a session's own fields, and in the part of each turn that read returns.
func scan(ctx context.Context, s *catalog.Session, part string, read func(*catalog.Session, int) (parse.Turn, error)) (mask.Secrets, error) {
	key, now := scanKey{s.Key, part}, version{s.State, s.Digest, s.Title}
	if cached, ok := scans.Get(key); ok && cached.version == now {
		return cached.secrets, nil
	}
	var masker mask.Masker
	masker.Learn(s.Fields())
	// Several turns at a time keep all cores busy, and a huge session out of memory.
	for infos := range slices.Chunk(s.Outline, 32) {
		turns := make([]parse.Turn, len(infos))
		for i, info := range infos {
			var err error
			if turns[i], err = read(s, info.ID); err != nil || ctx.Err() != nil {
				return nil, cmp.Or(ctx.Err(), err)
			}
		}
		masker.Learn(&parse.Session{Turns: turns})
	}
	scans.Add(key, scanned{now, masker.Secrets()})
	return masker.Secrets(), nil
}

// relatives lists every session that is linked to s through any chain of parents,
// sub-agents, forks, plans and shared ids, and the earlier versions of all of those. The order
// is fixed, so that a share is masked exactly as its preview was.
func relatives(c *catalog.Snapshot, s *catalog.Session) []*catalog.Session {
	all, seen := []*catalog.Session{s}, map[string]bool{s.Key: true}
	for i := 0; i < len(all); i++ {
		member := all[i]
		links := c.Relatives(member)
		linked := []*catalog.Session{links.Parent, links.ForkedFrom, links.Continues, c.Session(member.MainKey())}
		for _, other := range slices.Concat(linked, links.Children, links.Forks, links.ContinuedIn, c.WithID(member.ID), member.Earlier) {
			if other != nil && !seen[other.Key] {
				all, seen[other.Key] = append(all, other), true
			}
		}
	}
	return slices.SortedFunc(slices.Values(all[1:]), func(a, b *catalog.Session) int { return cmp.Compare(a.Key, b.Key) })
}
