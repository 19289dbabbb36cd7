package userfile

import (
	"os"
	"time"
)

// Rename is os.Rename, but waits a little for a file that is open elsewhere.
// Windows refuses it while any reader, or a virus scanner, has either file open.
func Rename(from, to string) error {
	return retryWhile(inUse, func() error { return os.Rename(from, to) })
}

// Remove is the same for os.Remove.
func Remove(path string) error {
	return retryWhile(inUse, func() error { return os.Remove(path) })
}

// Retry is the same for any other work on a file.
func Retry(try func() error) error { return retryWhile(inUse, try) }

// retryWhile gives up after about a second.
func retryWhile(transient func(error) bool, try func() error) error {
	err := try()
	for pause := time.Millisecond; transient(err) && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = try()
	}
	return err
}
