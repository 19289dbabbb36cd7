//go:build !unix

package sqlitefile

// KeepLog takes no lock here, so a client that leaves just as a read starts can
// make SQLite create an empty log. See lock_unix.go.
func KeepLog(string) (release func(), err error) { return func() {}, nil }
