package changestest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	claudeFolder = ".claude/projects"
	codexFolder  = ".codex/sessions"
	vscodeFolder = ".config/Code/User"
)

// Claude writes Edit and Write calls.
func Claude(s Session) (name string, records []object) {
	var parent any
	for _, turn := range s.Turns {
		start, inline := parent, false
		add := func(role string, content, details any) {
			id := fmt.Sprint("u", len(records))
			records = append(records, object{
				"type": role, "uuid": id, "parentUuid": parent, "sessionId": cmp.Or(s.Parent, s.ID), "cwd": s.Cwd, "isSidechain": s.Parent != "" || inline,
				"timestamp": turn.time(), "message": object{"role": role, "content": content}, "toolUseResult": details,
			})
			if parent = id; s.ForkedFrom != "" && len(records) == 1 {
				records[0]["forkedFrom"] = object{"sessionId": s.ForkedFrom}
			}
		}
		add("user", turn.Prompt, nil)
		if turn.Inline {
			add("assistant", []object{{"type": "tool_use", "id": turn.callID(-1), "name": "Task", "input": object{"prompt": "Do it"}}}, nil)
			parent, inline = nil, true
			add("user", "Do it", nil)
		}
		for i, e := range turn.Edits {
			tool, input, output, details := e.claudeCall()
			add("assistant", []object{{"type": "tool_use", "id": turn.callID(i), "name": tool, "input": input}}, nil)
			if e.Terse || e.Failed {
				details = nil
			}
			if !e.Waiting {
				add("user", []object{{"type": "tool_result", "tool_use_id": turn.callID(i), "content": output, "is_error": e.Failed}}, details)
			}
		}
		if id := turn.callID(-2); turn.Commit != "" {
			add("assistant", []object{{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "git commit -am Save"}}}, nil)
			add("user", []object{{"type": "tool_result", "tool_use_id": id, "content": "[main " + turn.Commit + "] Save"}}, nil)
		}
		if turn.Rewound {
			parent = start
		}
	}
	return claudeFolder + "/project/" + s.ID + ".jsonl", records
}

func (e Edit) claudeCall() (tool string, input object, output string, details object) {
	if e.Before == "" {
		return "Write", object{"file_path": e.Path, "content": e.After}, "File created successfully", object{"type": "create"}
	}
	var patch []object
	for _, hunk := range e.hunks() {
		var from, to int
		fmt.Sscanf(hunk[0], "@@ -%d", &from)
		fmt.Sscanf(hunk[0][strings.IndexByte(hunk[0], '+'):], "+%d", &to)
		patch = append(patch, object{"oldStart": from, "newStart": to, "lines": hunk[1:]})
	}
	output, details = "The file has been updated.", object{"structuredPatch": patch}
	if e.Whole {
		return "Write", object{"file_path": e.Path, "content": e.After}, output, details
	}
	before, after := e.fragments()
	return "Edit", object{"file_path": e.Path, "old_string": before, "new_string": after}, output, details
}

// Codex writes patches.
func Codex(s Session) (name string, records []object) {
	at := s.Turns[0].time()
	add := func(kind string, payload object) {
		records = append(records, object{"timestamp": at, "type": kind, "payload": payload})
	}
	add("session_meta", object{"id": s.ID, "timestamp": at, "cwd": s.Cwd, "originator": "codex_cli_rs", "cli_version": "0.100.0"})
	for _, turn := range s.Turns {
		at = turn.time()
		add("event_msg", object{"type": "user_message", "message": turn.Prompt})
		for i, e := range turn.Edits {
			add("response_item", object{"type": "custom_tool_call", "call_id": turn.callID(i), "name": "apply_patch", "input": e.patch()})
			output := "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM " + e.Path
			if e.Failed {
				output = "apply_patch verification failed: Failed to find expected lines"
			}
			if !e.Waiting {
				add("response_item", object{"type": "custom_tool_call_output", "call_id": turn.callID(i), "output": output})
			}
		}
	}
	return codexFolder + "/2026/03/02/rollout-" + s.ID + ".jsonl", records
}

func (e Edit) patch() string {
	lines := []string{"*** Begin Patch"}
	switch {
	case e.After == "":
		lines = append(lines, "*** Delete File: "+e.Path)
	case e.Before == "" || e.Whole:
		lines = append(lines, "*** Add File: "+e.Path)
		for line := range strings.SplitSeq(strings.TrimSuffix(e.After, "\n"), "\n") {
			lines = append(lines, "+"+line)
		}
	default:
		if lines = append(lines, "*** Update File: "+e.Path); e.MoveTo != "" {
			lines = append(lines, "*** Move to: "+e.MoveTo)
		}
		for _, hunk := range e.hunks() {
			lines = append(append(lines, "@@"), hunk[1:]...)
		}
	}
	return strings.Join(append(lines, "*** End Patch"), "\n")
}

// VSCode writes string replacements and new files. It records no working directory.
func VSCode(s Session) (name string, records []object) {
	var requests []object
	for _, turn := range s.Turns {
		var parts, rounds []object
		results := object{}
		for i, e := range turn.Edits {
			before, after := e.fragments()
			tool, name, input := "copilot_replaceString", "replace_string_in_file", object{"filePath": e.Path, "oldString": before, "newString": after}
			if e.Before == "" {
				tool, name, input = "copilot_createFile", "create_file", object{"filePath": e.Path, "content": e.After}
			}
			output := "The following files were successfully edited:"
			if e.Failed {
				output = "String replacement failed: no match"
			}
			arguments, _ := json.Marshal(input)
			parts = append(parts, object{"kind": "toolInvocationSerialized", "toolId": tool, "toolCallId": turn.callID(i), "isConfirmed": true, "isComplete": true})
			rounds = append(rounds, object{"toolCalls": []object{{"id": turn.callID(i), "name": name, "arguments": string(arguments)}}})
			results[turn.callID(i)] = object{"content": []object{{"value": output}}}
		}
		requests = append(requests, object{
			"requestId": turn.callID(0), "timestamp": turn.time().UnixMilli(), "message": object{"text": turn.Prompt}, "response": parts,
			"modelState": object{"value": 1}, "result": object{"metadata": object{"toolCallRounds": rounds, "toolCallResults": results}},
		})
	}
	chat := object{"version": 3, "sessionId": s.ID, "creationDate": s.Turns[0].time().UnixMilli(), "requests": requests}
	return vscodeFolder + "/globalStorage/emptyWindowChatSessions/" + s.ID + ".jsonl", []object{{"kind": 0, "v": chat}}
}
