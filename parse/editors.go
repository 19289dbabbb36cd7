package parse

// Editor is a build or fork of VS Code. They all keep their state, and that of
// their extensions, in a folder called User.
type Editor struct {
	Name    string // as in the names of roots: "vscode-insiders"
	Folder  string // in the system's folder for settings
	Server  string // in the home folder of a remote machine
	Flatpak string // the application's id
	Scheme  string // of its links
	Fork    bool   // it is another maker's product, which has no Copilot Chat
}

// The folders in a User folder that hold the state of each workspace, and the state that all share.
const (
	WorkspaceStorage = "workspaceStorage"
	GlobalStorage    = "globalStorage"
)

// Editors lists those that are known, VS Code itself first.
var Editors = []Editor{
	{Name: "vscode", Folder: "Code", Server: ".vscode-server", Flatpak: "com.visualstudio.code", Scheme: "vscode"},
	{Name: "vscode-insiders", Folder: "Code - Insiders", Server: ".vscode-server-insiders", Scheme: "vscode-insiders"},
	{Name: "vscodium", Folder: "VSCodium", Server: ".vscodium-server", Flatpak: "com.vscodium.codium", Scheme: "vscodium"},
	{Name: "vscode-oss", Folder: "Code - OSS", Scheme: "code-oss"},
	{Name: "cursor", Folder: "Cursor", Server: ".cursor-server", Scheme: "cursor", Fork: true},
	{Name: "windsurf", Folder: "Windsurf", Server: ".windsurf-server", Scheme: "windsurf", Fork: true},
	{Name: "antigravity", Folder: "Antigravity", Server: ".antigravity-server", Scheme: "antigravity", Fork: true},
	{Name: "kiro", Folder: "Kiro", Server: ".kiro-server", Scheme: "kiro", Fork: true},
	{Name: "trae", Folder: "Trae", Server: ".trae-server", Scheme: "trae", Fork: true},
	{Name: "trae-cn", Folder: "Trae CN", Server: ".trae-cn-server", Scheme: "trae-cn", Fork: true},
	{Name: "positron", Folder: "Positron", Server: ".positron-server", Scheme: "positron", Fork: true},
	{Name: "void", Folder: "Void", Server: ".void-server", Scheme: "void", Fork: true},
}

// UserFolders returns each User folder that the editor may have on this machine,
// as a root with a name of its own: "vscode", "vscode-server", "vscode-flatpak".
func (e Editor) UserFolders(env Env) []Root {
	found := []Root{env.Settings().Join(e.Folder).Root(e.Name, "User")}
	if e.Server != "" {
		found = append(found, env.InHome(e.Server, "data").Root(e.Name+"-server", "User"))
	}
	if e.Flatpak != "" && env.OS == "linux" {
		found = append(found, env.InHome(".var", "app", e.Flatpak, "config", e.Folder).Root(e.Name+"-flatpak", "User"))
	}
	if portable := env.Variable("VSCODE_PORTABLE"); portable.Asked && e == Editors[0] {
		found = append(found, portable.Root(e.Name+"-portable", "user-data/User"))
	}
	return Roots(found...)
}

// EditorOf returns the editor whose User folder this is, and whether it is the folder
// of that editor's server. For any other folder it returns VS Code, and known is false.
func EditorOf(userFolder string) (editor Editor, onServer, known bool) {
	parent, grandparent := Ancestor(userFolder, 1), Ancestor(userFolder, 2)
	for _, e := range Editors {
		if onServer = parent == "data" && grandparent == e.Server; onServer || parent == e.Folder {
			return e, onServer, true
		}
	}
	return Editors[0], false, false
}
