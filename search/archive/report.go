package archive

import (
	"context"
	"slices"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/status"
)

// CopyOf returns the zip that holds a session or an earlier version, or nil.
func (k *Keeper) CopyOf(s *catalog.Session) *Copy {
	if s.Archive != "" {
		return k.archive.Copy(s.Archive)
	}
	for _, c := range slices.Backward(k.allCopiesOf(k.catalog.Snapshot(), s)) {
		if c.Readable {
			return c
		}
	}
	return nil
}

// Status sums up what is kept.
func (k *Keeper) Status() status.Keeping {
	c, m := k.catalog.Snapshot(), k.Marks()
	sum := status.Keeping{On: m.KeepAll, Dir: k.archive.dir}
	for _, copied := range k.archive.Copies() {
		sum.Copies, sum.Bytes = sum.Copies+1, sum.Bytes+copied.Fingerprint.Size
	}
	for s := range c.Recent {
		switch {
		case s.Kept && !s.Unlisted:
			sum.Only = append(sum.Only, s)
		case !s.Kept && len(s.Outline) > 0 && m.Keeps(c, s) && len(k.copiesOf(c, s)) == 0:
			sum.Due++
		}
	}
	return sum
}

// ExpiryWarning is how long ahead people are told of their agents' deletions.
const ExpiryWarning = 7 * 24 * time.Hour

// Expiring counts the sessions that are not being kept, and that their agent
// may have deleted by a given time. Sub-agents are not counted.
func (k *Keeper) Expiring(by time.Time) (expiring []status.Expiry) {
	c, m := k.catalog.Snapshot(), k.Marks()
	for _, root := range k.catalog.Scope().Roots {
		if root.Retention == nil || c.CountIn(root.Name) == 0 || m.KeepAll {
			continue
		}
		ruleFor, first := root.Retention().ForSessions(recentProjects(c, root.Name)), len(expiring)
		for _, s := range c.Sessions() {
			if s.Root != root.Name || s.Parent != "" {
				continue
			}
			rule := ruleFor(s.Cwd, s.InDesktopApp)
			if rule.MaxAge == 0 || !s.Modified.Add(rule.MaxAge).Before(by) || m.Keeps(c, s) || m.IsForgotten(s.Key) {
				continue
			}
			if i := slices.IndexFunc(expiring[first:], func(e status.Expiry) bool { return e.Setting == rule.Setting }); i >= 0 {
				expiring[first+i].Sessions++
			} else {
				expiring = append(expiring, status.Expiry{Agent: root.Agent, MaxAge: rule.MaxAge, Setting: rule.Setting, Sessions: 1})
			}
		}
	}
	return expiring
}

// recentProjects lists the folders of a root's latest sessions, which is where its agent is likely to be started again.
func recentProjects(c *catalog.Snapshot, root string) (dirs []string) {
	const most = 20
	for _, s := range c.Sessions() {
		if s.Root == root && s.Parent == "" && s.Cwd != "" && !slices.Contains(dirs, s.Cwd) {
			if dirs = append(dirs, s.Cwd); len(dirs) == most {
				break
			}
		}
	}
	return dirs
}

// Zips lists the copies of a session and of its sub-agents, the session's first,
// after bringing them up to date. It is empty if the session itself has none.
func (k *Keeper) Zips(ctx context.Context, s *catalog.Session) (zips []string) {
	c := k.catalog.Snapshot()
	if s = c.Session(s.MainKey()); s == nil {
		return nil
	}
	for i, member := range family(c, s) {
		if k.needsWork(c, member) && k.migrateStars(c) == nil {
			_ = k.keep(ctx, c, member, false) // the older copy will do, and the next round reports the failure
		}
		if copied := k.CopyOf(member); copied != nil {
			zips = append(zips, copied.Zip)
		} else if i == 0 {
			return nil
		}
	}
	return zips
}
