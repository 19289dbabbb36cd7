package vscode

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"turnlog/parse"
)

// locate fills in what a chat's place on disk says about it. It returns the
// storage folder of the chat's workspace, or "" if it lies in none.
func locate(b *parse.Builder, file string) (storage string) {
	switch parse.Ancestor(file, 1) {
	case emptyWindowsDir:
		b.Alias = emptyWindowsDir + "/" + parse.Stem(file)
	case chatsDir:
		storage = parse.AncestorPath(file, 2)
		b.Alias = filepath.Base(storage) + "/" + parse.Stem(file)
		about := sidecarNode(b, filepath.Join(storage, "workspace.json"))
		if folder := uriOf(about.get("folder")); folder.path != "" {
			b.Cwd, b.Resume.URL = folder.file(), editorLink(storage, folder, "/")
		} else if workspace := uriOf(about.get("workspace")); workspace.path != "" {
			b.Cwd, b.Resume.URL = workspaceFolder(workspace), editorLink(storage, workspace, "")
		}
	}
	return storage
}

// workspaceFolder stands in for the many folders of a multi-root workspace, by
// a path that ends in the workspace's name. An unsaved workspace has no name.
func workspaceFolder(workspace uri) string {
	named, saved := strings.CutSuffix(workspace.path, ".code-workspace")
	if !saved {
		return ""
	}
	if dir := path.Dir(named); path.Base(dir) == path.Base(named) {
		named = dir
	}
	workspace.path = named
	return workspace.file()
}

// editorLink returns the address at which the editor that owns this storage
// folder opens a folder or workspace file.
func editorLink(storage string, target uri, ending string) string {
	editor, onServer, _ := parse.EditorOf(parse.AncestorPath(storage, 2))
	return linkIn(editor, onServer, target, ending)
}

func linkIn(editor parse.Editor, onServer bool, target uri, ending string) string {
	link := url.URL{Scheme: editor.Scheme, Path: strings.TrimSuffix(target.path, "/") + ending}
	switch {
	case target.scheme == "vscode-remote" && target.authority != "":
		link.Host, link.Path = target.scheme, "/"+target.authority+link.Path
	case target.scheme == "file" && target.authority == "" && !onServer:
		link.Host = target.scheme
	default:
		return "" // the editor is on another machine, or has no link for this kind of place
	}
	return link.String()
}

// recordedFolders returns the workspace's folders as Copilot noted them in a request. That
// is all that an exported chat knows of its project, or any chat of a multi-root workspace.
func recordedFolders(request *node) (folders []string) {
	for address := range strings.SplitSeq(request.get("result", "metadata", "cacheKey").str(), ",") {
		if dir := parseURI(address).file(); dir != "" {
			folders = append(folders, strings.Clone(dir))
		}
	}
	return folders
}
