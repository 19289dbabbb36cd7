package vscode

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	callKind = "toolInvocationSerialized"
	// innerEditTool does the work of the edit call before it.
	innerEditTool = "vscode_editFile_internal"

	maxSubjectRunes = 200
)

// call is a tool call, with what the rest of its request says about it.
type call struct {
	part      *node
	data      *node // toolSpecificData
	tool, id  string
	parent    *call // the sub-agent or wrapper in which it ran
	index     int   // of its part
	lastIndex int   // of the last call inside it, after which its output belongs
	round     *roundCall
	approval  approval

	ref    parse.Ref
	item   *parse.Item // of ref, while its request is read
	output output
}

// collectCalls finds the calls among the parts, and which ran inside which.
func (r *request) collectCalls() {
	byID := map[string]*call{}
	var previous, lastSubAgent *call
	for _, i := range r.currentCallParts() {
		part := r.parts[i]
		c := &call{part: part, data: part.get("toolSpecificData"), index: i, lastIndex: i}
		c.tool, c.id = cmp.Or(part.get("toolId").str(), "tool"), part.get("toolCallId").str()
		subAgentID := part.get("subAgentInvocationId").str()
		switch twin := byID[c.id]; {
		case twin != nil && twin.tool != c.tool && twin.part.get("presentation").str() == "hidden":
			c.parent = twin
		case c.tool == innerEditTool && previous != nil && previous.tool != c.tool && previous.edits():
			c.parent = previous
		case subAgentID != "" && subAgentID != c.id || part.get("fromSubAgent").isTrue():
			c.parent = cmp.Or(byID[subAgentID], lastSubAgent)
		}
		if c.parent == nil && c.startsSubAgent() {
			lastSubAgent = c
		}
		if c.id != "" {
			byID[c.id] = c
		}
		r.calls, previous = append(r.calls, c), c
	}
	for _, c := range slices.Backward(r.calls) {
		if c.parent != nil {
			c.parent.lastIndex = max(c.parent.lastIndex, c.lastIndex)
		}
	}
}

// currentCallParts returns the indexes of the calls. After a lost line, a cut
// can miss the earlier state of a call, which would then seem to wait.
func (r *request) currentCallParts() []int {
	var indexes []int
	seen := map[[2]string]bool{}
	for i, part := range slices.Backward(r.parts) {
		if part.get("kind").str() != callKind {
			continue
		}
		if id := part.get("toolCallId").str(); r.damaged && id != "" {
			key := [2]string{id, part.get("toolId").str()}
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		indexes = append(indexes, i)
	}
	slices.Reverse(indexes)
	return indexes
}

func (r *request) addCall(c *call) {
	c.output = c.readOutput()
	item := c.part.Item(parse.ToolCall, c.arguments())
	item.Name, item.CallID, item.Failed, item.ExitCode = c.tool, r.b.UniqueCallID(c.id), c.output.failed, c.output.exitCode
	if c.parent != nil {
		item.ParentCallID = c.parent.item.CallID
		if c.parent.startsSubAgent() { // which leaves no message of its own to tell by
			item.Origin = parse.FromAgent
		}
	}
	if !c.approval.waits() { // a call can start long before it asks
		item.Timestamp = c.part.get("startedAt").time()
	}
	args := parseNode(string(lazyjson.Embedded(item.Content)))

	if item.Command = c.command(args); item.Command == "" {
		message := c.part.get("pastTenseMessage")
		if markdownOf(message) == "" || c.approval != allowed {
			message = c.part.get("invocationMessage")
		}
		item.Subject = parse.Excerpt(cmp.Or(plainText(message), c.data.get("description").str()), maxSubjectRunes)
		if item.Paths = distinct(linkedFiles(markdownOf(message))); item.Paths == nil {
			item.Paths = parse.PathList("", args.get("filePath").str())
		}
		item.Plan = parse.ReadPlan(lazyjson.Value(firstOf(c.data.get("todoList"), args.get("todoList")).json()), "title")
	}
	if item.Content == "" {
		item.Content = cmp.Or(item.Command, plainText(c.part.get("invocationMessage")))
	}
	if roundName(strings.TrimPrefix(c.tool, "vscode_")) == "ask_questions" && !slices.ContainsFunc(r.parts, isCarousel) {
		item.Questions = questionsOfCall(item.Content, c.output.text())
	}
	c.ref = r.b.Add(item)
	if c.item = c.ref.Item(); c.edits() {
		r.changes.addCall(c, args)
	}
}

func (c *call) dataKind() string { return c.data.get("kind").str() }

// startsSubAgent goes by a part of the name, since the tool has had several: runSubagent, runSubagent2, search_subagent.
func (c *call) startsSubAgent() bool {
	return c.dataKind() == "subagent" || strings.Contains(strings.ToLower(c.tool), "subagent")
}

// arguments returns the fullest record of what the model passed, if there is any.
func (c *call) arguments() string {
	if c.round != nil && c.round.arguments != "" {
		return c.round.arguments
	}
	input := firstOf(c.data.get("rawInput"), c.data.get("input"), c.part.get("resultDetails", "input"), c.data.get("prompt"))
	if input == nil || input.isString() {
		return input.str()
	}
	return input.json()
}

// command returns the shell command that ran, or would have.
func (c *call) command(args *node) string {
	if c.dataKind() != "terminal" {
		if roundName(c.tool) == "run_in_terminal" {
			return args.get("command").str()
		}
		return ""
	}
	line := c.data.get("commandLine")
	return cmp.Or(line.get("userEdited").str(), line.get("toolEdited").str(), line.get("original").str(),
		c.data.get("command").str(), c.data.get("confirmation", "commandLine").str(), args.get("command").str())
}
