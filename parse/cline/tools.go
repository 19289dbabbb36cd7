package cline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The tools that several files know by name.
const (
	executeCommand = "execute_command"
	runCommands    = "run_commands"
	spawnAgent     = "spawn_agent"
	newTask        = "new_task"
	askQuestion    = "ask_question"
)

// replyTools are those by which the model speaks to the person, with the argument that holds its words.
var replyTools = map[string]string{
	"attempt_completion": "result", "ask_followup_question": "question", "plan_mode_respond": "response", "plan_mode_response": "response",
	"act_mode_respond": "response", "submit_and_exit": "summary",
}

func (c *call) isReply() bool { return replyTools[c.tool] != "" }

// add adds a call, and then its result.
func (c *call) add(b *parse.Builder) {
	item := c.Item(parse.ToolCall, c.arguments.Display())
	item.Name, item.CallID = c.tool, b.UniqueCallID(c.id)
	c.describe(&item, b.Cwd)
	c.added = b.AddCall(item)
	if r := c.result; r != nil {
		output := r.Item(parse.ToolOutput, r.text)
		output.CallID, output.Images, output.Failed, output.ExitCode = item.CallID, r.images, r.failed, r.exitCode
		b.Add(output)
	}
}

// describe fills in the common facts of a call.
func (c *call) describe(item *parse.Item, cwd string) {
	args := c.arguments.Object()
	switch c.tool {
	case executeCommand:
		item.Command = args.Text("command")
	case runCommands:
		item.Command = commandsOf(cmp.Or(args.Get("commands"), args.Get("command"), c.arguments))
	case "read_file", "read_files":
		for _, name := range filesOf(c.arguments) {
			item.Paths = append(item.Paths, resolve(cwd, name))
		}
	case "search_files":
		item.Subject = parse.Subject(parse.JoinPresent(" in ", args.Text("regex"), cmp.Or(args.Text("file_pattern"), args.Text("path"))))
	case "fetch_web_content":
		item.Subject = parse.CallSubject(firstElement(args.Get("requests")).Object())
	case "use_mcp_tool":
		item.Subject = parse.Subject(parse.JoinPresent(": ", args.Text("server_name"), args.Text("tool_name")))
	case "browser_action":
		item.Subject = parse.Subject(parse.JoinPresent(" ", args.Text("action"), args.Text("url"), args.Text("text")))
	case "update_todo_list":
		item.Plan = parse.ReadChecklist(args.Text("todos"))
	case askQuestion:
		item.Questions = []parse.Question{parse.ReadQuestion(args)}
		if item.Subject = parse.CallSubject(args); c.result != nil && !c.result.failed {
			item.Questions[0].SetAnswers(c.result.text)
		}
	default:
		if item.Edits = c.edits(cwd); item.Edits == nil {
			item.Subject = cmp.Or(parse.CallSubject(args), parse.SubjectOf(args.Get("task"), args.Get("context"), args.Get("prompt_1")))
		}
	}
	if c.tool == newTask && c.result != nil {
		if match := subtaskID.FindStringSubmatch(c.result.text); match != nil {
			item.Child = match[1]
		}
	}
}

var subtaskID = regexp.MustCompile(`^(?:Subtask|Delegated to child task) ([\w-]{8,})`)

// commandsOf reads one command or a list, of which each is a string or {command, args}.
func commandsOf(value lazyjson.Value) string {
	list := value.Array()
	if list == nil {
		list = []lazyjson.Value{value}
	}
	commands := make([]string, len(list))
	for i, command := range list {
		commands[i] = cmp.Or(command.Text(), strings.Join(append([]string{command.Get("command").Text()}, command.Get("args").Texts()...), " "))
	}
	return parse.JoinPresent("\n", commands...)
}

// filesOf returns the files that a call reads, from any of the forms that the clients accept.
func filesOf(arguments lazyjson.Value) (names []string) {
	args := arguments.Object()
	for file := range cmp.Or(args.Get("files"), args.Get("file_paths"), args.Get("paths"), arguments).Elements() {
		names = append(names, cmp.Or(file.Text(), file.Get("path").Text()))
	}
	for _, file := range fileElements(args) {
		names = append(names, strings.TrimSpace(parse.Tagged(file, "path")))
	}
	return slices.DeleteFunc(append(names, pathOf(args)), func(name string) bool { return name == "" })
}

// fileElements splits the markup in which Roo Code names several files in one call.
func fileElements(args lazyjson.Object) []string {
	return strings.Split(args.Text("args"), "<file>")[1:]
}

func pathOf(args lazyjson.Object) string {
	return cmp.Or(args.Text("path"), args.Text("absolutePath"), args.Text("file_path"), args.Text("target_file"))
}

// resolve keeps the forward slashes with which the clients spell a folder on Windows.
func resolve(cwd, name string) string {
	path := parse.ResolvePath(cwd, name)
	if parse.HasDrive(cwd) && strings.Contains(cwd, "/") {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}
