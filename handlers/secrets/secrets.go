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
type Cache struct {
	reader Reader
	byKey  *lru.Cache[string, entry]
}

type entry struct {
	digest  uint64
	title   string
	secrets mask.Secrets
}

const maxSessions = 10_000

// NewCache returns an empty Cache.
func NewCache(r Reader) *Cache {
	byKey, _ := lru.New[string, entry](maxSessions) // it fails only for a size below 1
	return &Cache{reader: r, byKey: byKey}
}

// OfRelatives returns the secrets of all sessions that are related to s, without its own.
func (c *Cache) OfRelatives(ctx context.Context, s *catalog.Session) (mask.Secrets, error) {
	others := relatives(c.reader.Snapshot(), s)
	found := make([]mask.Secrets, len(others))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, other := range others {
		group.Go(func() (err error) {
			found[i], err = c.of(ctx, other)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

// Masker returns one that knows the secrets of s and its relatives, for masking single texts of theirs.
func (c *Cache) Masker(ctx context.Context, s *catalog.Session) (*mask.Masker, error) {
	own, err := c.of(ctx, s)
	if err != nil {
		return nil, err
	}
	others, err := c.OfRelatives(ctx, s)
	var masker mask.Masker
	masker.AddSecrets(others)
	masker.AddSecrets(own)
	return &masker, err
}

func (c *Cache) of(ctx context.Context, s *catalog.Session) (mask.Secrets, error) {
	return c.scan(ctx, s, "", func(m *mask.Masker, id int) error {
		turn, err := c.reader.Turn(s, id)
		m.Learn(&turn)
		return err
	})
}

// scan calls learn for each turn, unless it has the result. part names what learn reads, and is empty for all.
func (c *Cache) scan(ctx context.Context, s *catalog.Session, part string, learn func(m *mask.Masker, turn int) error) (mask.Secrets, error) {
	if cached, ok := c.byKey.Get(s.Key + part); ok && cached.digest == s.Digest && cached.title == s.Title {
		return cached.secrets, nil
	}
	var masker mask.Masker
	masker.Learn(&s.Session)
	for _, info := range s.Outline {
		if err := cmp.Or(ctx.Err(), learn(&masker, info.ID)); err != nil {
			return nil, err
		}
	}
	c.byKey.Add(s.Key+part, entry{s.Digest, s.Title, masker.Secrets()})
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
