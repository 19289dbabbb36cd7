package parse

import (
	"cmp"
	"iter"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// ResolvePath returns a name or file: URL as seen from dir, by the rules of the
// system that wrote the transcript, which need not be this one. The result does
// not point into name.
func ResolvePath(dir, name string) string {
	name = LocalPath(name)
	switch {
	case name == "" || name == dir:
		return dir
	case dir == "" || HasDrive(name) || strings.ContainsAny(name[:1], `/\~`):
		return strings.Clone(name)
	case HasDrive(dir) || strings.HasPrefix(dir, `\\`):
		return dir[:1] + backslashed(path.Clean(strings.ReplaceAll(dir[1:]+`\`+name, `\`, "/")))
	}
	return path.Join(dir, name)
}

// LocalPath turns a file: URL into a path, and leaves a path as it is.
func LocalPath(text string) string {
	rest, isURL := strings.CutPrefix(text, "file://")
	if !isURL {
		return text
	}
	address, err := url.Parse(text)
	switch {
	case err != nil:
		return rest
	case address.Host == "localhost":
		return NativePath("", address.Path)
	}
	return NativePath(address.Host, address.Path)
}

// NativePath spells the decoded parts of a file: URL as its own system would.
func NativePath(host, urlPath string) string {
	if onDrive, rooted := strings.CutPrefix(urlPath, "/"); rooted && HasDrive(onDrive) {
		return backslashed(onDrive)
	}
	if host != "" {
		return `\\` + host + backslashed(urlPath)
	}
	return urlPath
}

func backslashed(name string) string { return strings.ReplaceAll(name, "/", `\`) }

// HasDrive reports whether a path starts at the root of a Windows drive.
func HasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && (len(name) == 2 || name[2] == '\\' || name[2] == '/')
}

// Ancestor returns the name of the folder that is so many levels above a path
// on this machine.
func Ancestor(name string, levels int) string { return filepath.Base(AncestorPath(name, levels)) }

// AncestorPath returns the whole path of that folder.
func AncestorPath(name string, levels int) string {
	for range levels {
		name = filepath.Dir(name)
	}
	return name
}

// PathAndParents yields a path from any operating system, and then each folder above it, without the root.
func PathAndParents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := name; rest != "" && yield(rest); {
			rest = rest[:max(0, strings.LastIndexAny(rest, `/\`))]
		}
	}
}

// PathNames returns the elements of a path from any operating system.
func PathNames(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
}

// Absolute is filepath.Abs, but returns the path unchanged if the working
// directory is gone.
func Absolute(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

// BaseName returns the last element of a path from any operating system.
func BaseName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// Stem returns a transcript's file name without its endings.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
