package cursor

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// placeIn returns the workspace that a chat or its header names, in the form of a workspace.json, or nil.
func placeIn(fields lazyjson.Object) lazyjson.Object {
	switch identifier := fields.Object("workspaceIdentifier"); {
	case !identifier.Get("uri").IsNull():
		return lazyjson.Object{{Key: "folder", Value: identifier.Get("uri")}}
	case !identifier.Get("configPath").IsNull():
		return lazyjson.Object{{Key: "workspace", Value: identifier.Get("configPath")}}
	}
	return nil
}

// workspaces finds the folders of chats from before 3.0, which only the database of each workspace knows.
var workspaces = workspaceCache{byFolder: map[string]workspace{}, byUser: map[string]map[string]lazyjson.Object{}}

type workspaceCache struct {
	mu       sync.Mutex
	byFolder map[string]workspace
	byUser   map[string]map[string]lazyjson.Object // the last result of places for each User folder
}

// workspace is a folder in workspaceStorage.
type workspace struct {
	version string // of its files
	place   lazyjson.Object
	chats   []string
}

// places returns the workspace of each chat that a database may hold, by the chat's id.
// A listing asks for fresh ones, and the readings that follow it use the same.
func (c *workspaceCache) places(database string, fresh bool) map[string]lazyjson.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	places, dirs := map[string]lazyjson.Object{}, []string{filepath.Dir(database)}
	if parse.Ancestor(database, 1) == parse.GlobalStorage {
		user := userFolder(database)
		if known := c.byUser[user]; known != nil && !fresh {
			return known
		}
		c.byUser[user], dirs = places, nil
		entries, _ := parse.ReadDir(filepath.Join(user, parse.WorkspaceStorage)) // the walk reports one that cannot be read
		for _, entry := range entries {
			dirs = append(dirs, filepath.Join(user, parse.WorkspaceStorage, entry.Name()))
		}
	}
	for _, dir := range dirs {
		w := c.get(dir)
		for _, id := range w.chats {
			if places[id] == nil {
				places[id] = w.place
			}
		}
	}
	return places
}

func (c *workspaceCache) get(dir string) workspace {
	database, about := filepath.Join(dir, editorFile), filepath.Join(dir, "workspace.json")
	version := ""
	for _, path := range []string{database, database + sqlitefile.LogSuffix, about} {
		if info, err := os.Stat(path); err == nil {
			version += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	if version == c.byFolder[dir].version {
		return c.byFolder[dir]
	}
	w := workspace{version: version}
	text, _ := (&parse.Source{Path: about, From: parse.Disk{NoLinks: true}}).Text() // an empty window has none
	if w.place = only(lazyjson.Embedded(text).Object(), []string{"folder", "workspace"}); len(w.place) == 0 {
		c.byFolder[dir] = workspace{version: version}
	} else if _, err := sqlitefile.View(database, w.readChats); err == nil { // or else the next call tries again
		c.byFolder[dir] = w
	}
	return c.byFolder[dir]
}

// readChats collects the chats that the workspace lists, has open, or has shown in a pane.
func (w *workspace) readChats(tx *sql.Tx) error {
	db, err := openEditor(tx)
	composers, composersErr := db.valueIn(db.items, composersItem)
	tabs, tabsErr := db.valueIn(db.items, tabsItem)
	panes, panesErr := db.items.Select(tx, inRange, keyRange(panesPrefix)...)

	w.chats = composers.Get("selectedComposerIds").Texts()
	for _, chat := range slices.Concat(composers.Get("allComposers").Objects(), tabs.Get("tabs").Objects()) {
		w.chats = append(w.chats, chatID(chat))
	}
	for _, pane := range panes {
		for view := range pane.Get("value").Members() {
			w.chats = append(w.chats, strings.TrimPrefix(view, "workbench.panel.aichat.view."))
		}
	}
	for i, id := range w.chats {
		w.chats[i] = strings.Clone(id)
	}
	return cmp.Or(err, composersErr, tabsErr, panesErr)
}
