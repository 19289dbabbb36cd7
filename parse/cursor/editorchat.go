package cursor

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
	"turnlog/parse/vscode"
)

// chat reads one chat of the editor from its rows.
type chat struct {
	conversation
	src *parse.Source

	id        string
	fields    lazyjson.Object // the chat's own, then those of its header, then where its parent works
	header    lazyjson.Object
	workspace lazyjson.Object
	rows      []*sqlitefile.Row         // of its bubbles, as they were added
	contents  map[string]lazyjson.Value // whole files, by key
	rejected  map[string]bool           // the bubbles whose edits the person took back

	waiting []waitingCall // of the last turn
}

func readChat(src *parse.Source, b *parse.Builder, rows []sqlitefile.Row) {
	c := &chat{conversation: newConversation(b), src: src, contents: map[string]lazyjson.Value{}}
	own, rank := &sqlitefile.Row{}, int64(rankDatabase)
	var parent lazyjson.Object
	for i := range rows {
		row := &rows[i]
		switch key := row.Text("key"); {
		case row.Table == inlineRow:
			own, c.id, rank = row, key, rankWorkspace
		case row.Table == headerRow:
			c.header = row.Object("value")
		case row.Table == parentRow:
			b.Parent, parent = sessionID(key), row.Object("value")
		case row.Table == workspaceRow:
			c.workspace = row.Object("value")
		case strings.HasPrefix(key, chatPrefix):
			own, c.id = row, key[len(chatPrefix):]
		case strings.HasPrefix(key, bubblePrefix):
			c.rows, c.id = append(c.rows, row), cmp.Or(c.id, strings.Split(key, ":")[1])
		case strings.HasPrefix(key, contentPrefix):
			c.contents[key] = row.Get("value")
		default:
			b.AddUnknown(row.Record(row.JSON()), row.Table, "")
		}
	}
	if own.Has("value") && !own.Get("value").IsObject() {
		b.Broken(own.Line, "the chat's own row is not a JSON object, so its messages are in the order in which they were saved")
	}
	c.fields = slices.Concat(own.Object("value"), c.header, parent)
	bubbles := c.bubbles(own)
	c.describe(bubbles)
	for _, bubble := range bubbles {
		c.addBubble(bubble)
	}
	c.finish()
	setID(b, cmp.Or(sessionID(c.id), parse.Stem(src.Path)), rank)
}

// bubbles returns the chat's in order. Those that its list leaves out were rewound or are copies.
func (c *chat) bubbles(own *sqlitefile.Row) (bubbles []*parse.Record) {
	order, inline := c.fields.Get(orderKey).Array(), inlineBubbles(c.fields)
	if len(order) == 0 && len(inline) > 0 {
		for _, value := range inline {
			bubbles = append(bubbles, own.Record(value))
		}
		return bubbles
	}
	byID := map[string]*sqlitefile.Row{}
	for _, value := range inline {
		byID[value.Get("bubbleId").Text()] = &sqlitefile.Row{Fields: lazyjson.Object{{Key: "value", Value: value}}, Line: own.Line}
	}
	for _, row := range c.rows {
		id := strings.TrimPrefix(row.Text("key"), bubblePrefix+c.id+":")
		if byID[id] = row; !c.fields.Has(orderKey) {
			order = append(order, lazyjson.Value(`{"bubbleId":`+lazyjson.Quote(id)+`}`))
		}
	}
	for _, entry := range order {
		id := entry.Get("bubbleId").Text()
		switch row := byID[id]; {
		case row == nil || row.Get("value").IsNull(): // Cursor lists some that it never saves
		case !row.Get("value").IsObject():
			c.b.Broken(row.Line, "the message "+parse.Excerpt(id, 60)+" is not a JSON object")
		default:
			bubble := row.Record(row.Get("value"))
			bubble.Fields = append(bubble.Fields, entry.Object()...) // which may have its type or time
			bubbles = append(bubbles, bubble)
		}
		delete(byID, id)
	}
	return bubbles
}

// describe fills in the session's own fields.
func (c *chat) describe(bubbles []*parse.Record) {
	b := c.b
	b.Title = strings.Clone(cmp.Or(c.fields.Text("name"), c.header.Text("name"), c.fields.Text("chatTitle")))
	b.StartedAt = cmp.Or(c.fields.Get("createdAt").Time(), c.fields.Get("lastSendTime").Time())
	b.ActiveAt(c.fields.Get("lastUpdatedAt").Time())
	c.setModel(c.fields.Get("modelConfig").Get("modelName").Text())
	c.locate(bubbles)

	c.rejected = map[string]bool{}
	for _, file := range c.fields.Get("codeBlockData").Members() {
		for block := range file.Parts() { // a list at first, and later an object
			if block.Value.Get("status").Text() == "rejected" {
				c.rejected[block.Value.Get("bubbleId").Text()] = true
			}
		}
	}
}

// locate finds the chat's folders and branch.
func (c *chat) locate(bubbles []*parse.Record) {
	b, place := c.b, slices.Concat(placeIn(c.fields), placeIn(c.header), c.workspace)
	for i := 0; place == nil && i < len(bubbles); i++ {
		if uris := bubbles[i].Get("workspaceUris").Array(); len(uris) > 0 {
			place = lazyjson.Object{{Key: "folder", Value: uris[0]}}
		}
	}
	if place != nil {
		b.Cwd, b.Resume.URL = vscode.PlaceOf(string(place[0].Value)).OpenIn(editor, place[0].Key == "folder")
	}
	if worktree := c.fields.Object("gitWorktree"); worktree.Text("worktreePath") != "" {
		b.Repository, b.Cwd = strings.Clone(b.Cwd), worktree.Text("worktreePath")
		b.SetBranch(worktree.Text("branchName"))
	}
	repositories := slices.Concat(c.header.Get("trackedGitRepos").Objects(), c.fields.Get("trackedGitRepos").Objects())
	for _, repository := range repositories {
		if b.Cwd = cmp.Or(b.Cwd, repository.Text("repoPath")); place != nil && place[0].Key == "workspace" {
			b.AddFolder(repository.Text("repoPath"))
		}
		if branches := repository.Get("branches").Objects(); b.Branch == "" && len(branches) > 0 {
			b.SetBranch(branches[0].Text("branchName"))
		}
	}
	b.Cwd = strings.Clone(b.Cwd)
}

// finish says what the chat waits for. A card that asks for approval keeps
// its state when the editor is closed, so only the header makes a wait certain.
func (c *chat) finish() {
	blocked := c.header.IsTrue("hasBlockingPendingActions")
	for _, call := range c.waiting {
		if call.Certain = call.Certain && blocked; call.Certain || !call.Answered() {
			call.Wait(call.Pending)
		}
	}
	if c.plan.Exists() && c.header.IsTrue("hasPendingPlan") && c.planInLastTurn && c.plan.Answered() {
		c.plan.Wait(parse.Pending{Certain: true, Reason: c.plan.Item().Subject})
	}
	c.b.Working = c.b.Working || !c.header.Get("unfinishedRunAt").IsNull() || len(c.fields.Get("generatingBubbleIds").Array()) > 0
}
