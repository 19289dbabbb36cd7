package parse

import (
	"path/filepath"
)

// Root is a folder of transcripts.
type Root struct {
	Name string // short and URL-safe, unique among the format's roots: "codex-archived"
	Dir  string
	Why  string // "the default", or "set by CODEX_HOME"
	// Asked says that the person named this place, and should hear if it is missing.
	Asked bool
	// Shared lists the files outside Dir that Format.Fingerprint reads.
	Shared []string
	// Label names the agent whose folder this is, if that is one of Format.Others.
	Label string
	// Needs is a folder that must exist when turnlog starts, or the root is left out.
	// It spares the checks for, say, each extension of an editor that is not installed.
	Needs string
	// InProjects is for an agent that keeps a Database inside each project, and has that file's
	// paths there. Dir is then no folder to walk, but a file that Format.Projects reads or names.
	InProjects []string
}

// Project is a folder in which an agent has worked, and its Database for it. Either may be empty.
type Project struct{ Dir, File string }

// Folder is a place from which roots are made. Its Dir is empty if the machine has no such place.
type Folder struct {
	Dir, Why string
	Asked    bool
}

// Join returns a folder below this one.
func (f Folder) Join(names ...string) Folder {
	if f.Dir != "" {
		f.Dir = filepath.Join(f.Dir, filepath.Join(names...))
	}
	return f
}

// Optional returns the same folder as one that may well be missing.
func (f Folder) Optional() Folder { return Folder{Dir: f.Dir, Why: f.Why} }

// Because returns the same folder with another reason for looking there.
func (f Folder) Because(why string) Folder { return Folder{Dir: f.Dir, Why: why} }

// Root returns the root at a path below the folder. Shared are files in the folder itself.
func (f Folder) Root(name, below string, shared ...string) Root {
	root := Root{Name: name, Dir: f.Join(below).Dir, Why: f.Why, Asked: f.Asked}
	for _, file := range shared {
		root.Shared = append(root.Shared, f.Join(file).Dir)
	}
	return root
}

// Roots leaves out those whose Folder the machine does not have.
func Roots(all ...Root) (found []Root) {
	for _, root := range all {
		if root.Dir != "" {
			found = append(found, root)
		}
	}
	return found
}
