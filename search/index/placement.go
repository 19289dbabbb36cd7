package index

import (
	"path/filepath"

	"turnlog/parse/agents"
	"turnlog/search/catalog"
	"turnlog/search/roots"
)

// location is where an entry lies among the roots.
type location struct {
	all   []roots.Root
	entry *Entry
	rank  int // of its root, or -1 for a kept copy
	below string
}

// locate reports false for an entry that is in none of the roots, or in a missing one.
func locate(all []roots.Root, name string, e *Entry) (location, bool) {
	if e.IsCopy {
		return location{all, e, -1, filepath.Base(name)}, true
	}
	rank, below := roots.Holding(all, name)
	return location{all, e, rank, below}, rank >= 0 && e.Absent.IsZero()
}

func (at location) place(s *catalog.Session) catalog.Placement {
	p := catalog.Placement{AgentLabel: agents.Label(s.Agent), Root: catalog.KeptRoot, Below: at.below, StableName: at.entry.OriginalID, RootRank: int32(at.rank)}
	if at.rank >= 0 {
		root := &at.all[at.rank]
		p.Root, p.Local, p.Named, p.Main = root.Name, root.Agent != "", root.Dir == s.File && root.InProjects == nil, root.Main
		p.Foreign = !p.Local && !p.Named && len(at.all) > 1
	}
	if rank, _ := roots.Holding(at.all, s.File); rank >= 0 && at.all[rank].Agent == "" && !at.all[rank].Main {
		p.StableName = s.File + s.Row // a further root can be renamed
	}
	return p
}
