// Package crush reads the sessions of Crush, which keeps one SQLite database in each project.
package crush

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// Format describes Crush to the rest of turnlog.
var Format = &parse.Format{
	Name:        "crush",
	Label:       "Crush",
	Version:     1,
	Roots:       roots,
	Projects:    func(root parse.Root) []parse.Project { return projectsIn(root.Dir) },
	Claims:      claims,
	Owns:        claims,
	Recognises:  recognises,
	Read:        read,
	Fingerprint: func(path string) string { return strings.Join(listedFolders(path), "\n") },
	Database:    store.Database(),
}

const (
	databaseName = "crush.db"
	dataFolder   = ".crush"
)

// roots is the same on macOS as on Linux.
func roots(env parse.Env) []parse.Root {
	folder := env.DataHome().Join("crush")
	if env.Getenv("CRUSH_GLOBAL_DATA") != "" {
		folder = env.Variable("CRUSH_GLOBAL_DATA").Optional()
	} else if env.OS == "windows" && env.Getenv("XDG_DATA_HOME") == "" {
		folder = env.LocalAppData().Join("crush")
	}
	root := folder.Because(folder.Why+", for the projects that it lists and other known ones").Root("crush", "projects.json")
	root.InProjects = []string{filepath.Join(dataFolder, databaseName)}
	return parse.Roots(root)
}

var projectLists = parse.SharedFile[[]parse.Project]{Read: func(src *parse.Source) (projects []parse.Project, err error) {
	text, err := src.Text()
	for _, entry := range lazyjson.Parse(text).Get("projects").Objects() {
		if dir, data := entry.Clone("path"), entry.Text("data_dir"); dir != "" && data != "" {
			projects = append(projects, parse.Project{Dir: dir, File: filepath.Join(parse.ResolvePath(dir, data), databaseName)})
		}
	}
	return projects, err
}}

func projectsIn(list string) []parse.Project {
	projects, _ := projectLists.Get(list)
	return projects
}

// listedFolders returns those in which Crush was started with this database.
func listedFolders(database string) (folders []string) {
	if !isDatabase(database) {
		return nil
	}
	home, _ := os.UserHomeDir() // a reader is handed no Env
	for _, root := range roots(parse.Env{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}) {
		for _, project := range projectsIn(root.Dir) {
			if project.File == database {
				folders = append(folders, project.Dir)
			}
		}
	}
	slices.Sort(folders) // the list has the latest first
	return folders
}

func isDatabase(path string) bool { return filepath.Base(path) == databaseName }

// claims takes a database, and a dump under the name that restoring gives it.
func claims(path string) bool {
	return isDatabase(path) || strings.HasPrefix(filepath.Base(path), databaseName+".") && filepath.Ext(path) == ".jsonl"
}

func recognises(head string) parse.Match {
	return parse.CertainIf(store.IsDump(head) || sqlitefile.IsDatabase(head, "update_session_message_count_on_insert", "parent_session_id"))
}
