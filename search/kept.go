package search

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"turnlog/search/keep"
	"turnlog/search/roots"
)

// keptCopies reads the copies that no original stands in for, and drops those
// that one does again. It follows the reading of the originals.
func (p *pass) keptCopies() error {
	shown := map[string]bool{}
	var stale []found
	var gone []reading
	for _, c := range p.copiesToShow() {
		file := found{path: c.Archive, stamp: stamp{c.Bytes, c.Written.UnixNano()}, kept: true}
		if e := p.into.entries[c.Archive]; e == nil || e.Stamp != file.stamp {
			stale = append(stale, file)
		}
		shown[c.Archive] = true
	}
	for name, e := range p.into.entries {
		if e.Kept && !shown[name] {
			gone = append(gone, reading{name: name})
		}
	}
	return p.read(stale, gone)
}

func (p *pass) copiesToShow() []*keep.Copy {
	if p.keeper == nil {
		return nil
	}
	copies := p.keeper.Copies()
	if len(copies) == 0 {
		return nil
	}
	originals := map[identity][]*entry{}
	for _, e := range p.into.entries {
		if e.Session != nil && !e.Kept && e.Absent.IsZero() {
			originals[e.Session.identity()] = append(originals[e.Session.identity()], e)
		}
	}
	return slices.DeleteFunc(copies, func(c *keep.Copy) bool {
		if slices.ContainsFunc(originals[identity{c.Agent, c.ID}], func(e *entry) bool {
			return e.Session.originOf(c) && e.Stamp == stamp{c.Size, c.Modified.UnixNano()} || e.Session.shape().Covers(c.Shape)
		}) {
			return true
		}
		if root, _ := rootOf(p.all, c.Path); root != nil {
			return false
		}
		_, err := os.Lstat(c.Path)
		return !p.keeper.own || !errors.Is(err, fs.ErrNotExist)
	})
}

// reloadShelf notes what cannot be read of it in the listing.
func (p *pass) reloadShelf() {
	if p.keeper == nil {
		return
	}
	before, _ := p.keeper.Choices()
	for path, err := range p.keeper.Reload() {
		p.listing.skipped[path] = roots.Cause(err)
	}
	if now, _ := p.keeper.Choices(); now.All != before.All || !slices.Equal(now.Stars, before.Stars) {
		p.update(func() {})
	}
}
