package userfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows ignores a file's mode. What is created takes the access list of its folder,
// and outside the user's profile that usually admits every account.

// ownerOnly returns attributes that grant everything to this user, pass that on to
// whatever is created below, and inherit nothing from above.
var ownerOnly = sync.OnceValues(func() (*windows.SecurityAttributes, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	return &windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: descriptor}, err
})

// MkdirAll makes a folder and its missing parents, which only this user may open.
func MkdirAll(dir string) error {
	if isDir(dir) {
		return nil
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := MkdirAll(parent); err != nil {
			return err
		}
	}
	if err := createPrivate("mkdir", dir, windows.CreateDirectory); err != nil && !isDir(dir) { // another process may have made it
		return err
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// create makes a new file, which only this user may open. It needs a list of its own,
// since a --data-dir that turnlog did not create keeps the one that it has.
func create(path string) (file *os.File, err error) {
	err = createPrivate("open", path, func(name *uint16, attributes *windows.SecurityAttributes) error {
		handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE,
			attributes, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL, 0)
		if err == nil {
			file = os.NewFile(uintptr(handle), path)
		}
		return err
	})
	return file, err
}

func createPrivate(op, path string, call func(*uint16, *windows.SecurityAttributes) error) error {
	attributes, err := ownerOnly()
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(extendedPath(path))
	if err == nil {
		err = call(name, attributes)
	}
	if err != nil {
		return &fs.PathError{Op: op, Path: path, Err: err}
	}
	return nil
}

// extendedPath lifts the limit on the length of a path, as package os does for its own calls.
func extendedPath(path string) string {
	const prefix, maxFolderPath = `\\?\`, 248
	abs, err := filepath.Abs(path)
	if err != nil || len(abs) < maxFolderPath || strings.HasPrefix(abs, prefix) {
		return path
	}
	if share, isUNC := strings.CutPrefix(abs, `\\`); isUNC {
		return prefix + `UNC\` + share
	}
	return prefix + abs
}
