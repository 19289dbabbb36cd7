package projects

import (
	"iter"
	"path"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"turnlog/parse"
)

// otherSpellings are the starts of paths that name a place by way of another system, each with its usual spelling.
var otherSpellings = []struct {
	hint    string // which spares most paths the expression
	pattern *regexp.Regexp
	usual   string
}{
	{"//", regexp.MustCompile(`(?i)^//\?/UNC/`), "//"},
	{"//", regexp.MustCompile(`^//[?.]/`), ""},
	{"//", regexp.MustCompile(`(?i)^//wsl(?:\$|\.localhost)/[^/]+(?:/|$)`), "/"},
	{"/mnt/", regexp.MustCompile(`^/mnt/([A-Za-z])(?:/|$)`), "$1:/"},
	{"/cygdrive/", regexp.MustCompile(`^/cygdrive/([A-Za-z])(?:/|$)`), "$1:/"},
	{"/c/", regexp.MustCompile(`(?i)^/c/(users/)`), "c:/$1"}, // Git Bash
	{"/System/", regexp.MustCompile(`^/System/Volumes/Data/`), "/"},
	{"/private/", regexp.MustCompile(`^/private(/(?:tmp|var)(?:/|$))`), "$1"},
}

// Clean spells a path of any system with forward slashes and in NFC, and keeps its letter case.
func Clean(name string) string {
	if name == "" {
		return ""
	}
	name = strings.ReplaceAll(norm.NFC.String(name), `\`, "/")
	for _, other := range otherSpellings {
		if strings.HasPrefix(name, other.hint) {
			name = other.pattern.ReplaceAllString(name, other.usual)
		}
	}
	if rest, rooted := strings.CutPrefix(name, "/"); rooted && parse.HasDrive(rest) {
		name = rest // as in a URL
	}
	if isOnNetwork(name) {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

// PathKey is the same for all spellings of a path.
func PathKey(name string) string { return fold(Clean(name)) }

func fold(name string) string {
	if IgnoresCase(name) {
		return strings.ToLower(name)
	}
	return name
}

// IgnoresCase reports whether a clean path is one of Windows or macOS.
func IgnoresCase(name string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return parse.HasDrive(name) || isOnNetwork(name) || strings.EqualFold(top, "Users") || top == "Volumes" ||
		runtime.GOOS == "darwin" && top != "home" && strings.HasPrefix(name, "/")
}

func isOnNetwork(name string) bool { return strings.HasPrefix(name, "//") }

// ancestors yields the folders above a clean path, the nearest first.
func ancestors(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if !yield(name[:end]) {
				return
			}
		}
	}
}

// selfAndAncestors yields a clean path and then its ancestors.
func selfAndAncestors(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if yield(name) {
			ancestors(name)(yield)
		}
	}
}

func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

func lowerBaseName(name string) string { return strings.ToLower(baseName(name)) }

// remoteKey is the same for the addresses of one repository, such as "github.com/acme/shop".
// It leaves out the user and password.
func remoteKey(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		host, name, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
		host, _, _ = strings.Cut(host, ":")
		address = host + "/" + name
	} else if host, name, isSSH := strings.Cut(address, ":"); isSSH && !isAbsolute(address) {
		address = host[strings.LastIndexByte(host, '@')+1:] + "/" + strings.TrimPrefix(name, "/")
	} else if strings.HasPrefix(address, ".") {
		return "" // a relative path names another repository from each folder
	}
	address, _, _ = strings.Cut(address, "?")
	return strings.TrimSuffix(strings.TrimRight(address, "/"), ".git")
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || parse.HasDrive(name)
}
