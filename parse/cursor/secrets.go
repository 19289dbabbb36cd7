package cursor

import (
	"slices"
	"strings"

	"turnlog/parse/lazyjson"
)

// A chat's own fields include encryption keys and an unsent draft. Only these leave the database.
var (
	placeFields  = []string{"workspaceIdentifier", "gitWorktree", "trackedGitRepos"}
	headerFields = slices.Concat(placeFields, []string{
		"name", "createdAt", "lastUpdatedAt", "subagentInfo", "hasBlockingPendingActions", "hasPendingPlan", "unfinishedRunAt",
	})
	chatFields = slices.Concat(headerFields, []string{
		"_v", "composerId", "tabId", "chatTitle", "lastSendTime", "unifiedMode", "modelConfig", "todos", "usageData", "codeBlockData",
		"subComposerIds", "subagentComposerIds", "generatingBubbleIds", orderKey, "conversation", "conversationMap", "bubbles",
	})
	storeFields = []string{"agentId", "name", "createdAt", "mode", "approvalMode", "isRunEverything", "lastUsedModel", "subagentInfo"}
)

// secretEndings end the names of the keys with which Cursor encrypts, and of the account's id in its index of code.
var secretEndings = []string{"EncryptionKey", "repositoryInfo"}

// withoutSecrets removes those members from valid JSON, at any depth, and from the JSON inside a call's "params".
func withoutSecrets(value lazyjson.Value) lazyjson.Value {
	if !slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.Contains(string(value), ending) }) {
		return value
	}
	switch {
	case value.IsArray():
		var elements []string
		for element := range value.Elements() {
			elements = append(elements, string(withoutSecrets(element)))
		}
		return lazyjson.Value("[" + strings.Join(elements, ",") + "]")
	case !value.IsObject():
		return value
	}
	var kept lazyjson.Object
	for key, member := range value.Members() {
		switch {
		case slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(key, ending) }):
			continue
		case key == "params" && member.IsString():
			member = lazyjson.Value(lazyjson.Quote(string(withoutSecrets(embedded(member)))))
		default:
			member = withoutSecrets(member)
		}
		kept = append(kept, lazyjson.Member{Key: key, Value: member})
	}
	return kept.JSON()
}
