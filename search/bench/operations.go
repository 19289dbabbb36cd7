package main

// An operation is something that a person or an agent waits for. Its first word says through what:
//
//	GET PATH, POST PATH [BODY]  a page or the API
//	#TARGET PATH                the part of a page that htmx asks for
//	LIVE PATH                   the first event of a live stream
//	turnlog ARGUMENTS           a command, with a server and without
//	mcp TOOL ARGUMENTS          a call of `turnlog mcp`, likewise
//
// In it, $ID is the session that is looked at, $PATH its transcript, $FILEID that file's id, $LAST its last turn, $FILE a file
// that it edits, $BLAME the request to blame that, and $NEW a name that is new each time. $WORD and $COMMIT are the corpus's.
type operation string

// readerOperations are those that depend on the agent, since they read or copy its files. All others read only the index.
var readerOperations = []operation{
	"GET /s/$ID/$LAST",
	"GET /s/$ID/$LAST/1?as=raw",
	"GET /api/session?path=$FILEID",
	"POST /api/star?session=$ID",
	"turnlog export $PATH --format json",
}

var allOperations = append([]operation{
	"GET /",
	"GET /?project=project0",
	"#branch-2026-01 /",
	"LIVE /live/home",
	"GET /projects",
	"GET /inbox",
	"GET /usage?from=all",
	"GET /log?from=all",
	"GET /log?from=all&format=md",
	"GET /files",
	"GET /files?path=$FILE",
	"GET /files?path=$FILE&line=return+nil",
	"GET /settings",
	"GET /search?q=the+value",
	"#results /search?q=retu",
	"#results /search?q=%22if+err%22+is:starred",
	"#results /search?q=if+err+%21%3D+nil+%7B",
	"#results /search?q=/err%5Cw%2B/",

	"GET /s/$ID",
	"GET /s/$ID?end=1",
	"GET /s/$ID/$LAST?full=1",
	"GET /s/$ID/$LAST?reading=1",
	"GET /s/$ID?q=return",
	"GET /s/$ID?q=$WORD",
	"#later /s/$ID/$LAST?from=2",
	"GET /s/$ID/$LAST/1?as=md",
	"#dialog-body /s/$ID/outline",
	"#dialog-body /s/$ID/size",
	"GET /s/$ID/overview",
	"GET /s/$ID/brief",
	"GET /s/$ID/changes?diffs=1",
	"GET /s/$ID/changes?net=1",
	"GET /s/$ID/diff?file=$FILE",
	"GET /s/$ID/export?format=xml",
	"GET /s/$ID/export?format=md&notes=1",
	"GET /s/$ID/export?format=html",
	"GET /s/$ID/share/preview",
	"GET /s/$ID/share/preview?turns=1",

	"GET /api/sessions",
	"GET /api/search?q=the+value",
	"GET /api/export?session=$ID",
	"GET /api/changes?session=$ID&net=1&diffs=1",
	"GET /api/history?path=$FILE",
	"POST /api/blame $BLAME",
	"GET /api/usage?from=all",
	"GET /api/log?from=all",
	"GET /api/doctor",
	"POST /api/reindex",
	"POST /api/note?session=$ID&turn=1&text=$NEW",
	"POST /api/rename?session=$ID&title=$NEW",
	"POST /api/hide?session=$ID&on=0",
	"GET /api/notes",
	"GET /api/keeping",
	"GET /s/$ID/copy",

	"turnlog search the value",
	"turnlog export $ID",
	"turnlog export $PATH",
	"turnlog share $ID/1",
	"turnlog share --list",
	"turnlog inbox",
	"turnlog blame $FILE",
	"turnlog usage --from all",
	"turnlog log --from all",
	"turnlog brief $ID",
	"turnlog keep status",
	"turnlog restore $ID --to $NEW",
	"turnlog doctor",
	"GET /shares",

	`mcp search_history {"query":"the value"}`,
	`mcp read_session {"session":"$ID","turn":$LAST}`,
	`mcp list_sessions {}`,
	`mcp file_history {"path":"cart.go"}`,
	`mcp brief_session {"session":"$ID"}`,
	`mcp work_log {"from":"all"}`,
	`mcp find_commit {"commit":"$COMMIT"}`,
}, readerOperations...)
