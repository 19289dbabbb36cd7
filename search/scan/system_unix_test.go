//go:build unix

package scan

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"turnlog/parse/sqlitefile"
	"turnlog/parse/sqlitefile/sqlitetest"
)

// With kqueue, ending a watch closes the folder's files, which drops the locks of a read.
func TestAWatchDoesNotEndDuringTheReadOfADatabase(t *testing.T) {
	root := t.TempDir()
	db := sqlitetest.Open(t, filepath.Join(root, "agent.db"))
	db.Exec("CREATE TABLE t (a)")
	db.Close()
	for name, end := range map[string]func(*Watcher){
		"removed": func(w *Watcher) { w.Watch(&Listing{}) },
		"closed":  func(w *Watcher) { _ = w.notify.Close() },
	} {
		w, _ := watch(t, root, unlimited)
		ended := make(chan struct{})
		_, err := sqlitefile.View(db.Path, func(*sql.Tx) error {
			go func() {
				defer close(ended)
				end(w)
			}()
			select {
			case <-ended:
				t.Errorf("the watch was %s during the read", name)
			case <-time.After(100 * time.Millisecond):
			}
			return nil
		})
		must(t, err)
		if <-ended; len(w.watched()) > 0 {
			t.Errorf("the watch was not %s afterwards", name)
		}
	}
}
