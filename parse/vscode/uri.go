package vscode

import (
	"cmp"
	"net/url"
	"strings"

	"turnlog/parse"
)

// uri is a place as VS Code names it, with its parts decoded.
type uri struct{ scheme, authority, path string }

// uriOf reads a URI that was saved as an object or as text, or that of a
// location, which is a URI with a range.
func uriOf(value *node) uri {
	value = firstOf(value.get("uri"), value)
	if value.isString() {
		return parseURI(value.str())
	}
	u := uri{value.get("scheme").str(), value.get("authority").str(), value.get("path").str()}
	// On Windows, fsPath has backslashes even for the files of a remote Linux machine.
	if native := value.get("fsPath").str(); native != "" && (u.scheme == "file" || u.path == "") {
		return uri{scheme: u.scheme, path: native}
	}
	return u
}

// parseURI is not url.Parse, which refuses authorities like "wsl%2Bubuntu".
func parseURI(text string) uri {
	scheme, rest, found := strings.Cut(text, ":")
	if !found || !strings.HasPrefix(rest, "/") {
		return uri{}
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority := ""
	if after, found := strings.CutPrefix(rest, "//"); found {
		authority, _, _ = strings.Cut(after, "/")
		rest = after[len(authority):]
	}
	return uri{scheme, unescape(authority), unescape(rest)}
}

func unescape(text string) string {
	decoded, _ := url.PathUnescape(text)
	return strings.ToValidUTF8(cmp.Or(decoded, text), "\uFFFD")
}

func (u uri) isWeb() bool { return u.scheme == "http" || u.scheme == "https" }

// file returns the path as the machine that holds the file spells it, or the
// address of a web page.
func (u uri) file() string {
	switch {
	case u.isWeb():
		return u.scheme + "://" + u.authority + u.path
	case u.scheme == "file":
		return parse.NativePath(u.authority, u.path)
	}
	return parse.NativePath("", u.path)
}

// fileOf returns the path that a URI or location names.
func fileOf(value *node) string { return strings.Clone(uriOf(value).file()) }

// fileKey is the same for the ways in which a model and the editor spell one path.
func fileKey(path string) string {
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "/")
	if parse.HasDrive(path) {
		return strings.ToLower(path)
	}
	return path
}
