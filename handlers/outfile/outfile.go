// Package outfile writes a command's output to a file that the person names.
package outfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/portable"
	"turnlog/search/roots"
	"turnlog/search/userfile"
)

// Protected is what output must never replace, besides any agent's transcript.
type Protected struct {
	Source  string // the file that is being read, if any
	Roots   []roots.Root
	DataDir string // turnlog's kept copies and credentials
}

// File is a place for output that has passed the checks.
type File struct {
	name   string // as the person gave it
	path   string // with links followed
	device bool   // or a pipe: it is written to, not replaced
}

// Check returns the File with this name, or says why it must not be written.
func Check(name string, protected Protected) (*File, error) {
	f := &File{name: name}
	if reason := f.resolve(protected); reason != nil {
		return nil, fmt.Errorf("%s was not written: %s. Give --output another name", name, roots.Cause(reason))
	}
	return f, nil
}

func (f *File) resolve(protected Protected) error {
	typed := parse.Absolute(f.name)
	info, err := os.Stat(typed)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		dir, err := filepath.EvalSymlinks(filepath.Dir(typed))
		if err != nil || os.IsPathSeparator(f.name[len(f.name)-1]) {
			return fmt.Errorf("there is no folder %s", filepath.Dir(f.name))
		}
		f.path = filepath.Join(dir, filepath.Base(typed))
		return protected.checkNew(f.path)
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder")
	case !info.Mode().IsRegular():
		f.path, f.device = f.name, true
		return nil
	}
	if f.path, err = filepath.EvalSymlinks(typed); err != nil {
		return err
	}
	for _, path := range []string{typed, f.path} { // a root may hold a link to a transcript, or the reverse
		if err := protected.checkExisting(path); err != nil {
			return err
		}
	}
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// checkNew refuses a file that an agent would take for its own.
func (p Protected) checkNew(path string) error {
	if agent := p.agentHolding(path); agent != "" && agents.Claimed(path) && !portable.Format.Claims(path) {
		return fmt.Errorf("%s would take it for one of its transcripts", agent)
	}
	return nil
}

// checkExisting lets an earlier export be replaced, unless turnlog shows it as a session.
func (p Protected) checkExisting(path string) error {
	if sameFile(path, p.Source) {
		return errors.New("it is the file that is being exported")
	}
	if agent := p.agentHolding(path); agent != "" {
		return fmt.Errorf("it is among the files of %s, which turnlog never changes", agent)
	}
	if holds(p.DataDir, path) {
		return errors.New("it is in turnlog's own data folder")
	}
	inRoot := slices.ContainsFunc(p.Roots, func(root roots.Root) bool { return holds(root.Dir, path) })
	if inRoot && agents.Claimed(path) {
		return errors.New("it is a transcript in one of your roots")
	}
	format, err := agents.DetectNamed(&parse.Source{Path: path})
	if err == nil && format != agents.Unknown && format != portable.Format {
		return fmt.Errorf("it is a transcript of %s", format.Label)
	}
	return err
}

// agentHolding returns the name of the agent in whose root or shared files a path lies, or "".
func (p Protected) agentHolding(path string) string {
	for _, root := range p.Roots {
		if root.Agent != "" && (holds(root.Dir, path) || slices.ContainsFunc(root.Shared, func(file string) bool { return sameFile(file, path) })) {
			return root.Agent
		}
	}
	return ""
}

// holds reports whether a path is dir or lies below it. It compares files rather
// than names, which may differ by links and by case.
func holds(dir, path string) bool {
	if _, err := os.Stat(dir); err != nil {
		return false
	}
	for ; !sameFile(dir, path); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

func sameFile(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// Write gives the file all that write produces, for this user alone. If that fails
// or ctx ends, the file stays as it was.
func (f *File) Write(ctx context.Context, write func(io.Writer) error) error {
	replace := userfile.Replace
	if f.device {
		replace = writeDevice
	}
	err := replace(f.path, func(w io.Writer) error { return write(interruptible{ctx, w}) })
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("%s was not written: %s", f.name, roots.Cause(err))
	}
	return nil
}

func writeDevice(path string, write func(io.Writer) error) error {
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(device), device.Close())
}

// interruptible is a writer that fails once ctx has ended.
type interruptible struct {
	ctx context.Context
	to  io.Writer
}

func (w interruptible) Write(chunk []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(chunk)
}
