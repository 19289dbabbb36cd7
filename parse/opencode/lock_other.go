//go:build !unix

package opencode

// keepLog takes no lock here, so a client that leaves just as a read starts can
// make SQLite create an empty log. See lock_unix.go.
func keepLog(string) (release func(), err error) { return func() {}, nil }
