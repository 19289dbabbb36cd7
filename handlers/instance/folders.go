package instance

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"turnlog/search/userfile"
)

// Folders are where turnlog writes.
type Folders struct {
	Config string // settings
	Cache  string // indexes, which can be rebuilt
	Data   string // whatever cannot be
}

// FindFolders returns the user's usual folders, or folders in dataDir if it is given.
func FindFolders(dataDir string) (Folders, error) {
	if dataDir != "" {
		dir, err := filepath.Abs(dataDir)
		return Folders{Config: dir, Cache: filepath.Join(dir, "cache"), Data: dir}, err
	}
	config, configErr := os.UserConfigDir()
	cache, cacheErr := os.UserCacheDir()
	data, dataErr := userDataDir()
	if err := cmp.Or(configErr, cacheErr, dataErr); err != nil {
		return Folders{}, fmt.Errorf("%w: set it, or name a folder with --data-dir", err)
	}
	return Folders{
		Config: filepath.Join(config, "turnlog"),
		Cache:  filepath.Join(cache, "turnlog"),
		Data:   filepath.Join(data, "turnlog"),
	}, nil
}

func userDataDir() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir() // these systems keep both in one place
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (f Folders) settingsFile() string { return filepath.Join(f.Config, "settings.json") }
func (f Folders) instances() string    { return filepath.Join(f.Cache, "instances") }

// relativeToCache names a folder in a way that survives the move of a --data-dir.
func (f Folders) relativeToCache(dir string) string {
	if relative, err := filepath.Rel(f.Cache, dir); err == nil {
		return relative
	}
	return dir
}

// WithRemedy adds what to do about a failure to write in the Folders. Other
// errors come back as they are.
func WithRemedy(err error) error {
	switch {
	case userfile.DiskFull(err):
		return fmt.Errorf("%w. The disk is full: free some space, or name a folder on another with --data-dir", err)
	case errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w. The folder is read-only for you: make it writable, or name another with --data-dir", err)
	case errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, fs.ErrNotExist): // which on Windows are one
		return fmt.Errorf("%w. Move that file out of the way, or name another folder with --data-dir", err)
	}
	return err
}

// DataDir returns the --data-dir that chose these folders, or "" for the usual ones.
func (f Folders) DataDir() string {
	if f.Cache == filepath.Join(f.Data, "cache") {
		return f.Data
	}
	return ""
}
