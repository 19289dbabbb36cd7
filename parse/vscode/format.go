// Package vscode reads the chats of GitHub Copilot in VS Code.
//
// A chat is one JSON value, saved whole (a snapshot or an export) or as a log of
// the operations that build it (log.go). Either way it becomes a tree (node.go),
// whose requests are then read in order (session.go, request.go, response.go).
package vscode

import (
	"slices"
	"strings"

	"turnlog/parse"
)

// Format describes VS Code to the rest of turnlog.
var Format = &parse.Format{
	Name:       "vscode",
	Label:      "VS Code",
	Version:    3,
	Roots:      roots,
	Claims:     claims,
	Owns:       owns,
	Skips:      skips,
	Recognises: func(head string) parse.Match { return parse.CertainIf(isSnapshot(head) || isLog(head)) },
	Read:       read,
	OwnFiles:   []string{"github.copilot-chat/memory-tool"},
}

func isSnapshot(head string) bool { return isSession(parseNode(head)) }

// isSession goes by fields that come early, as the value may be cut short.
func isSession(value *node) bool {
	has := func(key string) bool { return value.get(key).exists() }
	if !value.get("requests").isArray() {
		return has("initialLocation") && (has("responderUsername") || has("creationDate"))
	}
	first := value.get("requests").at(0)
	return has("responderUsername") || has("initialLocation") || has("creationDate") || has("sessionId") ||
		first.get("message").exists() && firstOf(first.get("requestId"), first.get("response")) != nil
}

// sessionFields are those at which the path of an operation usually starts.
var sessionFields = []string{"requests", "inputState", "customTitle", "pendingRequests", "hasPendingEdits"}

func isLog(head string) bool {
	for line := range strings.Lines(head) {
		op := parseNode(line)
		switch op.get("kind").intOr(-1) {
		case opBase:
			session := op.get("v")
			if isSession(session) || session.get("requests").isArray() || session.get("creationDate").exists() {
				return true
			}
		case opSet, opAppend, opDelete:
			if slices.Contains(sessionFields, op.get("k").at(0).str()) {
				return true
			}
		}
	}
	return false
}
