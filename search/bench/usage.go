package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// usage is what a process has cost.
type usage struct {
	cpu time.Duration
	// bytes leaves out mapped files, which the system can take back at any time.
	bytes   int64
	peak    int64 // the most that was ever resident, mapped files included
	written int64 // to the disk
}

// clockTick is the unit of times in /proc.
const clockTick = 10 * time.Millisecond

// usage fails on systems other than Linux.
func (s *server) usage() (used usage, err error) {
	dir := fmt.Sprint("/proc/", s.process.Process.Pid)
	status, err := os.ReadFile(dir + "/status")
	if err != nil {
		return used, err
	}
	stat, err := os.ReadFile(dir + "/stat")
	if err != nil {
		return used, err
	}
	transfers, _ := os.ReadFile(dir + "/io") // which some kernels do not count
	_, written, _ := strings.Cut(string(transfers), "\nwrite_bytes:")
	_, _ = fmt.Sscan(written, &used.written)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &used.peak)
	used.peak <<= 10
	_, memory, _ := strings.Cut(string(status), "RssAnon:")
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var kilobytes, user, system int64
	_, err = fmt.Sscan(afterName[11]+" "+afterName[12]+" "+memory, &user, &system, &kilobytes)
	used.cpu, used.bytes = time.Duration(user+system)*clockTick, kilobytes<<10
	return used, err
}

// watches counts the folders that the server watches, on Linux.
func (s *server) watches() (count int) {
	files, _ := filepath.Glob(fmt.Sprint("/proc/", s.process.Process.Pid, "/fdinfo/*"))
	for _, file := range files {
		text, _ := os.ReadFile(file) // it may have been closed
		count += strings.Count(string(text), "inotify wd:")
	}
	return count
}

func diskBytes(dir string) (total int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += allocated(info)
		}
		return err
	})
	return total, err
}
