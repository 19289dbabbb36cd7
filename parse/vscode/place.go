package vscode

import "turnlog/parse"

// Place is a folder or file that VS Code, or a fork of it, has saved as a URI.
type Place struct{ uri uri }

// PlaceOf reads the JSON of a URI, which is a string or an object, or of a location that holds one.
func PlaceOf(json string) Place {
	value := parseNode(json)
	return Place{uriOf(firstOf(value.get("external"), value.get("uri", "external"), value))}
}

// Path returns the place as the machine that holds it spells it.
func (p Place) Path() string { return p.uri.file() }

// OpenIn returns the working folder that the place stands for, and the link that opens it
// in an editor. The place is a folder, or else the file of a multi-root workspace.
func (p Place) OpenIn(editor parse.Editor, isFolder bool) (cwd, link string) {
	if isFolder {
		return p.Path(), linkIn(editor, false, p.uri, "/")
	}
	return workspaceFolder(p.uri), linkIn(editor, false, p.uri, "")
}
